import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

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
