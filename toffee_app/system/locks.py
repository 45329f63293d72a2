"""Taking turns with other processes at changing a file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from toffee_app.errors import ToffeeError
from toffee_app.system.files import remove_leftovers

PATIENCE = 70  # seconds; the holder may be waiting for a keyring


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Makes the file's folder if need be, and clears away what a killed writer left."""
    from filelock import FileLock, Timeout

    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(f"{path}.lock", timeout=PATIENCE):
            remove_leftovers(path)
            yield
    except Timeout:
        raise ToffeeError(f"Another process is changing {path}. Try again when it has finished.") from None
    except OSError as error:
        raise ToffeeError(
            f"{path} cannot be changed: {error.strerror}. Fix that, or set TOFFEE_HOME to another folder."
        ) from None
