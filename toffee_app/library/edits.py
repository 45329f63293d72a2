"""A review edit as it is stored. Libraries hold these, so a field may be added but never renamed or removed."""

from typing import Literal

from msgspec import Struct

from bundles.model import Kind, Origin

# "drop" withholds an item's words from every way out; "dismiss" only leaves the item out of the hand-off.
# "next" and "summary" hold a text for the whole hand-off, and last until the conversation goes on.
Action = Literal[
    "drop", "restore", "pin", "unpin", "edit", "change kind", "reinstate", "add",
    "confirm", "unconfirm", "dismiss", "next", "summary",
]  # fmt: skip
_QUOTED_CHARS = 60


class Anchor(Struct, frozen=True, omit_defaults=True):
    """Finds an item again after a re-import or under another engine. Its text never holds a secret."""

    kind: Kind  # the item as it was extracted
    text: str
    turn: str = ""  # Turn.key
    repeat: int = 0  # which of several identical messages
    quote: str = ""
    start: int = 0  # tells apart repeats of the quote within the message
    neighbours: tuple[str, ...] = ()  # other items drawn from the same words, which the edit was not meant for
    label: str = ""
    reason: str = ""
    origin: Origin = "review"
    added: bool = False  # the person made the item
    dialogue: bool = False  # meant for whatever excerpts stand in the quote
    others: tuple["Anchor", ...] = ()  # the item's further passages, and those of its earlier versions


class Edit(Struct, frozen=True, omit_defaults=True):
    action: Action
    source: str  # the conversation's id
    anchor: Anchor
    text: str | None = None
    rejected: list[str] | None = None
    reason: str | None = None
    kind: Kind | None = None
    seen: str = ""  # the key of the conversation's last turn when the edit was made
    id: int = 0  # its place in the library's log

    def describe(self) -> str:
        words = " ".join((self.text or self.anchor.text).split())
        return f"{self.action}: {words if len(words) <= _QUOTED_CHARS else words[: _QUOTED_CHARS - 1] + '…'}"
