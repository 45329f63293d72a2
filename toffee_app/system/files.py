"""Writing a file so that a crash or a full disk leaves the old one whole."""

import errno
import glob
import os
import stat
import time
from contextlib import suppress
from pathlib import Path

from toffee_app.system import host

_NAME_CHARS = 40  # of a temporary file's name, which must not grow past the system's limit
_RETRY_SECONDS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1.6)


def write_atomically(path: str | os.PathLike[str], data: bytes, private: bool = False) -> None:
    """Replace the file in one step. It keeps its mode, unless `private` makes it owner-only; a symlink stays one.

    The folder must exist. An OSError names `path`, never the temporary file.
    """
    target = Path(path)
    try:
        if target.exists() and not target.is_file():
            target.write_bytes(data)  # a device or a pipe is written to, not replaced
        else:
            _replace(Path(os.path.realpath(target)), data, private)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


def remove_leftovers(path: Path) -> None:
    """Removes the temporary files of killed writers. Only for a caller that holds a lock on `path`."""
    for leftover in path.parent.glob(f".{glob.escape(path.name[:_NAME_CHARS])}.*.tmp"):
        leftover.unlink(missing_ok=True)


def _replace(target: Path, data: bytes, private: bool) -> None:
    try:
        before = target.stat()
    except FileNotFoundError:
        before = None
    if before and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    temporary = target.with_name(f".{target.name[:_NAME_CHARS]}.{os.urandom(6).hex()}.tmp")
    mode = 0o600 if private or before else 0o666
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if before and hasattr(os, "chown"):
            with suppress(OSError):  # only root may give a file away
                os.chown(temporary, before.st_uid, before.st_gid)
        if before and not private:
            temporary.chmod(stat.S_IMODE(before.st_mode))
        _rename(temporary, target)
    except BaseException:
        with suppress(OSError):
            temporary.unlink()
        raise
    _sync_folder(target.parent)


def _rename(temporary: Path, target: Path) -> None:
    """Windows refuses while a reader or a virus scanner has either file open, which is seldom for long."""
    for wait in _RETRY_SECONDS if host.WINDOWS else ():
        with suppress(PermissionError):
            temporary.replace(target)
            return
        time.sleep(wait)
    temporary.replace(target)


def _sync_folder(folder: Path) -> None:
    """Makes the rename outlast a power cut, on systems that can sync a folder."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
