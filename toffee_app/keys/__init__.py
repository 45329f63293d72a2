"""Signing keys: where they are kept, and making, rotating, exporting and importing them."""
