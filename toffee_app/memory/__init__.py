"""Project memory: what stays useful from one conversation to the next."""
