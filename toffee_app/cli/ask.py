"""`toffee ask`."""

import click

from toffee_app.cli.console import note
from toffee_app.cli.handover import copy_option, deliver


@click.command("ask")
@copy_option
def ask_command(copy: bool) -> None:
    """Print a request to paste into the old chat, whose answer Toffee then checks and completes.

    Give the answer to `toffee pack SOURCE` with --summary FILE or --paste-summary. If the chat is saved after it has
    answered, `toffee pack SOURCE` finds the answer there.
    """
    from pipeline.summary.request import request

    deliver(request(), None, copy)
    note("Paste this into the old chat, copy its answer, then run: toffee pack SOURCE --paste-summary")
