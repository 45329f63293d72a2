"""The library's tables. A released migration never changes: append a new one."""

import sqlite3

# Each migration is a list of statements. A library's user_version counts the migrations that it has had.
# A table that holds anything drawn from a conversation must cascade from conversations or exchanges.
MIGRATIONS: list[list[str]] = [
    [
        # `origin` is the id in the export. It differs from `id` when two different chats claim one id.
        """CREATE TABLE conversations (
            id TEXT PRIMARY KEY,
            title TEXT NOT NULL,
            platform TEXT NOT NULL,
            updated REAL,
            turns INTEGER NOT NULL,
            characters INTEGER NOT NULL,
            origin TEXT NOT NULL,
            digest BLOB NOT NULL,
            imported REAL NOT NULL
        )""",
        "CREATE INDEX conversations_by_origin ON conversations (origin)",
        # Apart from conversations, so that listing reads few pages.
        """CREATE TABLE transcripts (
            conversation TEXT PRIMARY KEY REFERENCES conversations ON DELETE CASCADE,
            json BLOB NOT NULL
        )""",
        """CREATE TABLE exchanges (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
            first_turn INTEGER NOT NULL,
            last_turn INTEGER NOT NULL,
            time REAL
        )""",
        "CREATE INDEX exchanges_by_conversation ON exchanges (conversation, first_turn)",
        # Its rowid is the exchange's id.
        """CREATE VIRTUAL TABLE exchange_text USING fts5 (
            prompt, answer, attached, content='', tokenize='porter unicode61 remove_diacritics 2'
        )""",
        # Where each exchange of a conversation that was split or joined now lives.
        """CREATE TABLE placements (
            mark TEXT PRIMARY KEY,
            origin TEXT NOT NULL,
            conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE
        )""",
        "CREATE INDEX placements_by_origin ON placements (origin)",
        "CREATE INDEX placements_by_conversation ON placements (conversation)",
        """CREATE TABLE edits (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
            turn TEXT NOT NULL,
            json BLOB NOT NULL
        )""",
        "CREATE INDEX edits_by_conversation ON edits (conversation)",
        """CREATE TABLE bundles (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            title TEXT NOT NULL,
            saved REAL NOT NULL,
            target TEXT NOT NULL,
            tokens INTEGER NOT NULL,
            digest BLOB NOT NULL UNIQUE,
            file BLOB NOT NULL
        )""",
        """CREATE TABLE bundle_sources (
            conversation TEXT NOT NULL,
            bundle INTEGER NOT NULL REFERENCES bundles ON DELETE CASCADE,
            PRIMARY KEY (conversation, bundle)
        )""",
        # Files that were imported whole, so that the same file is not parsed again.
        "CREATE TABLE imported_files (digest BLOB PRIMARY KEY, json BLOB NOT NULL)",
    ],
    [
        # What search keeps of each exchange. `engine` is "local" or PROVIDER:MODEL.
        """CREATE TABLE distilled (
            exchange INTEGER PRIMARY KEY REFERENCES exchanges ON DELETE CASCADE,
            engine TEXT NOT NULL,
            json BLOB NOT NULL
        )""",
        # `serial` only grows, so that an open search can load just what is new.
        """CREATE TABLE vectors (
            serial INTEGER PRIMARY KEY AUTOINCREMENT,
            exchange INTEGER NOT NULL UNIQUE REFERENCES distilled ON DELETE CASCADE,
            size INTEGER NOT NULL,
            vector BLOB NOT NULL
        )""",
        """CREATE TABLE sketches (
            exchange INTEGER PRIMARY KEY REFERENCES distilled ON DELETE CASCADE,
            sketch BLOB NOT NULL
        )""",
        """CREATE TABLE rooms (
            exchange INTEGER NOT NULL REFERENCES distilled ON DELETE CASCADE,
            room TEXT NOT NULL,
            PRIMARY KEY (exchange, room)
        ) WITHOUT ROWID""",
        "CREATE INDEX rooms_by_name ON rooms (room)",
        """CREATE TABLE files (
            exchange INTEGER NOT NULL REFERENCES distilled ON DELETE CASCADE,
            file TEXT NOT NULL,
            PRIMARY KEY (exchange, file)
        ) WITHOUT ROWID""",
    ],
    [
        # Values that the person restored or hid. A row stays only while its conversation's transcript holds the value.
        """CREATE TABLE corrections (
            conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
            value TEXT NOT NULL,
            hidden INTEGER NOT NULL,
            PRIMARY KEY (conversation, value)
        )""",
    ],
    [
        # The title and the turns as search shows them, where they differ from the transcript.
        """CREATE TABLE views (
            conversation TEXT PRIMARY KEY REFERENCES conversations ON DELETE CASCADE,
            edition TEXT NOT NULL,
            has_items INTEGER NOT NULL,
            json BLOB NOT NULL
        )""",
        """CREATE TABLE items (
            conversation TEXT NOT NULL REFERENCES views ON DELETE CASCADE,
            kind TEXT NOT NULL,
            exchange INTEGER NOT NULL,
            json BLOB NOT NULL
        )""",
        "CREATE INDEX items_by_conversation ON items (conversation)",
        "CREATE INDEX items_by_kind ON items (kind, exchange)",
        # Of the text that was distilled. NULL where each exchange was still redacted alone.
        "ALTER TABLE distilled ADD COLUMN digest BLOB",
        """CREATE TRIGGER view_after_update AFTER UPDATE ON conversations
        BEGIN DELETE FROM views WHERE conversation = OLD.id; END""",
        # Edits and corrections also hold for the conversation that theirs was split from.
        *(
            f"""CREATE TRIGGER view_after_{table}_{event} AFTER {event} ON {table}
            BEGIN DELETE FROM views WHERE conversation IN (
                SELECT {row}.conversation
                UNION SELECT origin FROM conversations WHERE id = {row}.conversation
                UNION SELECT origin FROM placements WHERE conversation = {row}.conversation
            ); END"""
            for table in ("edits", "corrections")
            for event, row in (("insert", "NEW"), ("delete", "OLD"))
        ),
    ],
]


def version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def migrate(connection: sqlite3.Connection) -> None:
    """Call inside a write transaction, so that a migration and its record stand or fall together."""
    for statements in MIGRATIONS[version(connection) :]:
        for statement in statements:
            connection.execute(statement)
    connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
