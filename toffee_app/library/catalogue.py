"""Lists of conversations: describing them, filtering as one types, and choosing one by id or title."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import date
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from parsers.model import Conversation
from toffee_app.errors import ToffeeError

_LISTED = 20
_TITLE_CHARS = 70
_SHORTEST_ID_PREFIX = 4
_ACCENTS = re.compile("[\u0300-\u036f]")


class Entry(Struct, frozen=True, gc=False):
    id: str
    title: str
    platform: str
    updated: float | None
    turns: int
    characters: int

    @classmethod
    def of(cls, conversation: Conversation) -> Self:
        turns = conversation.turns
        last = next((turn.timestamp for turn in reversed(turns) if turn.timestamp), None)
        updated = conversation.updated or last or conversation.created
        characters = sum(len(turn.content) for turn in turns)
        return cls(conversation.id, conversation.title, conversation.platform, updated, len(turns), characters)

    @property
    def date(self) -> str:
        """YYYY-MM-DD in local time, or empty if the export gave no usable date."""
        try:
            return date.fromtimestamp(self.updated).isoformat() if self.updated else ""
        except (OverflowError, OSError, ValueError):
            return ""


class Catalogue:
    """A snapshot of a list, for filtering on every key press."""

    def __init__(self, entries: list[Entry]) -> None:
        self.entries = entries
        self._labels = [f"{_fold(entry.title)} {entry.platform} {entry.date}" for entry in entries]

    def filter(self, text: str) -> list[Entry]:
        """Entries whose title, platform and date hold every word, or whose id is `text`. Ignores case and accents."""
        words = _fold(text).split()
        if not words:
            return self.entries
        labels = self._labels
        places: Sequence[int] = range(len(labels))
        for word in words:
            places = [place for place in places if word in labels[place]]
        return [self.entries[place] for place in places] or [each for each in self.entries if each.id == text.strip()]


def closeness(entry: Entry, name: str) -> int:
    """How well `name` names the entry: 0 for not at all, and higher for more exactly."""
    wanted, title = _fold(name), _fold(entry.title)
    tests = (
        bool(wanted) and wanted in title,
        len(name) >= _SHORTEST_ID_PREFIX and entry.id.startswith(name),
        title == wanted,
        entry.title == name,
        entry.id == name,
    )
    return max((rank for rank, passed in enumerate(tests, 1) if passed), default=0)


def choose(entries: Sequence[Entry], name: str, place: str) -> Entry:
    """The one entry that `name` fits best. `place` says, in errors, where the entries are from."""
    ranks = [closeness(entry, name) for entry in entries]
    if not (best := max(ranks, default=0)):
        similar = _similar(entries, name)
        hint = f" Similar titles:\n{listing(similar)}" if similar else ""
        raise NoSuchConversation(f"No conversation in {place} has the id or title {name!r}.{hint}")
    matches = [entry for entry, rank in zip(entries, ranks, strict=True) if rank == best]
    if len(matches) > 1:
        raise ToffeeError(f"{len(matches):,} conversations in {place} match {name!r}. Use an id:\n{listing(matches)}")
    return matches[0]


class NoSuchConversation(ToffeeError):
    """Nothing has that id or title."""


class SeveralConversations(ToffeeError):
    """An export holds several conversations, and none was named."""


def table(entries: Sequence[Entry]) -> list[str]:
    """One aligned line for each entry."""
    id_width = max((len(entry.id) for entry in entries), default=0)
    platform_width = max((len(entry.platform) for entry in entries), default=0)
    return [
        f"{entry.id:{id_width}}  {entry.date or '-':10}  {entry.platform:{platform_width}}  "
        f"{entry.turns:4} {'turn ' if entry.turns == 1 else 'turns'}  {' '.join(entry.title.split())[:_TITLE_CHARS]}"
        for entry in entries
    ]


def listing(entries: Sequence[Entry], near: str = "") -> str:
    """A few entries, for a message, which an agent may read: those with a title like `near`, then the newest."""
    from bundles.redact import redact

    similar = set(_similar(entries, near)) if near else set()
    shown = sorted(entries, key=lambda entry: (entry not in similar, -(entry.updated or 0)))[:_LISTED]
    lines = table([replace(entry, title=redact(entry.title)[0]) for entry in shown])
    if len(entries) > _LISTED:
        lines.append(f"... and {len(entries) - _LISTED:,} more")
    return "\n".join(f"  {line}" for line in lines)


def _similar(entries: Sequence[Entry], name: str) -> list[Entry]:
    from difflib import get_close_matches

    titles = set(get_close_matches(_fold(name), {_fold(entry.title) for entry in entries}, n=5))
    return [entry for entry in entries if _fold(entry.title) in titles]


def _fold(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
        text = text.replace("’", "'").replace("‘", "'").replace("“", '"').replace("”", '"')
    return " ".join(text.casefold().split())
