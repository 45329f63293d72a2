"""Where a found exchange stands in the library."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from toffee_app.search.ranking import Ranked
from toffee_app.search.snapshot import Snapshot
from toffee_app.search.stored_items import StoredItem


class Place(NamedTuple):
    exchange: int
    conversation: str
    first_turn: int
    last_turn: int
    time: float | None
    score: float
    items: Sequence[StoredItem] = ()

    def is_after(self, other: "Place") -> bool:
        if self.conversation == other.conversation:
            return self.first_turn > other.first_turn
        return bool(self.time and other.time and self.time > other.time)


def place_of(connection: sqlite3.Connection, exchange: int, score: float) -> Place:
    row = connection.execute(
        "SELECT id, conversation, first_turn, last_turn, time, ? FROM exchanges WHERE id = ?", (score, exchange)
    )
    return Place(*row.fetchone())


def places_of(connection: sqlite3.Connection, snapshot: Snapshot, ranked: Iterable[Ranked]) -> Iterator[Place]:
    return (place_of(connection, int(snapshot.ids[each.row]), each.score) for each in ranked)
