"""kill -9 at random points keeps every finished step, and the step under way whole or not at all."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.toffee_app.killing import RUNS, STEPS
from tests.toffee_app.library.exports import hits, rows
from tests.toffee_app.released import FORMAT_1
from toffee_app import verify
from toffee_app.keys import store
from toffee_app.library.store import Library


def imports_kept(library):
    new = sorted(entry.id for entry in library.entries() if entry.id.startswith("new"))
    assert hits(library, "common") == [(name, 0) for name in new]
    return len(new) / 3


def edits_kept(library):
    return len(library.edits.of(library.get("session")))


def rotations_kept(library):
    assert verify(FORMAT_1 / "signed.toffee")
    store.rotate()
    return len(store.list_keys()) - 2


@pytest.mark.skipif(os.name == "nt", reason="fork and SIGKILL")
@pytest.mark.parametrize(
    ("job", "kept"), [("importing", imports_kept), ("reviewing", edits_kept), ("rotating", rotations_kept)]
)
def test_kill_9_at_random_points(job, kept, tmp_path, monkeypatch):
    root = Path(__file__).parents[2]
    subprocess.run([sys.executable, "-m", "tests.toffee_app.killing", job, tmp_path], cwd=root, check=True)
    finished = []
    for home in tmp_path.glob("killed-*"):
        monkeypatch.setenv("TOFFEE_HOME", str(home))
        finished.append(done := (home / "done").stat().st_size)
        with Library() as library:
            assert rows(library, "PRAGMA integrity_check") == [("ok",)]
            assert kept(library) in (done, done + 1)
    assert len(finished) == RUNS
    assert len(set(finished) - {STEPS}) > 1, "the kills must fall in different steps"
