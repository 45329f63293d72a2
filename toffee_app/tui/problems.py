"""The failures that the app explains and survives."""

from toffee_app.errors import USER_ERRORS

PROBLEMS = (*USER_ERRORS, OSError)


def explanation(error: Exception) -> str:
    if isinstance(error, OSError):
        return f"{f'{error.filename}: ' if error.filename else ''}{error.strerror or error}"
    return str(error)
