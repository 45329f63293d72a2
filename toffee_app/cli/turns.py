"""`toffee turns`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from toffee_app.cli.console import show
from toffee_app.cli.handover import conversation_option, parse_turns

if TYPE_CHECKING:
    from parsers.model import Conversation
    from toffee_app.library.store import Library


@click.command("turns")
@click.argument("source")
@click.argument("turns", metavar="N|A:B", callback=parse_turns)
@conversation_option
def turns_command(source: str, turns: slice, names: tuple[str, ...]) -> None:
    """Print turns in full: redacted, and less what was dropped in review.

    SOURCE is the id that a hand-off names, or whatever `toffee pack` takes. A:B stops before B.
    """
    from toffee_app.handoff.packing import opened_library
    from toffee_app.handoff.transcript import turn_text
    from toffee_app.handoff.turn_ranges import turn_range
    from toffee_app.review.reading import outgoing

    with opened_library() as library:
        conversation = outgoing(_find(source, names, library), library)
    show("\n\n".join(turn_text(conversation.turns[index]) for index in turn_range([conversation], turns) or ()))


def _find(source: str, names: tuple[str, ...], library: Library | None) -> Conversation:
    """The file that was packed, or an agent's own log, comes before the library, whose copy may be older."""
    from toffee_app.agents.sessions import session_with_id
    from toffee_app.handoff import whereabouts
    from toffee_app.handoff.sources import read, select

    for file in whereabouts.files_of(source):
        if found := next((each for each in read(file) if each.id == source), None):
            return found
    if not names and (session := session_with_id(Path.cwd(), source)):
        return session
    return select([source], names, library)[0]
