"""Stage 6: the latest working version of each piece of code or drafted text."""
