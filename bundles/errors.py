class BundleError(Exception):
    """A bundle that cannot be made, opened or trusted. The message is one line for the person."""


class ChangedError(BundleError):
    """The file is not what was signed."""


class UnknownKeyError(BundleError):
    """The file names a signing key that is not here, so nothing can be said about its content."""


class PassphraseError(BundleError):
    """The file is sealed, and the passphrase is missing or wrong."""
