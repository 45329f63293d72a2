"""Real processes, killed, starved and crowded."""

import os
import signal
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from tests.chats import chat
from tests.toffee_app.library.exports import contents, hits, rows, write_export
from toffee_app.errors import ToffeeError
from toffee_app.library import database
from toffee_app.library.store import Library

posix = pytest.mark.skipif(os.name == "nt", reason="POSIX signals, limits and modes")

# Sends the process a signal as SQLite begins its nth statement that starts with the given words.
SIGNAL_AT = """
import itertools, os, sqlite3
connect, count = sqlite3.connect, itertools.count(1)
last = None
def trace(statement):
    global last
    is_repeat, last = statement == last, statement  # SQLite reports it again for each step of a trigger
    if not is_repeat and statement.startswith({words!r}) and next(count) == {nth}:
        os.kill(os.getpid(), {signal})
def traced(*arguments, **options):
    connection = connect(*arguments, **options)
    connection.set_trace_callback(trace)
    return connection
sqlite3.connect = traced
from toffee_app.library import importing
importing._BATCH_CHARACTERS = 5000
"""


def start(*arguments, prelude=""):
    script = f"{prelude}\nfrom toffee_app.entry import main\nmain()"
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def finish(process):
    output, errors = process.communicate(timeout=120)
    assert "Traceback" not in errors
    return process.returncode, output + errors


def intact_count():
    with Library() as library:
        assert rows(library, "PRAGMA integrity_check") == [("ok",)]
        stored = contents(library)
        assert all(len(turns) == 4 for turns in stored.values())
        assert hits(library, "common") == sorted((name, turn) for name in stored for turn in (0, 2))
        return len(stored)


@pytest.fixture
def export(tmp_path):
    return write_export(tmp_path / "export.json", 60)


@posix
@pytest.mark.parametrize(
    ("words", "nth", "survivors"),
    [("CREATE TABLE", 3, False), ("INSERT INTO exchanges", 50, True), ("COMMIT", 4, True)],
)
def test_kill_during_import(toffee, export, words, nth, survivors):
    killed = start("import", export, prelude=SIGNAL_AT.format(words=words, nth=nth, signal=9))
    assert finish(killed)[0] == -signal.SIGKILL
    assert intact_count() in (range(1, 60) if survivors else [0])
    assert toffee("import", export).exit_code == 0
    assert intact_count() == 60


@posix
def test_kill_during_delete(toffee, export):
    toffee("import", export)
    killed = start("delete", "chat-1", prelude=SIGNAL_AT.format(words="DELETE FROM imported_files", nth=1, signal=9))
    assert finish(killed)[0] == -signal.SIGKILL
    assert intact_count() == 60


@posix
def test_kill_during_review_keeps_every_finished_edit(library):
    library.add([chat("one two three")])
    review = """
from bundles.model import Passage
from toffee_app.library.store import Library
from toffee_app.review.session import Review
review = Review.open(Library(), ["chat"])
for start in (0, 4, 8):
    review.add(Passage(0, start, start + 3))
"""
    killed = start(prelude=SIGNAL_AT.format(words="INSERT INTO edits", nth=3, signal=9) + review)
    assert finish(killed)[0] == -signal.SIGKILL
    assert [edit.anchor.quote for edit in library.edits.of(library.get("chat"))] == ["one", "two"]


@posix
def test_ctrl_c_during_import(export):
    interrupt = """
import itertools, signal
from toffee_app.library import importing, versions
importing._BATCH_CHARACTERS = 5000
signal.signal(signal.SIGINT, signal.default_int_handler)
take_in, count = versions.take_in, itertools.count()
versions.take_in = lambda *given: signal.raise_signal(signal.SIGINT) if next(count) == 30 else take_in(*given)
"""
    code, said = finish(start("import", export, prelude=interrupt))
    assert (code, "again to import the rest" in said) == (1, True)
    assert f"{intact_count()} new" in said


@posix
def test_a_file_that_cannot_grow(toffee, export, tmp_path):
    toffee("import", export)
    large = write_export(tmp_path / "large.json", 100, words=500, prefix="large")
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (600_000, 600_000))"
    code, said = finish(start("import", large, prelude=limit))
    assert (code, "disk" in said, intact_count()) == (1, True, 60)
    toffee("import", large)
    assert intact_count() == 160


def test_a_full_disk(library, export, tmp_path):
    library.add(export)
    rows(library, "PRAGMA max_page_count = 1")
    with pytest.raises(ToffeeError, match="disk is full"):
        library.add(write_export(tmp_path / "more.json", 60, prefix="more"))
    assert intact_count() == 60


@posix
def test_a_read_only_folder_can_be_read_and_refuses_changes(toffee, export, monkeypatch):
    with tempfile.TemporaryDirectory() as home:
        monkeypatch.setenv("TOFFEE_HOME", home)
        toffee("import", export)
        Path(home, "library.db").chmod(0o444)
        Path(home).chmod(0o555)
        # Modes do not bind root.
        as_user = "import glob, os, toffee_app.cli.library, toffee_app.cli.main; os.getuid() or os.setuid(65534)"
        code, said = finish(start("list", prelude=as_user))
        assert (code, said.count("Topic")) == (0, 60)
        code, said = finish(start("delete", "chat-1", prelude=as_user))
        assert (code, "read-only" in said) == (1, True)


@pytest.mark.parametrize("keep", [0, 100, 8192])
def test_a_damaged_library_is_reported_and_left_alone(toffee, toffee_home, export, keep):
    toffee("import", export)
    path = toffee_home / "library.db"
    path.write_bytes(damaged := path.read_bytes()[:keep].ljust(path.stat().st_size, b"?"))
    for command in (["list"], ["import", export]):
        result = toffee(*command)
        assert (result.exit_code, "damaged" in result.stderr) == (1, True)
    assert path.read_bytes() == damaged


def test_a_home_that_is_a_file(toffee, toffee_home, export):
    toffee_home.write_text("mine")
    result = toffee("import", export)
    assert (result.exit_code, "TOFFEE_HOME" in result.stderr) == (1, True)


def test_a_library_from_a_newer_version_is_left_alone(toffee, toffee_home, export):
    toffee("import", export)
    path = toffee_home / "library.db"
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA user_version = 999")
    before = path.read_bytes()
    result = toffee("import", export)
    assert (result.exit_code, "newer Toffee" in result.stderr) == (1, True)
    assert path.read_bytes() == before


def test_eight_processes_create_and_fill_one_library(export, tmp_path):
    own = [write_export(tmp_path / f"{n}.json", 5, prefix=f"own{n}") for n in range(8)]
    processes = [start("import", export, path) for path in own]
    assert [finish(process)[0] for process in processes] == [0] * 8
    assert intact_count() == 100


def test_a_writer_that_never_lets_go_blocks_no_reader(library, monkeypatch):
    monkeypatch.setattr(database, "LOCK_PATIENCE", 0.05)
    monkeypatch.setattr(database, "_LOCK_ATTEMPT", 0.01)
    with library.database.write(), Library() as other:
        assert other.entries() == []
        with pytest.raises(ToffeeError, match="in use by another process"):
            other.add([chat("a")])


@posix
def test_a_closed_pipe_ends_quietly(toffee, export):
    toffee("import", export)
    with start("list") as process:
        process.stdout.close()
        assert process.stderr.read() == ""
