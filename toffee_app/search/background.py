"""Indexing for search in a process of its own. In a thread it would hold the interpreter and slow every key."""

import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from typing import IO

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
