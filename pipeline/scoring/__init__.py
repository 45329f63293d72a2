"""The learned scorer, and what it is told."""
