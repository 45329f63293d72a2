"""Indexing for search in a process of its own. In a thread it would hold the interpreter and slow every key."""

import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from typing import IO

from toffee_app.library.location import library_path

_NICENESS = 10
# -P keeps a `parsers` or `pipeline` folder in the working directory from being imported in place of ours.
_COMMAND = (sys.executable, "-P", "-m", "toffee_app", "distil")


class BackgroundIndex:
    """Stopping at any moment keeps what is done."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._messages: IO[bytes] | None = None

    @property
    def is_running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    @property
    def failure(self) -> str:
        """Why the last run gave up, if it did."""
        if not (self._process and self._messages and self._process.poll()):
            return ""
        self._messages.seek(0)
        return self._messages.read().decode(errors="replace").strip().rpartition("\n")[2] or "it was stopped"

    def start(self) -> None:
        """Starts afresh, so that what was just imported comes first."""
        self.stop()
        self._messages = tempfile.TemporaryFile()  # noqa: SIM115 - closed by stop
        self._process = subprocess.Popen(
            _COMMAND, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=self._messages
        )
        if sys.platform != "win32":
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, self._process.pid, _NICENESS)

    def stop(self) -> None:
        if self._process:
            self._process.terminate()
            self._process.wait()
        if self._messages:
            self._messages.close()
        self._process = self._messages = None


def start_detached() -> None:
    """Indexes what is pending in a process that outlives this one."""
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.IDLE_PRIORITY_CLASS
    subprocess.Popen(
        (sys.executable, "-P", "-m", __name__),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=flags,
    )


def index_alone() -> None:
    """Leaves the work to another such process, if one is at it."""
    from filelock import FileLock, Timeout

    from toffee_app.library.store import Library
    from toffee_app.search.searcher import Searcher

    with suppress(Timeout), FileLock(f"{library_path()}.indexing.lock", timeout=0), Library.required() as library:
        Searcher(library).index()


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(_NICENESS)
    index_alone()
