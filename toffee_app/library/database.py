"""Connections and transactions, with SQLite's failures put in words that a person can act on."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

import msgspec

from toffee_app.errors import ToffeeError
from toffee_app.library import schema

LOCK_PATIENCE = 120.0  # seconds
_LOCK_ATTEMPT = 2.0  # SQLite does not hear Ctrl-C while it waits, so it waits in short spells

_READ_ONLY = "is read-only. Make its folder writable, or set TOFFEE_HOME to another folder."
_DAMAGED = "is damaged. Restore it from a backup, or move it aside and import your exports again."
_CAUSES = {
    sqlite3.SQLITE_BUSY: "is in use by another process. Try again when that has finished.",
    sqlite3.SQLITE_FULL: "cannot grow: the disk is full. What it held is safe; free some space and try again.",
    sqlite3.SQLITE_IOERR: "could not be read or written; the disk may be full. Check the disk and try again.",
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check its permissions, or set TOFFEE_HOME to another folder.",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
    sqlite3.SQLITE_TOOBIG: "cannot hold a conversation of more than 1 GB.",
}


class Database:
    """Any thread may use it: each gets a connection of its own. Readers never wait for a writer."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._local = threading.local()
        self._connections: dict[sqlite3.Connection, threading.Thread] = {}
        self._copy: sqlite3.Connection | None = None  # in memory, of an older library that cannot be upgraded in place
        self._turn_at_copy = threading.RLock()
        try:
            with self._explained():
                self._create()
                self._upgrade()
        except ToffeeError:
            self.close()
            raise

    @contextmanager
    def read(self) -> Iterator[sqlite3.Connection]:
        """A consistent view of the library."""
        with self._explained(), self._transaction("BEGIN") as connection:
            yield connection

    @contextmanager
    def write(self, derived: bool = False) -> Iterator[sqlite3.Connection]:
        """All of the block's changes are kept, or none. `derived` ones can be made again, so a copy takes them too."""
        if self._copy and not derived:
            raise ToffeeError(f"The library {self.path} {_READ_ONLY}")
        with self._explained(), self._transaction("BEGIN IMMEDIATE") as connection:
            self._refuse_newer(connection)
            yield connection

    def scrub(self) -> bool:
        """Removes deleted text from free space and from the log. False if a reader kept the log from being emptied."""
        with self._explained():
            connection = self._connection()
            # Rewriting needs room for a copy. Without it, secure_delete has still zeroed the deleted rows.
            with suppress(sqlite3.OperationalError):
                connection.execute("VACUUM")
            return not connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]

    def close(self) -> None:
        if self._copy:
            self._copy.close()
        while self._connections:
            self._connections.popitem()[0].close()
        self._local = threading.local()

    def _create(self) -> None:
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self.path.exists():
                self.path.touch(mode=0o600)  # SQLite gives its log files the same mode
        except OSError as error:
            raise ToffeeError(
                f"The library cannot be created in {self.path.parent}: {error.strerror}. "
                "Set TOFFEE_HOME to a folder that you can write to."
            ) from None

    def _upgrade(self) -> None:
        connection = self._connection()
        self._refuse_newer(connection)
        if schema.version(connection) == len(schema.MIGRATIONS):
            return
        if not (os.access(self.path, os.W_OK) and os.access(self.path.parent, os.W_OK)):
            self._upgrade_a_copy(connection)
            return
        _patiently(connection, "PRAGMA journal_mode = WAL")
        with self.write():
            schema.migrate(connection)

    def _upgrade_a_copy(self, original: sqlite3.Connection) -> None:
        """So that an older library can be read from a backup or a sandbox, where it cannot be changed."""
        self._copy = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        original.backup(self._copy)
        self._copy.execute("PRAGMA foreign_keys = ON")
        with self.write(derived=True) as connection:
            schema.migrate(connection)

    def _refuse_newer(self, connection: sqlite3.Connection) -> None:
        if schema.version(connection) > len(schema.MIGRATIONS):
            raise ToffeeError(f"The library {self.path} was made by a newer Toffee. Upgrade Toffee to open it.")

    def _connection(self) -> sqlite3.Connection:
        connection: sqlite3.Connection | None = self._copy or getattr(self._local, "connection", None)
        if connection is None:
            self._close_orphans()
            # In a read-only folder SQLite cannot make its log files, and opens only what it is told cannot change.
            frozen = not os.access(self.path.parent, os.W_OK) and not Path(f"{self.path}-wal").exists()
            connection = sqlite3.connect(
                f"{self.path.absolute().as_uri()}?immutable=1" if frozen else self.path,
                uri=frozen,
                timeout=_LOCK_ATTEMPT,
                isolation_level=None,
                check_same_thread=False,
            )
            self._connections[connection] = threading.current_thread()
            for pragma in ("foreign_keys = ON", "secure_delete = ON", "cache_size = -16000", "synchronous = FULL"):
                _patiently(connection, f"PRAGMA {pragma}")
            self._local.connection = connection
        return connection

    def _close_orphans(self) -> None:
        """A server's worker threads come and go, and each would leave its files open."""
        for connection, thread in self._connections.copy().items():
            if not thread.is_alive() and self._connections.pop(connection, None) is not None:
                connection.close()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sqlite3.Connection]:
        with self._turn_at_copy if self._copy else nullcontext():
            connection = self._connection()
            if connection.in_transaction:
                yield connection
                return
            try:
                _patiently(connection, begin)
                yield connection
                connection.commit()
            finally:
                connection.rollback()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except msgspec.DecodeError:
            raise ToffeeError(f"The library {self.path} {_DAMAGED}") from None
        except sqlite3.DatabaseError as error:
            cause = _CAUSES.get(_code(error), f"could not be used ({error}) and may be damaged.")
            raise ToffeeError(f"The library {self.path} {cause}") from error


def _patiently(connection: sqlite3.Connection, statement: str) -> None:
    deadline = time.monotonic() + LOCK_PATIENCE
    while True:
        try:
            connection.execute(statement)
            return
        except sqlite3.OperationalError as error:
            if _code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
