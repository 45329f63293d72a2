"""`toffee search` and `rooms`."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date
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

if TYPE_CHECKING:
    from toffee_app.search.hits import Hit
    from toffee_app.search.ranking import Mode
    from toffee_app.search.searcher import Searcher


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
    with _searcher() as searcher:

        def find(query: str) -> list[Hit]:
            wanted = query.strip() or filters != Filters()
            return searcher.search(query, filters, limit, mode) if searcher and wanted else []

        if text == "-":
            _answer_each_line(find, as_json)
        elif hits := find(text):
            show_hits(hits, as_json)
        elif searcher and filters.platform and filters.platform.lower() not in (known := searcher.platforms()):
            note(f"Nothing is from {filters.platform!r}. The library's platforms are: {', '.join(known)}.")
        elif searcher:
            note("Nothing found." if filters == Filters() else "Nothing found with these filters.")


@click.command("rooms")
@click.argument("words", nargs=-1, metavar="[ROOM]")
@click.option(
    "--limit", metavar="N", type=click.IntRange(1), default=50, show_default=True, help="The most rooms or exchanges."
)
@json_option
def rooms_command(words: tuple[str, ...], limit: int, as_json: bool) -> None:
    """List the library's topic rooms, or the newest exchanges in one."""
    from pipeline.distil.model import room_name
    from toffee_app.search.filters import Filters

    name = room_name(" ".join(words))
    with _searcher() as searcher:
        if searcher is None:
            return
        if name and (hits := searcher.search("", Filters(room=name), limit)):
            show_hits(hits, as_json)
            return
        rooms = [room for room in searcher.rooms() if name in room.name]
    if name:
        similar = f" Similar rooms: {', '.join(room.name for room in rooms[:10])}." if rooms else ""
        raise ToffeeError(f"There is no room {name!r}.{similar}")
    if rooms and not as_json:
        show("chats  exchanges  room")
    for room in rooms[:limit]:
        if as_json:
            show_json(room._asdict())
        else:
            show(f"{room.conversations:5}  {room.exchanges:9}  {room.name}")
    if len(rooms) > limit:
        note(f"{len(rooms) - limit:,} smaller rooms are not shown; raise --limit to see them.")


@contextmanager
def _searcher() -> Iterator[Searcher | None]:
    """With its indexing finished, or None if there is no library."""
    from toffee_app.search.searcher import Searcher

    if (library := Library.existing()) is None:
        note(EMPTY)
        yield None
        return
    with library:
        searcher = Searcher(library)
        distilling(searcher.index)
        yield searcher


def _answer_each_line(find: Callable[[str], list[Hit]], as_json: bool) -> None:
    for line in sys.stdin.buffer:
        query = line.decode("utf-8-sig", errors="replace").strip()
        if as_json:
            show_json(find(query))
        else:
            show(f"# {query}")
            show_hits(find(query), as_json)
