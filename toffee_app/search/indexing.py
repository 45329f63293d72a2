"""Indexes the conversations that are waiting. The work is done outside any transaction and saved in short ones."""

import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import msgspec
import numpy as np

from parsers.model import Turn
from pipeline.distil.keywords import keywords
from pipeline.distil.local import distil
from pipeline.distil.model import Distilled
from pipeline.distil.reading import Reading, read_exchange
from pipeline.distil.vectors import embed, unit
from toffee_app.library.store import Library
from toffee_app.search import stored_items
from toffee_app.search.sketch import sketch_of
from toffee_app.search.views import Stamp, View, digest_of, edition, stamp, view_of

LOCAL = "local"
VECTOR_SCALE = 254  # vectors are stored as int8; no part of a unit vector comes near 0.5

_SAVE_SECONDS = 1.0
_TITLE_SHARE = 0.25
_EXCHANGES_AT_ONCE = 200  # of a very long conversation, so that progress shows and cancelling is prompt
_WAITING = """FROM exchanges WHERE NOT EXISTS (SELECT 1 FROM distilled WHERE exchange = exchanges.id)
    OR conversation NOT IN (SELECT conversation FROM views WHERE edition = ? AND has_items >= ?)"""

Progress = Callable[[int, int], None]  # exchanges done, and in all
Cancelled = Callable[[], bool]
Distiller = Callable[[str, Sequence[Reading]], list[Distilled]]


class Exchange(NamedTuple):
    id: int
    first_turn: int
    last_turn: int
    engine: str | None  # this and the next two are None until it is distilled
    digest: bytes | None
    json: bytes | None


@dataclass
class Reread:
    """One conversation as it was at one moment."""

    id: str
    stamp: Stamp
    view: View
    exchanges: list[Exchange]
    has_view: bool
    has_items: bool

    def turns(self, exchange: Exchange) -> list[Turn]:
        return self.view.shown.turns[exchange.first_turn : exchange.last_turn + 1]


class Step(NamedTuple):
    """Work that is done and not yet saved."""

    conversation: str
    stamp: Stamp
    save: Callable[[sqlite3.Connection], None]
    exchanges: int = 0  # for progress


class _Row(NamedTuple):
    exchange: int
    digest: bytes
    distilled: Distilled
    vector: bytes
    size: int
    sketch: bytes | None


def pending(library: Library, items: bool) -> int:
    with library.database.read() as connection:
        return int(connection.execute(f"SELECT count(*) {_WAITING}", (edition(), items)).fetchone()[0])


def pending_characters(library: Library, items: bool) -> int:
    with library.database.read() as connection:
        query = f"SELECT total(characters) FROM conversations WHERE id IN (SELECT conversation {_WAITING})"
        return int(connection.execute(query, (edition(), items)).fetchone()[0])


def index(library: Library, progress: Progress | None, cancelled: Cancelled | None, items: bool) -> int:
    """Newest first. Returns how many exchanges were indexed. The local engine never replaces what a model wrote."""
    with library.database.read() as connection:
        waiting = connection.execute(
            f"SELECT conversation, count(*) {_WAITING} GROUP BY conversation ORDER BY max(time) DESC, max(id) DESC",
            (edition(), items),
        ).fetchall()
    steps = (step for id, count in waiting for step in _steps(library, id, count, items))
    return run(library, steps, sum(count for _, count in waiting), progress, cancelled)


def reread(library: Library, conversation_id: str) -> Reread | None:
    """None if another process has deleted it."""
    with library.database.read() as connection:
        if conversation_id not in library:
            return None
        rows = connection.execute(
            """SELECT id, first_turn, last_turn, engine, digest, json FROM exchanges
            LEFT JOIN distilled ON exchange = id WHERE conversation = ? ORDER BY first_turn""",
            (conversation_id,),
        )
        exchanges = [Exchange(*row) for row in rows]
        stored = connection.execute(
            "SELECT has_items FROM views WHERE conversation = ? AND edition = ?", (conversation_id, edition())
        ).fetchone()
        now, view = stamp(connection, conversation_id), view_of(library, conversation_id)
        return Reread(conversation_id, now, view, exchanges, bool(stored), bool(stored and stored[0]))


def distilling(read: Reread, exchanges: Sequence[Exchange], distiller: Distiller, engine: str) -> Step:
    rows = list(_rows(read, exchanges, distiller))
    return Step(read.id, read.stamp, partial(_save_rows, rows=rows, engine=engine), len(rows))


def run(
    library: Library, steps: Iterator[Step], total: int, progress: Progress | None, cancelled: Cancelled | None
) -> int:
    """Whatever ends the work, what was done is kept."""
    done = 0
    unsaved: list[Step] = []
    due = time.monotonic() + _SAVE_SECONDS
    try:
        while not (cancelled and cancelled()) and (step := next(steps, None)):
            unsaved.append(step)
            done += step.exchanges
            if time.monotonic() >= due:
                _save(library, unsaved)
                unsaved, due = [], time.monotonic() + _SAVE_SECONDS
            if progress and step.exchanges:
                progress(done, total)
    finally:
        _save(library, unsaved)
    return done


def _steps(library: Library, conversation_id: str, count: int, items: bool) -> Iterator[Step]:
    """They report `count` exchanges in all."""
    if (read := reread(library, conversation_id)) is None:
        return
    outdated = [each for each in read.exchanges if not _is_current(read, each)]
    if not read.has_view:
        yield Step(read.id, read.stamp, partial(_save_view, read=read, old=outdated))
    if items and not read.has_items:
        yield _extracting(library, read)
    for start in range(0, len(outdated), _EXCHANGES_AT_ONCE):
        step = distilling(read, outdated[start : start + _EXCHANGES_AT_ONCE], distil, LOCAL)
        yield step._replace(exchanges=min(step.exchanges, count))
        count = max(0, count - step.exchanges)
    if count:
        yield Step(read.id, read.stamp, lambda _: None, count)


def _extracting(library: Library, read: Reread) -> Step:
    items = stored_items.extract(library, read.view.original, {each.id: each.first_turn for each in read.exchanges})
    return Step(read.id, read.stamp, partial(stored_items.save, conversation_id=read.id, items=items))


def _is_current(read: Reread, exchange: Exchange) -> bool:
    """Whether it was distilled from the text that is shown now."""
    if exchange.json is None or exchange.digest:
        return exchange.digest == digest_of(read.turns(exchange))
    # The first release redacted each exchange alone, so it may have kept a secret or damaged ordinary code.
    shown, original = read.turns(exchange), read.view.original.turns[exchange.first_turn : exchange.last_turn + 1]
    if exchange.engine == LOCAL:
        return shown == original and b"REDACTED" not in exchange.json
    hidden = _words_in(original) - _words_in(shown)
    return hidden.isdisjoint(keywords(msgspec.json.decode(exchange.json, type=Distilled).text))


def _words_in(turns: Iterable[Turn]) -> set[str]:
    return {word for turn in turns for word in keywords(turn.content)}


def _rows(read: Reread, exchanges: Sequence[Exchange], distiller: Distiller) -> Iterator[_Row]:
    title = read.view.shown.title
    title_vector = _TITLE_SHARE * embed(title)
    readings = [read_exchange(read.turns(exchange)) for exchange in exchanges]
    for exchange, reading, distilled in zip(exchanges, readings, distiller(title, readings), strict=True):
        vector = unit(embed(distilled.text) + title_vector) * VECTOR_SCALE
        sketch = sketch_of(reading, keywords(title) if reading.turns[0].index == 0 else [])
        yield _Row(
            exchange.id,
            digest_of(reading.turns),
            distilled,
            vector.round().clip(-127, 127).astype(np.int8).tobytes(),
            sum(len(turn.content) for turn in reading.turns if turn.role != "tool"),
            msgspec.msgpack.encode(sketch) if sketch else None,
        )


def _save(library: Library, steps: list[Step]) -> None:
    if steps:
        with library.database.write(derived=True) as connection:
            for step in steps:
                # Another process may have deleted, continued or reviewed the conversation meanwhile.
                if stamp(connection, step.conversation) == step.stamp:
                    step.save(connection)


def _save_view(connection: sqlite3.Connection, read: Reread, old: Sequence[Exchange]) -> None:
    connection.execute("DELETE FROM views WHERE conversation = ? AND edition != ?", (read.id, edition()))
    connection.execute("INSERT OR IGNORE INTO views VALUES (?, ?, 0, ?)", (read.id, edition(), read.view.encoded()))
    connection.executemany(
        "DELETE FROM distilled WHERE exchange = ? AND digest IS ?", [(each.id, each.digest) for each in old]
    )
    connection.executemany(
        "UPDATE distilled SET digest = ? WHERE exchange = ? AND digest IS NULL",
        [(digest_of(read.turns(each)), each.id) for each in read.exchanges if each.json and not each.digest],
    )


def _save_rows(connection: sqlite3.Connection, rows: list[_Row], engine: str) -> None:
    for row in rows:
        if engine != LOCAL:
            connection.execute("DELETE FROM distilled WHERE exchange = ?", (row.exchange,))
        _insert(connection, row, engine)


def _insert(connection: sqlite3.Connection, row: _Row, engine: str) -> None:
    exchange, distilled = row.exchange, row.distilled
    # Nothing is added for an exchange that another process has distilled meanwhile.
    added = connection.execute(
        "INSERT OR IGNORE INTO distilled (exchange, engine, json, digest) VALUES (?, ?, ?, ?)",
        (exchange, engine, msgspec.json.encode(distilled), row.digest),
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
