"""The learners, the two baselines, and the forecasters."""
