"""`toffee bookmarklet`."""

import click

from toffee_app.cli.console import note, show
from toffee_app.handoff import bookmarklet


@click.command("bookmarklet")
@click.option("--print", "print_address", is_flag=True, help="Print the bookmark's address, to add it by hand.")
def bookmarklet_command(print_address: bool) -> None:
    """Get the bookmark that saves an open chat in one click.

    Opens a local page with a button to drag to the bookmarks bar. Click the bookmark on a ChatGPT, Claude or Gemini
    conversation: the running app opens what it saves, and `toffee pack --downloaded` packs it.
    """
    if print_address:
        show(bookmarklet.address())
    else:
        note(bookmarklet.open_page())
