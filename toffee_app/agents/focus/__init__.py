"""Focus: an agent trades finished tool calls for its own notes."""
