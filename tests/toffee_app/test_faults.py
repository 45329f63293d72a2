"""Every command that writes, under each fault: a clear message, and nothing that was stored is lost.

The library's and the keys' own faults are tested beside them.
"""

import json
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
import zstandard

from tests.toffee_app.library.exports import write_export
from tests.toffee_app.released import FORMAT_1, OBSERVATION, copy_home
from toffee_app import Knowledge, load
from toffee_app.keys.store import list_keys
from toffee_app.library.store import Library
from toffee_app.memory import projects

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Linux's signals, limits and devices")

SIGNED = str(FORMAT_1 / "signed.toffee")
WRITERS = [
    ["import", "export.json"],
    ["delete", "cafe"],
    ["pack", "export.json", "-o", "old.toffee"],
    ["inject", SIGNED, "--into", "AGENTS.md"],
    ["rate", SIGNED, "yes"],
    ["rate", "--reset"],
    ["keys", "rotate"],
    ["keys", "export", "exported.json"],
    ["memory", "add", "shop", "Refunds take a week"],
    ["memory", "feed", "shop", "export.json"],
    ["memory", "merge", "shop", SIGNED],
    ["memory", "forget", "shop", "--all"],
    ["memory", "export", "shop", "old.toffee"],
    ["connect", "claude-code", "--project", "--yes"],
]
READERS = [
    ["inject", SIGNED],
    ["verify", SIGNED],
    ["keys"],
    ["memory", "show", "shop"],
    ["recall", OBSERVATION],
    ["run", "--", "seq", "2000"],
]
LIBRARY_READERS = [
    ["pack", "export.json"],
    ["list"],
    ["show", "cafe", "--json"],
    ["read", "cafe"],
    ["pack", "cafe"],
    ["search", "till"],
    ["rate"],
]

# Runs the commands given on stdin in one process, and prints the exit status and stderr of each.
RUN_ALL = """
import json, sys
from click.testing import CliRunner
from toffee_app.cli.main import cli
results = [CliRunner().invoke(cli, command, catch_exceptions=False) for command in json.load(sys.stdin)]
print(json.dumps([(result.exit_code, result.stderr) for result in results]))
"""
NO_FILE_MAY_GROW = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))"


@pytest.fixture(autouse=True)
def place(tmp_path, monkeypatch):
    """A working folder that holds the data folder too."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("TOFFEE_HOME", str(copy_home(tmp_path / "data")))
    for variable in ("CLAUDE_CONFIG_DIR", "PYTHONUNBUFFERED"):
        monkeypatch.delenv(variable, raising=False)
    write_export(tmp_path / "export.json", 1)
    shutil.copyfile(SIGNED, "old.toffee")
    (tmp_path / "AGENTS.md").write_text("My own rules.\n")
    return tmp_path


def files(folder):
    """All but locks, SQLite's side files and the list of packed files, which hold nothing of the person's."""
    passing = (".lock", "-shm", "-wal", "whereabouts.json")
    found = (path for path in folder.rglob("*") if path.is_file() and not path.name.endswith(passing))
    return {path: path.read_bytes() for path in found}


def run_all(commands, prelude="", wrapper=()):
    command = [*wrapper, sys.executable, "-B", "-c", prelude + RUN_ALL]
    done = subprocess.run(command, input=json.dumps(commands), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return dict(zip(map(" ".join, commands), json.loads(done.stdout), strict=True))


def start(*arguments, prelude="", **streams):
    command = [sys.executable, "-c", f"{prelude}\nfrom toffee_app.entry import main\nmain()", *arguments]
    return subprocess.Popen(command, text=True, **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams})


def assert_refused(results, *causes):
    for command, (code, said) in results.items():
        assert code == 1, command
        assert said.splitlines()[-1].startswith("Error: "), command
        assert any(cause in said for cause in causes), (command, said)


def failures(results):
    return {command: said for command, (code, said) in results.items() if code}


def test_without_a_fault_every_command_works():
    assert failures(run_all(READERS + LIBRARY_READERS + WRITERS[::-1])) == {}


def test_a_full_disk(place):
    before = files(place)
    assert_refused(run_all(WRITERS, NO_FILE_MAY_GROW), "File too large", "disk may be full")
    assert failures(run_all(READERS, NO_FILE_MAY_GROW)) == {}
    assert_refused(run_all([["list"]], NO_FILE_MAY_GROW), "disk may be full")  # SQLite needs room even to read
    assert files(place) == before


def test_read_only_folders(place):
    # Modes bind root only once it has given up the right to override them.
    wrapper = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    if wrapper and not (shutil.which("setpriv") and subprocess.run([*wrapper, "true"]).returncode == 0):
        pytest.skip("root cannot drop its rights here")
    before = files(place)
    for path in [place, *place.rglob("*")]:
        path.chmod(0o555)
    assert_refused(run_all([*WRITERS, ["recall", "--clear"]], wrapper=wrapper), "Permission denied", "read-only")
    assert failures(run_all(READERS + LIBRARY_READERS, wrapper=wrapper)) == {}
    assert files(place) == before


DAMAGE = {
    "cut off": lambda data: data[: len(data) // 2 + 3],
    "noise": lambda data: random.Random(0).randbytes(len(data)),
    "zeros": lambda data: bytes(len(data)),
    "nested": lambda data: b'{"x":' + b"[" * 100_000,
}
USERS = {
    "library.db": [["import", "export.json"], ["delete", "cafe"], ["search", "till"], ["distil"], ["show", "cafe"]],
    "memory.json": [["memory"], ["memory", "add", "shop", "Refunds take a week"], ["memory", "profile"]],
    "keys.json": [["keys", "rotate"], ["verify", SIGNED], ["pack", "export.json", "-o", "old.toffee"]],
    "settings.toml": [["pack", "export.json"]],
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("name", USERS)
def test_a_damaged_file_is_named_and_left_alone(toffee, place, name, damage):
    toffee("list")  # upgrades the released library, which is no part of this
    path = place / "data" / name
    path.write_bytes(DAMAGE[damage](path.read_bytes()))
    before = files(place)
    results = {" ".join(command): toffee(*command) for command in USERS[name]}
    assert_refused({command: (result.exit_code, result.stderr) for command, result in results.items()}, name)
    assert files(place) == before


@pytest.mark.parametrize("damage", ["cut off", "noise", "zeros"])
def test_damage_to_everything_else_does_not_stop_a_file_from_packing(toffee, place, damage):
    for path, data in files(place / "data").items():
        if path.name not in ("settings.toml", "library.db"):
            path.write_bytes(DAMAGE[damage](data))
    assert [toffee(*command).exit_code for command in (["pack", "export.json"], ["recall"])] == [0, 0]


def test_a_library_from_a_newer_version(toffee, place):
    with closing(sqlite3.connect(place / "data" / "library.db")) as connection:
        connection.execute("PRAGMA user_version = 999")
    before = files(place)
    results = {" ".join(command): toffee(*command) for command in USERS["library.db"] + LIBRARY_READERS}
    assert_refused({command: (result.exit_code, result.stderr) for command, result in results.items()}, "newer Toffee")
    assert files(place) == before


def test_eight_processes_that_each_write_everything(toffee):
    def commands(number):
        write_export(export := Path(f"{number}.json"), 2, prefix=f"own{number}")
        return [
            ["import", export.name],
            ["distil"],
            ["keys", "rotate"],
            ["memory", "add", f"project{number}", "Refunds take a week"],
            ["pack", f"own{number}-0", "-o", f"{number}.toffee", "--for", "gemini"],
            ["rate", SIGNED, "yes"],
            ["run", "--", "seq", "2000"],
        ]

    note = "from toffee_app import Knowledge; import os; Knowledge.of_project().complete(str(os.getpid()))"
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda number: failures(run_all(commands(number), note)), range(8))) == [{}] * 8
    with Library() as library:
        assert len(library.entries()) == 4 + 16
    assert (len(list_keys()), len(projects.all_projects()), len(Knowledge.of_project().notes)) == (9, 10, 8)
    assert len(toffee("recall").stdout.splitlines()) == 9
    assert [load(f"{number}.toffee").sources[0].id for number in range(8)] == [f"own{n}-0" for n in range(8)]


# Sends a signal just before a finished temporary file would take the place of the old one.
SIGNAL_BEFORE_RENAME = """
import os, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
os.replace = lambda *paths: signal.raise_signal({})
"""


def test_ctrl_c_while_writing(toffee, place):
    toffee("list")  # upgrades the released library, which is no part of this
    before = files(place)
    results = run_all(WRITERS[2:], SIGNAL_BEFORE_RENAME.format(signal.SIGINT))
    assert {(code, said.splitlines()[-1]) for code, said in results.values()} == {(1, "Aborted!")}
    assert files(place) == before


def test_a_killed_writer_leaves_no_copy_of_what_is_later_forgotten(toffee, place):
    killed = start("memory", "add", "shop", "Refunds take a week", prelude=SIGNAL_BEFORE_RENAME.format(9))
    killed.communicate()
    assert (killed.returncode, len(projects.get("shop").active)) == (-signal.SIGKILL, 2)
    assert toffee("memory", "forget", "shop", "--all").exit_code == 0
    assert not any(b"stored in cents" in data for data in files(place).values())


PRINTERS = [["--help"], ["pack", "cafe"], ["read", "cafe", "--json"], ["show", "cafe", "--json"], READERS[-1]]


@pytest.mark.parametrize("command", PRINTERS, ids=lambda command: command[0])
def test_a_closed_pipe_ends_quietly(command):
    with start(*command) as process:
        process.stdout.close()
        assert process.stderr.read() == ""


@pytest.mark.parametrize("command", PRINTERS, ids=lambda command: command[0])
def test_output_to_a_full_disk(command):
    with Path("/dev/full").open("w") as full:
        process = start(*command, stdout=full)
    assert (process.communicate()[1], process.returncode) == ("Error: No space left on device\n", 1)


@pytest.mark.parametrize(
    ("line", "code", "said"), [("read - <&-", 1, "is empty"), ("read cafe --json >&-", 0, "")], ids=["stdin", "stdout"]
)
def test_a_closed_standard_stream(line, code, said):
    done = subprocess.run(["sh", "-c", f'"$0" -m toffee_app {line}', sys.executable], capture_output=True, text=True)
    assert (done.returncode, said in done.stderr, done.stderr.count("\n")) == (code, True, code)


def digits_packed(megabytes):
    packer = zstandard.ZstdCompressor().compressobj()
    return b"".join(packer.compress(b"0" * 1_000_000) for _ in range(megabytes)) + packer.flush()


@pytest.mark.parametrize(
    ("command", "make", "cause"),
    [
        ("read", lambda: digits_packed(1000), "times its size"),
        ("import", lambda: b"[" * 5_000_000, "nested too deeply"),
        ("read", lambda: b"<html>" + b"<div>" * 2_000_000, "HTML tags"),
        ("verify", lambda: b"[" + b"[]," * 5_000_000, "1,000,000 values"),
        ("verify", lambda: b" " * 40_000_000, "32 MB"),
    ],
    ids=["expansion", "nesting", "tags", "values", "size"],
)
def test_the_real_limits_refuse_under_a_memory_cap(place, command, make, cause):
    (place / "hostile").write_bytes(make())
    cap = "import resource; resource.setrlimit(resource.RLIMIT_DATA, (400_000_000, 400_000_000))"
    assert_refused(run_all([[command, "hostile"]], cap), cause)
