"""Every exchange's place and vector, held in memory and kept in step with the library."""

import sqlite3
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pipeline.distil.vectors import DIMENSIONS
from toffee_app.search.indexing import VECTOR_SCALE

Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]

_ROWS_AT_ONCE = 5000


def revision(connection: sqlite3.Connection) -> tuple[object, ...]:
    """Changes whenever a conversation is added, changed or deleted."""
    return tuple(connection.execute("SELECT count(*), max(imported), total(turns) FROM conversations").fetchone())


class Snapshot:
    """Row n of each array is one exchange. A conversation's exchanges are adjacent and in order."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.revision = revision(connection)
        rows = connection.execute(
            "SELECT id, first_turn, coalesce(time, 0) FROM exchanges ORDER BY conversation, first_turn"
        ).fetchall()
        self.ids = np.array([row[0] for row in rows], np.intp)
        self.opens = np.array([row[1] == 0 for row in rows], bool)
        self.times = np.array([row[2] for row in rows], float)  # 0 where the export gave none
        self.sizes = np.zeros(len(rows), np.float32)  # in characters; 0 until distilled
        self.vectors = np.zeros((len(rows), DIMENSIONS), np.float32)
        self._row_of_id = np.zeros(self.ids.max(initial=0) + 1, np.intp)
        self._row_of_id[self.ids] = np.arange(len(rows))
        self._last_vector = 0
        self._by_platform: dict[str, Mask] = {}

    def __len__(self) -> int:
        return len(self.ids)

    def row_of(self, exchange_id: int) -> int:
        return int(self._row_of_id[exchange_id])

    def load_new_vectors(self, connection: sqlite3.Connection) -> None:
        cursor = connection.execute(
            "SELECT serial, exchange, size, vector FROM vectors WHERE serial > ? ORDER BY serial", (self._last_vector,)
        )
        while part := cursor.fetchmany(_ROWS_AT_ONCE):
            serials, ids, sizes, vectors = zip(*part, strict=True)
            rows = self._row_of_id[list(ids)]
            self.sizes[rows] = sizes
            self.vectors[rows] = np.frombuffer(b"".join(vectors), np.int8).reshape(-1, DIMENSIONS) / VECTOR_SCALE
            self._last_vector = serials[-1]

    def select(self, connection: sqlite3.Connection, query: str, parameters: Sequence[str]) -> Mask:
        """The exchanges whose ids an SQL query gives, in a column named id."""
        texts = [text.encode(errors="replace").decode() for text in parameters]
        # One string crosses from SQLite many times faster than a row for each id.
        (ids,) = connection.execute(f"SELECT group_concat(id) FROM ({query})", texts).fetchone()
        mask = np.zeros(len(self), bool)
        if ids:
            mask[self._row_of_id[np.fromstring(ids, np.intp, sep=",")]] = True
        return mask

    def on_platform(self, connection: sqlite3.Connection, platform: str) -> Mask:
        if platform not in self._by_platform:
            query = "SELECT id FROM exchanges WHERE conversation IN (SELECT id FROM conversations WHERE platform = ?)"
            self._by_platform[platform] = self.select(connection, query, [platform])
        return self._by_platform[platform]

    def before(self, rows: Rows) -> Rows:
        """The exchange before each, or itself where it opens its conversation."""
        return np.where(self.opens[rows], rows, rows - 1)
