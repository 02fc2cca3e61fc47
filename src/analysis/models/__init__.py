"""The learners, the two baselines, and the forecaster."""
