"""Distils the exchanges that are waiting. The work is done outside any transaction and saved in short ones."""

import sqlite3
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

import msgspec
import numpy as np

from bundles.redact import redact
from parsers.model import Conversation, Turn
from pipeline.distil.keywords import keywords
from pipeline.distil.local import distil
from pipeline.distil.model import Distilled
from pipeline.distil.reading import Reading, read_exchange
from pipeline.distil.vectors import embed, unit
from toffee_app.library import transcripts
from toffee_app.library.database import Database
from toffee_app.search.sketch import sketch_of

LOCAL = "local"
VECTOR_SCALE = 254  # vectors are stored as int8; no part of a unit vector comes near 0.5

_SAVE_SECONDS = 1.0
_TITLE_SHARE = 0.25
_EXCHANGES_AT_ONCE = 200  # of a very long conversation, so that progress shows and cancelling is prompt

Progress = Callable[[int, int], None]  # exchanges done, and in all
Cancelled = Callable[[], bool]
Distiller = Callable[[str, Sequence[Reading]], list[Distilled]]


class Batch(NamedTuple):
    conversation: Conversation
    exchanges: dict[int, list[Turn]]  # by id, in order


class _Row(NamedTuple):
    exchange: int
    distilled: Distilled
    vector: bytes
    size: int
    sketch: bytes | None


def waiting(database: Database, engine: str = LOCAL, within: Collection[str] | None = None) -> dict[str, set[int]]:
    """Exchange ids by conversation, newest first. The local engine never replaces what a model wrote."""
    found: dict[str, set[int]] = {}
    with database.read() as connection:
        rows = connection.execute(
            """SELECT conversation, id FROM exchanges WHERE NOT EXISTS (
                SELECT 1 FROM distilled WHERE exchange = exchanges.id AND (?1 = ?2 OR engine = ?1)
            ) ORDER BY time DESC, id DESC""",
            (engine, LOCAL),
        )
        for conversation_id, exchange_id in rows:
            if within is None or conversation_id in within:
                found.setdefault(conversation_id, set()).add(exchange_id)
    return found


def batches(database: Database, wanted: dict[str, set[int]], size: int = _EXCHANGES_AT_ONCE) -> Iterator[Batch]:
    """The wanted exchanges as they are now: another process may have changed or deleted them."""
    for conversation_id, exchange_ids in wanted.items():
        with database.read() as connection:
            rows = connection.execute(
                "SELECT id, first_turn, last_turn FROM exchanges WHERE conversation = ? ORDER BY first_turn",
                (conversation_id,),
            ).fetchall()
            if not (rows := [row for row in rows if row[0] in exchange_ids]):
                continue
            conversation = transcripts.load(connection, conversation_id)
        for start in range(0, len(rows), size):
            part = rows[start : start + size]
            yield Batch(conversation, {id: conversation.turns[first : last + 1] for id, first, last in part})


def index(
    database: Database,
    wanted: dict[str, set[int]],
    progress: Progress | None = None,
    cancelled: Cancelled | None = None,
    *,
    engine: str = LOCAL,
    distiller: Distiller = distil,
    size: int = _EXCHANGES_AT_ONCE,
) -> int:
    """Returns how many exchanges were distilled. Whatever ends the work, what was done is kept."""
    done, total = 0, sum(map(len, wanted.values()))
    rows: list[_Row] = []
    due = time.monotonic() + _SAVE_SECONDS
    try:
        for batch in batches(database, wanted, size):
            if cancelled and cancelled():
                break
            rows += _rows(batch, distiller)
            done += len(batch.exchanges)
            if time.monotonic() >= due:
                _save(database, rows, engine)
                rows, due = [], time.monotonic() + _SAVE_SECONDS
            if progress:
                progress(done, total)
    finally:
        _save(database, rows, engine)
    return done


def _rows(batch: Batch, distiller: Distiller) -> Iterator[_Row]:
    title = redact(batch.conversation.title)[0]
    title_vector = _TITLE_SHARE * embed(title)
    readings = [read_exchange(turns) for turns in batch.exchanges.values()]
    for exchange_id, reading, distilled in zip(batch.exchanges, readings, distiller(title, readings), strict=True):
        vector = unit(embed(distilled.text) + title_vector) * VECTOR_SCALE
        sketch = sketch_of(reading, keywords(title) if reading.turns[0].index == 0 else [])
        yield _Row(
            exchange_id,
            distilled,
            vector.round().clip(-127, 127).astype(np.int8).tobytes(),
            sum(len(turn.content) for turn in reading.turns if turn.role != "tool"),
            msgspec.msgpack.encode(sketch) if sketch else None,
        )


def _save(database: Database, rows: list[_Row], engine: str) -> None:
    if not rows:
        return
    with database.write() as connection:
        for row in rows:
            if engine != LOCAL:
                connection.execute("DELETE FROM distilled WHERE exchange = ?", (row.exchange,))
            _insert(connection, row, engine)


def _insert(connection: sqlite3.Connection, row: _Row, engine: str) -> None:
    exchange, distilled = row.exchange, row.distilled
    # Nothing is added for an exchange that another process has deleted or distilled meanwhile.
    added = connection.execute(
        "INSERT OR IGNORE INTO distilled (exchange, engine, json) SELECT id, ?, ? FROM exchanges WHERE id = ?",
        (engine, msgspec.json.encode(distilled), exchange),
    )
    if not added.rowcount:
        return
    connection.execute(
        "INSERT INTO vectors (exchange, size, vector) VALUES (?, ?, ?)", (exchange, row.size, row.vector)
    )
    if row.sketch:
        connection.execute("INSERT INTO sketches VALUES (?, ?)", (exchange, row.sketch))
    connection.executemany("INSERT OR IGNORE INTO rooms VALUES (?, ?)", [(exchange, room) for room in distilled.rooms])
    connection.executemany(
        "INSERT OR IGNORE INTO files VALUES (?, ?)", [(exchange, comparable_path(name)) for name in distilled.files]
    )


def comparable_path(name: str) -> str:
    return name.replace("\\", "/").casefold().removeprefix("./")
