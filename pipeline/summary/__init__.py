"""An AI's own summary of the conversation: asked for, read, and checked against what was said."""
