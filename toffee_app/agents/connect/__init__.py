"""Installing Toffee in a coding agent, and taking it out again."""
