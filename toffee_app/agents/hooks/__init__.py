"""What runs when a coding agent calls `toffee hook`."""
