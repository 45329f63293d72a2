"""A failure ends in one line on stderr, whatever state the standard streams are in."""

import errno
import io
import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

import click

from toffee_app.cli.console import printable
from toffee_app.system import host


def prepare_streams() -> None:
    """Output is UTF-8 in any locale. A stream that was closed reads as empty, or takes and drops what is written."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: PTH123, SIM115 - it lasts as long as the process
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


@contextmanager
def explained() -> Iterator[None]:
    try:
        try:
            yield
        finally:
            _flush()
    except MemoryError:
        raise click.ClickException("There is not enough memory for this.") from None
    except OSError as error:
        if _is_closed_pipe(error):
            raise BrokenPipeError(errno.EPIPE, error.strerror) from None  # click ends quietly on this
        place = f"{error.filename}: " if error.filename else ""
        raise click.ClickException(printable(f"{place}{error.strerror or error}")) from None
    except (click.ClickException, click.exceptions.Exit):
        raise  # before the import below, which --help does not need
    except Exception as error:
        from toffee_app.cli.hints import with_hint
        from toffee_app.errors import USER_ERRORS

        if not isinstance(error, USER_ERRORS):
            raise
        raise click.ClickException(printable(with_hint(error))) from None


def _is_closed_pipe(error: OSError) -> bool:
    """Windows says EINVAL, as it does for much else, so there it counts only if it came from printing."""
    if host.WINDOWS and error.errno == errno.EINVAL:
        printers = (click.echo.__code__, _flush.__code__)
        return any(frame.f_code in printers for frame, _ in traceback.walk_tb(error.__traceback__))
    return error.errno == errno.EPIPE


def _flush() -> None:
    try:
        sys.stdout.flush()
    except OSError:
        # Python would try again as it exits, and report that in words of its own.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise
