"""DataFrame in, figure or table out. Nothing here fits a model."""
