"""The session logs of coding agents."""
