"""Keeping a command from writing over what it reads."""

import os
import stat
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from toffee_app.errors import ToffeeError
from toffee_app.system.locations import config_dir, data_dir

_STORES = ("library.db", "keys.json", "memory.json", "feedback.json", "settings.toml")


def refuse_overwriting(output: str | os.PathLike[str] | None, inputs: Iterable[object], adds: bool = False) -> None:
    """Raises if `output` is one of the inputs under any name: a link, another spelling, or redirected stdin.

    An input is a path, "-" or an open file; anything else, such as a title or None, is passed over. Toffee's own stores
    always count, and so does what lies in an input folder, except a bundle or Markdown that the command only `adds` to.
    """
    written = _status(output) if output != "-" else None
    if written is None or not stat.S_ISREG(written.st_mode):
        return
    path = Path(os.path.expanduser(output or "")).resolve()  # noqa: PTH111
    folders = () if path.suffix == ".toffee" or (adds and path.suffix == ".md") else path.parents
    places = [written, *filter(None, map(_status, folders))]
    stores = [folder / name for folder in (data_dir(), config_dir()) for name in _STORES]
    for source in (*inputs, *stores):
        if (read := _status(source)) and any(os.path.samestat(place, read) for place in places):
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
