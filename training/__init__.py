"""Training and cross-validation of the learned scorers."""
