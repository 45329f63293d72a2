"""Choosing a model to call, and keeping its replies."""
