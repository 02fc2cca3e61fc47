"""What a forecast is worth, and what to fund. Nothing here fits a model."""
