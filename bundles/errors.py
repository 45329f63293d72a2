class BundleError(Exception):
    """A bundle that cannot be made, opened or trusted. The message is one line for the person."""
