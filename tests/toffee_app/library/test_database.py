import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.toffee_app.released import copy_home
from toffee_app.errors import ToffeeError
from toffee_app.library import schema
from toffee_app.library.database import Database


def test_an_ended_threads_connection_is_closed_and_a_living_ones_is_not(tmp_path):
    with closing(Database(tmp_path / "library.db")) as database:

        def used():
            with database.read() as connection:
                return connection

        def used_by_a_passing_thread():
            with ThreadPoolExecutor(1) as pool:
                return pool.submit(used).result()

        own, first, _ = used(), used_by_a_passing_thread(), used_by_a_passing_thread()
        assert own.execute("SELECT 1").fetchone() == (1,)
        with pytest.raises(sqlite3.ProgrammingError, match="closed"):
            first.execute("SELECT 1")


def test_an_older_library_that_cannot_be_changed_is_read_from_any_thread_and_left_alone(tmp_path, monkeypatch):
    path = copy_home(tmp_path / "backup") / "library.db"
    before = path.read_bytes()
    monkeypatch.setattr("os.access", lambda *_: False)
    with closing(Database(path)) as database, ThreadPoolExecutor(1) as pool:

        def seen():
            with database.read() as connection:
                return schema.version(connection), bool(connection.execute("SELECT * FROM conversations").fetchone())

        assert seen() == pool.submit(seen).result() == (len(schema.MIGRATIONS), True)
        with pytest.raises(ToffeeError, match="read-only"), database.write():
            pass
        with database.write(derived=True) as connection:
            assert connection.execute("DELETE FROM vectors").rowcount
    assert path.read_bytes() == before
