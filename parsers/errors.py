class ParseError(Exception):
    """Input that cannot be read. The message is one line: the cause, and what to do."""
