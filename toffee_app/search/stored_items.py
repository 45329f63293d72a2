"""The decisions, preferences and other items of each exchange, stored so that no query runs the engine."""

import json
import sqlite3
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import pairwise

import msgspec
from msgspec import Struct

from bundles.model import Item, Kind
from parsers.model import Conversation
from pipeline.errors import PipelineError
from toffee_app.library.store import Library
from toffee_app.memory.conflicts import clashes
from toffee_app.memory.rivals import claim_of
from toffee_app.memory.selection import overlaps
from toffee_app.memory.standing import choosing_sentences
from toffee_app.memory.wording import says
from toffee_app.search.views import edition

_MOST_CHARS = 1000
_BARE_TERMS = 2


class StoredItem(Struct, omit_defaults=True):
    kind: Kind
    text: str  # of a piece of work, its name
    exchange: int
    rejected: list[str] = []
    status: str = "active"
    likely: bool = False
    changed_in: int = 0  # the later exchange of its conversation that replaces or contradicts it


def extract(library: Library, conversation: Conversation, first_turns: dict[int, int]) -> list[StoredItem]:
    """With the review edits applied. `first_turns` gives each exchange's first turn, by id and in order."""
    from toffee_app.review.session import Review

    try:
        found = Review([conversation], library, weights={}).items
    except PipelineError:  # such as a conversation with nothing said in it
        return []
    listed = [item for item in found if item.turns and not item.excerpt]
    # The engine lists what probably stands, so one side of a change of mind may be missing.
    decisions = [item for item in listed if item.kind == "decision"]
    remarks = [item for item in choosing_sentences(found) if not overlaps(item, decisions)]
    items = sorted([*listed, *remarks], key=lambda item: max(item.turns))
    ids, starts = list(first_turns), list(first_turns.values())
    exchange_of = {item.id: ids[bisect_right(starts, max(item.turns)) - 1] for item in items}
    unlisted = {item.id for item in remarks}
    changes = {
        earlier.id: (later, clash)
        for earlier, later, clash in clashes([item for item in items if item.kind in ("decision", "preference")])
        if earlier.kind == later.kind and exchange_of[earlier.id] != exchange_of[later.id]
        if clash == "replaces" or later.rejected or unlisted.isdisjoint((earlier.id, later.id))
    }
    choices = [item for item in items if item.kind == "decision"]
    for earlier, later in pairwise(choices):
        if _is_bare_change(later) and exchange_of[earlier.id] != exchange_of[later.id]:
            changes.setdefault(earlier.id, (later, "conflicts"))
    unlisted -= {*changes, *(later.id for later, _ in changes.values())}

    def stored(item: Item) -> StoredItem:
        later, clash = changes.get(item.id, (None, None))
        return StoredItem(
            kind=item.kind,
            text=(item.name if item.kind == "code" else item.text)[:_MOST_CHARS],
            exchange=exchange_of[item.id],
            rejected=item.rejected,
            status="superseded" if later and clash == "replaces" and not item.confirmed else item.status,
            likely=item.likely,
            changed_in=exchange_of.get(item.superseded_by or (later.id if later else ""), 0),
        )

    return [stored(item) for item in items if item.id not in unlisted]


def _is_bare_change(item: Item) -> bool:
    """ "Change of plan, we're going with Madeira" names no subject, so it is about the choice before it."""
    claim = claim_of(item.text, item.rejected)
    return claim.is_change and not claim.against and len(claim.wanted) <= _BARE_TERMS and says(item.text, "standing")


def save(connection: sqlite3.Connection, conversation_id: str, items: Sequence[StoredItem]) -> None:
    connection.execute("DELETE FROM items WHERE conversation = ?", (conversation_id,))
    connection.executemany(
        "INSERT INTO items VALUES (?, ?, ?, ?)",
        [(conversation_id, item.kind, item.exchange, msgspec.json.encode(item)) for item in items],
    )
    connection.execute("UPDATE views SET has_items = 1 WHERE conversation = ?", (conversation_id,))


def load(connection: sqlite3.Connection, kind: Kind, exchanges: Collection[int]) -> dict[int, list[StoredItem]]:
    found = defaultdict(list)
    for exchange, encoded in connection.execute(
        """SELECT exchange, items.json FROM items CROSS JOIN views USING (conversation)
        WHERE kind = ? AND exchange IN (SELECT value FROM json_each(?)) AND edition = ?""",
        (kind, json.dumps(list(exchanges)), edition()),
    ):
        found[exchange].append(msgspec.json.decode(encoded, type=StoredItem))
    return found
