"""`toffee read`: what Toffee finds in a source, before any stage runs."""

import click

from toffee_app.cli.console import show
from toffee_app.cli.json_lines import show_conversation
from toffee_app.handoff.sources import read
from toffee_app.library.catalogue import Entry
from toffee_app.system.plural import counted


@click.command()
@click.argument("source", type=click.Path(allow_dash=True, readable=False))
@click.option("--json", "as_json", is_flag=True, help="Print each conversation in full, as one line of JSON.")
def read_command(source: str, as_json: bool) -> None:
    """Show the conversations in SOURCE: a file, a zip, a folder, - for stdin, or an id or title in the library."""
    for conversation in read(source):
        if as_json:
            show_conversation(conversation)
        else:
            entry = Entry.of(conversation)
            details = entry.platform, entry.date or "no date", counted(entry.turns, "turn"), f"id {entry.id}"
            show(f"{entry.title}\n  {', '.join(details)}")
