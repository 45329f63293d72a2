"""Stage 3: follow the dialogue to what was decided, what failed and what is still open."""
