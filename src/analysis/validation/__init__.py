"""How well the models predict, and whether that result can be trusted."""
