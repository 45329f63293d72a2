"""Progress on stderr: one line that rewrites itself in a terminal, and an occasional plain line elsewhere."""

import shutil
import sys
import time
from collections.abc import Callable
from typing import Self

from toffee_app.cli.console import note, printable

_TERMINAL_SECONDS = 0.1
_LOG_SECONDS = 5.0


class Progress:
    """Quick work shows nothing."""

    def __init__(self) -> None:
        self._in_terminal = sys.stderr.isatty()
        self._interval = _TERMINAL_SECONDS if self._in_terminal else _LOG_SECONDS
        self._due = time.monotonic() + self._interval
        self._width = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.clear()

    def update(self, message: str) -> None:
        if time.monotonic() < self._due:
            return
        self._due = time.monotonic() + self._interval
        if self._in_terminal:
            self._rewrite(printable(message)[: shutil.get_terminal_size().columns - 1])
        else:
            note(message)

    def clear(self) -> None:
        if self._width:
            self._rewrite("")

    def _rewrite(self, line: str) -> None:
        sys.stderr.write(f"\r{line:{self._width}}\r")
        sys.stderr.flush()
        self._width = len(line)


def distilling(work: Callable[[Callable[[int, int], None]], int]) -> int:
    """Runs work that reports how many exchanges are done, and of how many."""
    with Progress() as progress:
        return work(lambda done, total: progress.update(f"Distilled {done:,} of {total:,} exchanges"))
