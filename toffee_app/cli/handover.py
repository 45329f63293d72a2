"""What the commands that hand text over have in common: their options, the passphrase and the delivery."""

import os
import sys
import warnings
from collections.abc import Callable, Sequence
from getpass import GetPassWarning
from typing import TypeVar

import click

from bundles.errors import PassphraseError
from bundles.model import TARGETS, Target
from toffee_app.cli.console import note, printable, show
from toffee_app.errors import ToffeeError

PASSPHRASE_VARIABLE = "TOFFEE_PASSPHRASE"

Opened = TypeVar("Opened")


def _check_budget(context: click.Context, parameter: click.Parameter, value: str | None) -> str | None:
    from bundles.budget import parse_budget

    if value is not None:
        try:
            parse_budget(value)
        except ValueError as error:
            raise click.BadParameter(str(error)) from None
    return value


def parse_turns(context: click.Context, parameter: click.Parameter, value: str | None) -> slice | None:
    from toffee_app.handoff.turn_ranges import typed_turns

    try:
        return None if value is None else typed_turns(value)
    except ToffeeError as error:
        raise click.BadParameter(str(error)) from None


target_option = click.option(
    "--for", "target", type=click.Choice(TARGETS, case_sensitive=False), help="Where the text will be pasted."
)
budget_option = click.option(
    "--budget",
    metavar="N|N%",
    callback=_check_budget,
    help="Most tokens to print, or a share of the conversation.",
)
conversation_option = click.option(
    "--conversation", "-c", "names", multiple=True, metavar="ID_OR_TITLE", help="Which one; may be repeated."
)
copy_option = click.option("--copy", is_flag=True, help="Also put the text on the clipboard.")
passphrase_option = click.option(
    "--passphrase",
    is_flag=True,
    help=f"Seal or open with a passphrase: asked for, or read from {PASSPHRASE_VARIABLE}.",
)
summary_option = click.option(
    "--summary",
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False, allow_dash=True),
    help="The old chat's own summary (see `toffee ask`), to check and complete; - for stdin.",
)
paste_summary_option = click.option("--paste-summary", is_flag=True, help="Read that summary from the clipboard.")


def check_summary_options(
    llm: object, file: str | None, from_clipboard: bool, sources: Sequence[str], is_chat_pasted: bool = False
) -> None:
    if sum(map(bool, (llm, file, from_clipboard))) > 1:
        raise click.UsageError("--llm, --summary and --paste-summary each give the brief; use one of them.")
    if (file == "-" and "-" in sources) or (is_chat_pasted and from_clipboard):
        raise click.UsageError("The chat and its summary cannot come the same way. Save one of them to a file.")


def read_summary(file: str | None, from_clipboard: bool) -> str:
    if not (file or from_clipboard):
        return ""
    from pipeline.summary.engine import Summary

    if file:
        with click.open_file(file, "rb") as stream:
            return Summary.read(stream).text
    from toffee_app.handoff import clipboard

    return Summary(clipboard.paste()).text


def read_passphrase(wanted: bool, confirm: bool = False) -> str | None:
    """The passphrase if --passphrase was given. Never an argument, which `ps` and the history would show."""
    if not wanted:
        return None
    if passphrase := os.environ.get(PASSPHRASE_VARIABLE):
        return passphrase
    try:
        # Without a terminal, getpass warns and reads stdin, which may be carrying the conversation.
        with warnings.catch_warnings(action="error", category=GetPassWarning):
            return str(click.prompt("Passphrase", hide_input=True, confirmation_prompt=confirm, err=True))
    except GetPassWarning:
        raise ToffeeError(f"there is no terminal to ask for the passphrase on; set {PASSPHRASE_VARIABLE}") from None


def open_with_passphrase(opener: Callable[[str | None], Opened], wanted: bool) -> Opened:
    """Opens a file that may be sealed. A forgotten --passphrase is no obstacle if one can be had."""
    try:
        return opener(None)
    except PassphraseError as error:
        if not (wanted or os.environ.get(PASSPHRASE_VARIABLE) or sys.stdin.isatty()):
            raise PassphraseError(f"{error}; open it with --passphrase") from None
    return opener(read_passphrase(True))


def deliver(text: str, target: Target | None, copy: bool) -> None:
    """Prints the text, then copies it if asked. It is printed first so that a failed copy loses nothing."""
    from bundles.render import paste_warning

    text = printable(text)
    show(text.removesuffix("\n"))
    if target and (warning := paste_warning(text, target)):
        note(warning)
    if copy:
        from toffee_app.handoff import clipboard

        note(clipboard.copy(text))
