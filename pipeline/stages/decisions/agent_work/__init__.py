"""Where a coding agent's work stands, read from its tool calls."""
