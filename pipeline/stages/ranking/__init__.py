"""Stage 7: one worth per token for every item."""
