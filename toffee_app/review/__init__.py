"""The person's edits to what the engine found, and what their ratings teach."""
