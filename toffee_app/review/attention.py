"""What a person should look at in a review besides its items."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from bundles.model import Item, Passage

if TYPE_CHECKING:
    from toffee_app.review.session import Review

REDACTION = re.compile(r"\[REDACTED:([^\]\n]{1,60})\]")


def conflicts(review: Review) -> list[tuple[Item, Item]]:
    """Each decision that overruled one of another conversation, with the one that it overruled."""
    replaced = [item for item in review.items if item.kind == "decision" and item.superseded_by]
    pairs = [(review.item(old.superseded_by), old) for old in replaced]
    return [(new, old) for new, old in pairs if new.source != old.source]


def redacted_places(review: Review) -> list[tuple[str, Passage, str]]:
    """Where each secret stood: its conversation's id, the passage, and the kind of secret."""
    return [
        (draft.source.id, Passage(turn.index, *mark.span()), mark[1])
        for draft in review.drafts
        for turn in draft.conversation.turns
        for mark in REDACTION.finditer(turn.content)
    ]
