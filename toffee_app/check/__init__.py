"""Testing a bundle against the conversations that it came from."""
