"""The bundle: its items, its signed file, and its text for the next chat."""
