"""Reads and writes stored conversations, keeping their exchanges and the keyword index in step."""

import hashlib
import sqlite3
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property

import msgspec

from parsers.model import Conversation, Turn
from toffee_app.errors import ToffeeError
from toffee_app.library import corrections
from toffee_app.library.catalogue import Entry
from toffee_app.library.database import Database
from toffee_app.library.exchanges import exchange_time, indexed_text, split_exchanges

_Wording = tuple[tuple[str, str], ...]


def load(connection: sqlite3.Connection, conversation_id: str) -> Conversation:
    row = connection.execute(
        "SELECT CAST(json AS BLOB) FROM transcripts WHERE conversation = ?", (conversation_id,)
    ).fetchone()
    if row is None:
        raise ToffeeError(f"The library has no conversation with the id {conversation_id!r}.")
    return msgspec.json.decode(row[0], type=Conversation)


def digest(conversation: Conversation) -> bytes:
    return hashlib.sha256(msgspec.json.encode(conversation)).digest()


class Writer:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection
        self.index_changes: list[tuple[str | int | None, ...]] = []

    @cached_property
    def threads_by_second(self) -> dict[int, list[str]]:
        """The Gemini conversations that had an exchange in each second, when this was first asked."""
        threads = defaultdict(list)
        for second, conversation_id in self.connection.execute(
            """SELECT CAST(time AS INTEGER), conversation FROM exchanges
            WHERE conversation IN (SELECT id FROM conversations WHERE platform = 'gemini')"""
        ):
            threads[second].append(conversation_id)
        return threads

    def replace(self, old: Sequence[Conversation], new: Sequence[Conversation], origin: str = "") -> None:
        """Stores `new` in place of `old`. An exchange found in both keeps its id, wherever it has moved."""
        spare = self._stored_exchanges(old)
        corrected = corrections.of_all(self.connection, old)
        for conversation in new:
            self._store(conversation, origin or conversation.id)
            for exchange in split_exchanges(conversation.turns):
                same = spare.get(_wording(exchange)) if spare else None
                self._store_exchange(conversation, exchange, same.pop(0)[0] if same else None)
            if old:
                corrections.save(self.connection, conversation, corrected)
        for gone in spare.values():
            for exchange_id, exchange in gone:
                self.connection.execute("DELETE FROM exchanges WHERE id = ?", (exchange_id,))
                self.index_changes.append(("delete", exchange_id, *indexed_text(exchange)))
        for conversation_id in {each.id for each in old} - {each.id for each in new}:
            self.connection.execute("DELETE FROM conversations WHERE id = ?", (conversation_id,))

    def update_index(self) -> None:
        # Other statements make FTS5 flush its buffer, so its changes are gathered and made together.
        self.connection.executemany(
            "INSERT INTO exchange_text (exchange_text, rowid, prompt, answer, attached) VALUES (?, ?, ?, ?, ?)",
            self.index_changes,
        )
        self.index_changes.clear()

    def _stored_exchanges(self, stored: Sequence[Conversation]) -> dict[_Wording, list[tuple[int, list[Turn]]]]:
        exchanges = defaultdict(list)
        for conversation in stored:
            for exchange_id, first, last in self.connection.execute(
                "SELECT id, first_turn, last_turn FROM exchanges WHERE conversation = ? ORDER BY first_turn",
                (conversation.id,),
            ):
                exchange = conversation.turns[first : last + 1]
                exchanges[_wording(exchange)].append((exchange_id, exchange))
        return exchanges

    def _store(self, conversation: Conversation, origin: str) -> None:
        encoded = msgspec.json.encode(conversation)
        self.connection.execute(
            """INSERT INTO conversations (id, title, platform, updated, turns, characters, origin, digest, imported)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT (id) DO UPDATE SET title = excluded.title, platform = excluded.platform,
                updated = excluded.updated, turns = excluded.turns, characters = excluded.characters,
                digest = excluded.digest, imported = excluded.imported""",
            (*msgspec.structs.astuple(Entry.of(conversation)), origin, hashlib.sha256(encoded).digest(), time.time()),
        )
        self.connection.execute("INSERT OR REPLACE INTO transcripts VALUES (?, ?)", (conversation.id, encoded))

    def _store_exchange(self, conversation: Conversation, exchange: list[Turn], exchange_id: int | None) -> None:
        when = exchange_time(exchange) or conversation.updated or conversation.created
        place = (conversation.id, exchange[0].index, exchange[-1].index, when)
        if exchange_id is None:
            added = self.connection.execute(
                "INSERT INTO exchanges (conversation, first_turn, last_turn, time) VALUES (?, ?, ?, ?)", place
            )
            self.index_changes.append((None, added.lastrowid, *indexed_text(exchange)))
        else:
            self.connection.execute(
                "UPDATE exchanges SET conversation = ?, first_turn = ?, last_turn = ?, time = ? WHERE id = ?",
                (*place, exchange_id),
            )


@contextmanager
def writing(database: Database) -> Iterator[Writer]:
    with database.write() as connection:
        writer = Writer(connection)
        yield writer
        writer.update_index()


def _wording(exchange: Sequence[Turn]) -> _Wording:
    return tuple((turn.role, turn.content) for turn in exchange)
