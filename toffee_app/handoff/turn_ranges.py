"""A range of turns, as a person types it and as it applies to a conversation."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from toffee_app.errors import ToffeeError

if TYPE_CHECKING:
    from parsers.model import Conversation


def typed_turns(text: str) -> slice:
    """A:B, which stops before B, or one turn's number."""
    text = text.replace(" ", "")
    if re.fullmatch(r"\d{1,9}", text):
        return slice(int(text), int(text) + 1)
    if not (ends := re.fullmatch(r"(-?\d{1,9})?:(-?\d{1,9})?", text)):
        raise ToffeeError("Give A:B, such as 10:30, 10: or -6: (the last six).")
    return slice(*(int(end) if end else None for end in ends.groups()))


def turn_range(conversations: Sequence[Conversation], turns: range | slice | None) -> range | None:
    if turns is None:
        return None
    if not isinstance(turns, range | slice):
        raise TypeError("Give the turns as a range or a slice, such as range(10, 30).")
    if len(conversations) > 1:
        raise ToffeeError("A range of turns applies to one conversation, not to several.")
    count = len(conversations[0].turns)
    if not (chosen := range(count)[turns.start : turns.stop]):
        raise ToffeeError(f"That range holds no turns. This conversation's turns are 0 to {count - 1}.")
    return chosen
