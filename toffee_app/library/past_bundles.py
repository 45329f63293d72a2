"""Bundles that were handed over. Each is stored as its signed file and verified again when opened."""

import hashlib
import time

from msgspec import Struct

from bundles.model import Bundle, Target
from toffee_app.errors import ToffeeError
from toffee_app.library.database import Database


class PastBundle(Struct, frozen=True):
    id: int
    title: str
    saved: float
    target: Target
    tokens: int


class PastBundles:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, bundle: Bundle) -> int:
        """Signs and keeps the bundle. Handing over the same text again only moves it to the top."""
        from bundles.render import render
        from bundles.tokens import count_tokens
        from toffee_app.keys.bundle_files import dumps

        text, file = render(bundle), dumps(bundle)
        digest = hashlib.sha256(text.encode()).digest()
        with self._database.write() as connection:
            connection.execute(
                """INSERT INTO bundles (title, saved, target, tokens, digest, file) VALUES (?, ?, ?, ?, ?, ?)
                ON CONFLICT (digest) DO UPDATE SET saved = excluded.saved, file = excluded.file""",
                (bundle.title, time.time(), bundle.target, count_tokens(text), digest, file),
            )
            bundle_id: int = connection.execute("SELECT id FROM bundles WHERE digest = ?", (digest,)).fetchone()[0]
            connection.executemany(
                "INSERT OR IGNORE INTO bundle_sources VALUES (?, ?)",
                [(source.id, bundle_id) for source in bundle.sources],
            )
        return bundle_id

    def entries(self) -> list[PastBundle]:
        """Newest first."""
        with self._database.read() as connection:
            rows = connection.execute(
                "SELECT id, title, saved, target, tokens FROM bundles ORDER BY saved DESC, id DESC"
            )
            return [PastBundle(*row) for row in rows]

    def open(self, bundle_id: int) -> Bundle:
        """Raises BundleError, with the reason, if the signature does not hold."""
        from toffee_app.keys.bundle_files import loads

        with self._database.read() as connection:
            row = connection.execute("SELECT CAST(file AS BLOB) FROM bundles WHERE id = ?", (bundle_id,)).fetchone()
        if row is None:
            raise ToffeeError("That bundle is no longer in the library.")
        return loads(row[0])

    def delete(self, bundle_id: int) -> None:
        with self._database.write() as connection:
            connection.execute("DELETE FROM bundles WHERE id = ?", (bundle_id,))
