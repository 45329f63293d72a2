"""`toffee search` and `rooms`."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from datetime import date
from functools import cache
from typing import TYPE_CHECKING, Any

import click

from bundles.model import KINDS
from toffee_app.cli.console import note, show
from toffee_app.cli.hits import show_hits
from toffee_app.cli.json_lines import json_option, show_json
from toffee_app.cli.progress import distilling
from toffee_app.errors import ToffeeError
from toffee_app.library.location import EMPTY
from toffee_app.library.store import Library
from toffee_app.system.plural import counted

if TYPE_CHECKING:
    from toffee_app.search.hits import Hit
    from toffee_app.search.ranking import Mode
    from toffee_app.search.searcher import Searcher

_CHARACTERS_AT_ONCE = 50_000  # indexed in a moment, so even a person in a terminal is not kept waiting


def _day(context: click.Context, parameter: click.Parameter, value: str | None) -> date | None:
    if value is None:
        return None
    from toffee_app.search.filters import parse_days

    try:
        first, last = parse_days(value)
    except ToffeeError as error:
        raise click.BadParameter(str(error)) from None
    return first if parameter.name == "since" else last


@click.command("search")
@click.argument("words", nargs=-1, metavar="QUERY")
@click.option(
    "--limit", metavar="N", type=click.IntRange(1, 10_000), default=10, show_default=True, help="The most hits."
)
@click.option("--platform", default="", metavar="NAME", help="Only this platform, as `toffee list` names it.")
@click.option("--since", callback=_day, metavar="DATE", help="From 2025-03-14, 2025-03 or 2025, or 10d, 2w or 6m ago.")
@click.option("--until", callback=_day, metavar="DATE", help="Up to the end of this day, month or year.")
@click.option("--room", default="", metavar="NAME", help="Only this room; see `toffee rooms`.")
@click.option("--file", default="", metavar="NAME", help="Only exchanges that touch this file. * and ? are wildcards.")
@click.option("--kind", type=click.Choice(KINDS, case_sensitive=False), help="Only exchanges that gave such an item.")
@click.option(
    "--mode",
    type=click.Choice(["fused", "verbatim", "distilled"], case_sensitive=False),
    default="fused",
    help="Which text to search. The default fuses both.",
)
@json_option
def search_command(words: tuple[str, ...], limit: int, mode: Mode, as_json: bool, **narrowing: Any) -> None:
    """Search the library, by words and by meaning.

    With - for QUERY, reads one query a line from stdin; --json then prints one array of hits a line. With filters and
    no QUERY, lists the newest exchanges that pass them. Put -- before a query that starts with a hyphen.
    """
    from toffee_app.search.filters import Filters

    filters, text = Filters(**narrowing), " ".join(words)
    if not words and filters == Filters():
        raise click.UsageError("Give a QUERY, or a filter such as --room.")
    with _opened() as library:
        searcher = _searcher(library)
        # A program is owed the same answer every time; a person would rather not wait. These filters need the index.
        can_wait = as_json or text == "-" or not _is_watched() or mode == "distilled"
        can_wait = can_wait or bool(filters.room or filters.file or filters.kind)

        @cache
        def prepare(items: bool) -> int:
            return _index(library, items, can_wait) if library else 0

        def find(query: str) -> list[Hit]:
            if not (searcher and (query.strip() or filters != Filters())):
                return []
            prepare(searcher.asks_for_items(query, filters))
            return searcher.search(query, filters, limit, mode)

        if text == "-":
            _answer_each_line(find, searcher, as_json)
        elif searcher:
            if hits := find(text):
                show_hits(hits, searcher, as_json)
            elif filters.platform and filters.platform.lower() not in (known := searcher.platforms()):
                note(f"Nothing is from {filters.platform!r}. The library's platforms are: {', '.join(known)}.")
            else:
                note("Nothing found." if filters == Filters() else "Nothing found with these filters.")
            if pending := prepare(searcher.asks_for_items(text, filters)):
                note(
                    f"{counted(pending, 'exchange')} not indexed yet: searched by keywords only. Indexing goes on in "
                    "the background; search again soon for matches by meaning and for decisions."
                )


@click.command("rooms")
@click.argument("words", nargs=-1, metavar="[ROOM]")
@click.option(
    "--limit", metavar="N", type=click.IntRange(1), default=50, show_default=True, help="The most rooms or exchanges."
)
@click.option("--all", "everything", is_flag=True, help="Also list the small rooms.")
@json_option
def rooms_command(words: tuple[str, ...], limit: int, everything: bool, as_json: bool) -> None:
    """List the topics that hold several conversations, or the newest exchanges in one."""
    from pipeline.distil.model import room_name
    from toffee_app.search.filters import Filters

    name = room_name(" ".join(words))
    with _opened() as library:
        if library is None or (searcher := _searcher(library)) is None:
            return
        _index(library, items=False, can_wait=True)
        if name and (hits := searcher.search("", Filters(room=name), limit)):
            show_hits(hits, searcher, as_json)
            return
        every_room = searcher.rooms(everything=True)
        rooms = (every_room if everything else searcher.rooms())[:limit]
    if name:
        similar = [room.name for room in every_room if name in room.name][:10]
        hint = f" Similar rooms: {', '.join(similar)}." if similar else ""
        raise ToffeeError(f"There is no room {name!r}.{hint}")
    if rooms and not as_json:
        show("chats  exchanges  room")
    for room in rooms:
        if as_json:
            show_json(room._asdict())
        else:
            show(f"{room.conversations:5}  {room.exchanges:9}  {room.name}")
    if hidden := len(every_room) - len(rooms):
        note(f"{counted(hidden, 'other room')} not shown; --all and --limit list more.")


@contextmanager
def _opened() -> Iterator[Library | None]:
    if (library := Library.existing()) is None:
        note(EMPTY)
    with library or nullcontext():
        yield library


def _is_watched() -> bool:
    return sys.stderr.isatty()


def _searcher(library: Library | None) -> Searcher | None:
    from toffee_app.search.searcher import Searcher

    return Searcher(library) if library else None


def _index(library: Library, items: bool, can_wait: bool) -> int:
    """Returns how many exchanges were left to a process in the background."""
    from toffee_app.search import background, indexing

    if can_wait or indexing.pending_characters(library, items) <= _CHARACTERS_AT_ONCE:
        distilling(lambda progress: indexing.index(library, progress, None, items))
        return 0
    pending = indexing.pending(library, items)
    background.start_detached()
    return pending


def _answer_each_line(find: Callable[[str], list[Hit]], searcher: Searcher | None, as_json: bool) -> None:
    for line in sys.stdin.buffer:
        query = line.decode("utf-8-sig", errors="replace").strip()
        if as_json:
            show_json(find(query))
        else:
            show(f"# {query}")
            if searcher:
                show_hits(find(query), searcher, as_json)
