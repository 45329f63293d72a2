"""Keeping a command from writing over what it reads."""

import os
import stat
import sys
from collections.abc import Iterable
from contextlib import suppress

from toffee_app.errors import ToffeeError


def refuse_overwriting(output: str | os.PathLike[str] | None, inputs: Iterable[object]) -> None:
    """Raises if `output` is one of the inputs under any name: a link, another spelling, or redirected stdin.

    An input is a path, "-" or an open file; anything else, such as a title or None, is passed over.
    """
    written = _status(output) if output != "-" else None
    if written is None or not stat.S_ISREG(written.st_mode):
        return
    for source in inputs:
        if (read := _status(source)) and os.path.samestat(written, read):
            raise ToffeeError(f"{output} is also the input, and would be lost. Nothing was written; name another file.")


def _status(source: object) -> os.stat_result | None:
    if isinstance(source, str | os.PathLike) and os.fspath(source) == "-":
        source = sys.stdin
    with suppress(OSError, ValueError):
        if isinstance(source, str | os.PathLike):
            return os.stat(os.path.expanduser(source))  # noqa: PTH111, PTH116 - Path.expanduser raises on "~5 ideas"
        if hasattr(source, "fileno"):
            return os.fstat(source.fileno())
    return None
