"""How `search`, `rooms` and `distil` print exchanges."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING

from toffee_app.cli.console import show
from toffee_app.cli.json_lines import show_json
from toffee_app.library.catalogue import Entry

if TYPE_CHECKING:
    from toffee_app.search.hits import Found, Hit
    from toffee_app.search.searcher import Searcher

_ITEMS_SHOWN = 3
_FILES_SHOWN = 4


def show_hits(hits: Sequence[Hit], searcher: Searcher, as_json: bool, snippets: bool = True) -> None:
    for hit in hits:
        if as_json:
            show_json(hit)
        else:
            show(_describe(hit, searcher.short_id(hit.conversation), snippets))


def _describe(hit: Hit, short_id: str, snippet: bool) -> str:
    day = Entry(hit.conversation, hit.title, hit.platform, hit.time, 0, 0).date
    place = ", ".join(filter(None, (hit.platform, day, short_id, f"turn {hit.turn}")))
    lines = [
        *map(_item_line, hit.items[:_ITEMS_SHOWN]),
        *([hit.snippet] if snippet else [hit.core, hit.detail and f"“{hit.detail}”"]),
        " ".join([*(f"#{room}" for room in hit.rooms), *hit.files[:_FILES_SHOWN]]),
    ]
    body = "".join(f"  {' '.join(line.split())}\n" for line in lines if line)
    command = f"  toffee pack {'-- ' * short_id.startswith('-')}{shlex.quote(short_id)}\n" if snippet else ""
    return f"{' '.join(hit.title.split())} ({place})\n{body}{command}"


def _item_line(item: Found) -> str:
    return f"{'possible ' * item.likely}{item.kind}{' (superseded)' * (item.status != 'active')}: {item.text}"
