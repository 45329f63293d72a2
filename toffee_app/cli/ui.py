"""`toffee [SOURCE]`: the terminal app."""

import gc
import io
import os
import sys
from contextlib import nullcontext
from pathlib import Path

import click

from toffee_app.errors import ToffeeError


@click.command("ui")
@click.argument("source", required=False, type=click.Path(allow_dash=True))
def ui_command(source: str | None) -> None:
    """Open the terminal app.

    SOURCE is an export or a saved chat to import, - for stdin, a .toffee bundle, or an id or title in the library.
    """
    if not sys.stdout.isatty() or not (source == "-" or sys.stdin.isatty()) or os.environ.get("TERM") == "dumb":
        raise ToffeeError(
            "The app needs a terminal. In a script or a pipe, use `toffee pack SOURCE`; `toffee --help` lists the rest."
        )
    # Textual makes many small objects, and at Python's default rate the collector's pauses are felt between keys.
    gc.set_threshold(50_000, 20, 100)
    sys.setswitchinterval(0.001)  # a busy worker hands the interpreter back to the screen sooner
    os.environ.setdefault("TEXTUAL_FPS", "120")  # a key's effects take several frames: the row, then what follows it
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy's other threads would spin while the screen starts
    gc.disable()  # what is imported lives for good, so looking through it for garbage is wasted, now and later
    import asyncio

    from toffee_app import settings
    from toffee_app.library.store import Library
    from toffee_app.tui.app import Opening, ToffeeApp

    gc.freeze()
    gc.enable()
    chosen = settings.load()
    opening: Opening = _piped() if source == "-" else None
    if source and not opening:
        path = os.path.expanduser(source)  # noqa: PTH111 - a title may begin with ~
        opening = Path(path) if os.path.exists(path) else _id_in_library(source)  # noqa: PTH110 - or be too long
    with Library() as library:
        app = ToffeeApp(library, chosen, opening)
        asyncio.run(app.run_async())  # unlike App.run, waits for the workers that still use the library
    sys.exit(app.return_code)


def _id_in_library(name: str) -> str:
    from toffee_app.library.store import Library

    with Library.existing() or nullcontext() as library:
        if library and name in library:  # without reading every title
            return name
    from toffee_app.handoff.sources import from_library

    return from_library(name).id


def _piped() -> io.BytesIO:
    """Reads the pipe to its end, and puts the keyboard in its place."""
    if sys.platform == "win32":
        raise ToffeeError("On Windows the app cannot read a pipe. Run `toffee import -`, then `toffee`.")
    piped = io.BytesIO(sys.stdin.buffer.read())
    keyboard = os.open(os.ttyname(sys.stdout.fileno()), os.O_RDONLY)
    os.dup2(keyboard, sys.stdin.fileno())
    os.close(keyboard)
    return piped
