"""`toffee run` and `squeeze`."""

import re
import shlex
import sys
from pathlib import Path
from typing import BinaryIO

import click

from toffee_app.agents.output.capture import Capture
from toffee_app.agents.output.observations import ObservationStore
from toffee_app.agents.output.observe import observe
from toffee_app.agents.output.utf8 import utf8_chunks
from toffee_app.cli.console import note, show
from toffee_app.system.locations import data_dir


@click.command("run", context_settings={"allow_interspersed_args": False})
@click.option("--outline", is_flag=True, help="Shorten source, diffs and search matches too.")
@click.argument("command", nargs=-1, required=True, type=click.UNPROCESSED)
def run_command(command: tuple[str, ...], outline: bool) -> None:
    """Run COMMAND, print its output shortened, and exit with its exit code.

    Failures are kept, and `toffee recall` prints the rest. No shell is involved: for pipes, use
    `toffee run -- sh -c '...'`.
    """
    from toffee_app.agents.output.process import run_captured

    try:
        capture, exit_code = run_captured(command)
    except FileNotFoundError:
        hint = " (for a shell line, use: toffee run -- sh -c '...')" if re.search(r"[ =]", command[0]) else ""
        note(f"toffee: {command[0]}: command not found{hint}")
        sys.exit(127)
    except OSError as error:
        note(f"toffee: {command[0]}: {error.strerror}")
        sys.exit(126)
    _print_observed(capture, shlex.join(command), exit_code, outline)
    sys.exit(exit_code)


@click.command("squeeze")
@click.argument("file", type=click.File("rb"), default="-")
@click.option("--exit-code", metavar="N", type=int, help="The exit code of the command that printed it.")
def squeeze_command(file: BinaryIO, exit_code: int | None) -> None:
    """Shorten tool output from stdin or FILE, as in `make 2>&1 | toffee squeeze`.

    Failures are kept, source and diffs become outlines, and `toffee recall` prints the rest.
    """
    if file.isatty():
        raise click.UsageError("Pipe some output in, as in: make 2>&1 | toffee squeeze")
    capture = Capture()
    try:
        for chunk in utf8_chunks(getattr(file, "read1", file.read)):
            capture.add(chunk)
    except KeyboardInterrupt:
        _print_observed(capture, "", exit_code, outline=True)
        sys.exit(130)
    _print_observed(capture, "", exit_code, outline=True)


def _print_observed(capture: Capture, command: str, exit_code: int | None, outline: bool) -> None:
    data, summary = capture.data(), None
    try:
        summary = observe(
            data.decode("utf-8-sig", errors="replace"),
            ObservationStore.within(data_dir()),
            command=command,
            exit_code=exit_code,
            directory=str(Path.cwd()),
            outline=outline,
        )
    except OSError as error:
        note(f"toffee: the output is not shortened, because it could not be stored: {error}")
    if summary is None:
        click.echo(data, nl=False)
    else:
        show(summary)
