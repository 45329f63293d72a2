"""Results to stdout, everything else to stderr, and no terminal escapes from a conversation to either."""

import re

import click

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    return _CONTROL.sub("", text)


def show(text: str) -> None:
    click.echo(printable(text))


def note(message: str) -> None:
    click.echo(printable(message), err=True)
