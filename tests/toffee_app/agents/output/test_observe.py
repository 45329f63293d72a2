import errno
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time

import pytest

from toffee_app.agents.output import observations
from toffee_app.agents.output.capture import MAX_BYTES, Capture
from toffee_app.agents.output.observations import ObservationStore
from toffee_app.agents.output.observe import observe

SECRET = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
BUILD = "".join(f"Compiling part{n}\n" for n in range(300)) + "src/cart.c:7:3: error: expected ';'\n"
posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals or modes")


def recall_id(output):
    return re.search(r"toffee recall (\w+)\]\n?$", output)[1]


def run_python(toffee, code):
    return toffee("run", "--", sys.executable, "-c", code)


def test_run_keeps_the_failure_and_exit_code_and_recall_has_the_rest(toffee):
    result = run_python(toffee, f"import sys; sys.stderr.write({BUILD!r}); sys.exit(3)")
    assert result.exit_code == 3
    assert result.stdout.startswith("src/cart.c:7:3: error: expected ';'\n[exit 3; all 301 lines")
    id = recall_id(result.stdout)
    assert toffee("recall", id).stdout == BUILD
    assert toffee("recall", id, "--lines", "2-3").stdout == "Compiling part1\nCompiling part2\n"
    assert toffee("recall", id, "--search", "ERROR cart").stdout.startswith("301: src/cart.c")


def test_short_output_passes_byte_for_byte(toffee):
    data = b"\x1b[1mcaf\xe9\x00\r\nno newline"
    assert run_python(toffee, f"import sys; sys.stdout.buffer.write({data!r})").stdout_bytes == data
    assert toffee("squeeze", stdin=data).stdout_bytes == data


def test_options_after_the_command_are_the_commands_own(toffee):
    assert toffee("run", sys.executable, "-h").stdout.startswith("usage: ")


@posix_only
def test_a_command_that_cannot_start_exits_as_in_a_shell(toffee, tmp_path):
    missing = toffee("run", "--", "no-such-command-here")
    assert (missing.exit_code, missing.stderr) == (127, "toffee: no-such-command-here: command not found\n")
    assert toffee("run", "--", tmp_path).exit_code == 126


def test_binary_data_is_left_out_and_the_message_after_it_is_not(toffee):
    code = "import random, sys; sys.stdout.buffer.write(random.Random(1).randbytes(50000) + b'\\nfatal: disk full\\n')"
    output = run_python(toffee, code).stdout
    assert "fatal: disk full" in output
    assert len(output) < 1000


@posix_only
@pytest.mark.parametrize(("name", "whole_group"), [("SIGINT", True), ("SIGINT", False), ("SIGTERM", False)])
def test_a_signal_stops_the_command_and_its_output_is_still_printed(tmp_path, name, whole_group):
    number, ready = getattr(signal, name), tmp_path / "ready"
    command = ["sh", "-c", 'echo so far; touch "$0"; exec sleep 30', ready]
    with subprocess.Popen(
        [sys.executable, "-m", "toffee_app", "run", "--", *command],
        stdout=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while not ready.exists() and process.poll() is None:
            time.sleep(0.02)
        (os.killpg if whole_group else os.kill)(process.pid, number)
        assert process.communicate(timeout=20)[0] == b"so far\n"
    assert process.returncode == 128 + number


def test_a_store_that_cannot_be_written_hides_nothing(toffee, toffee_home):
    toffee_home.write_text("a file, not a folder")
    result = toffee("squeeze", stdin=BUILD)
    assert (result.exit_code, result.stdout) == (0, BUILD)
    assert "not shortened" in result.stderr


def test_huge_output_keeps_both_ends_and_the_failures_between():
    capture = Capture()
    for piece in (
        b"first\n",
        *[b"filler line\n" * 50_000] * 8,
        b"ERROR in the middle\n",
        *[b"x" * 600_000] * 8,
        b"end",
    ):
        capture.add(piece)
    data = capture.data()
    assert len(data) <= MAX_BYTES
    assert data.startswith(b"first\n")
    assert data.endswith(b"end")
    assert b"are not stored, but for signs of trouble\nERROR in the middle\n" in data


def test_secrets_reach_neither_the_store_nor_the_summary(tmp_path):
    output = f"{BUILD}error: bad token {SECRET[:4]}\x1b[31m{SECRET[4:]}\x1b[0m\n"
    summary = observe(output, ObservationStore(tmp_path / "store"), command=f"deploy --with {SECRET}")
    (file,) = (tmp_path / "store").glob("*.txt")
    assert "error: bad token [REDACTED:" in summary
    assert SECRET[4:] not in summary + file.read_text()
    assert os.name == "nt" or (file.stat().st_mode | file.parent.stat().st_mode) & 0o077 == 0


def test_old_and_surplus_observations_are_pruned(tmp_path, monkeypatch):
    monkeypatch.setattr(observations, "MAX_COUNT", 4)
    store = ObservationStore(tmp_path)
    (tmp_path / "notes.txt").write_text("not ours")
    for age in (15 * 86400, 30, 20):
        os.utime(tmp_path / f"{store.add(f'age {age}').id}.txt", (time.time() - age,) * 2)
    os.utime(tmp_path / "last-pruned", (0, 0))
    store.add("new")
    assert [entry.text for entry in store.search()] == ["new", "age 20", "age 30"]
    store.add("new")
    store.add("new")
    store.prune()
    assert [entry.text for entry in store.search()] == ["new", "new", "new", "age 20"]
    monkeypatch.setattr(observations, "MAX_TOTAL_BYTES", 200_100)
    store.add("x" * 200_000)
    assert store.clear() == 1
    assert (tmp_path / "notes.txt").exists()


def test_search_needs_every_word_and_can_keep_to_a_directory(tmp_path):
    store = ObservationStore(tmp_path)
    shop = store.add("Timeout in checkout", command="pytest", directory=str(tmp_path / "shop/src"))
    store.add("Timeout in login", directory=str(tmp_path / "shopping"))
    assert [entry.id for entry in store.search("PYTEST timeout")] == [shop.id]
    assert [entry.id for entry in store.search("timeout", directory=str(tmp_path / "shop"))] == [shop.id]


def test_recall_lists_searches_and_clears(toffee):
    id = recall_id(toffee("squeeze", stdin=BUILD).stdout)
    assert toffee("recall").stdout.startswith(id)
    hit = json.loads(toffee("recall", "--search", "cart.c", "--json").stdout)
    assert (hit["id"], hit["matches"][0]["line"]) == (id, 301)
    toffee("recall", "--clear")
    assert toffee("recall", id).exit_code == 1


@pytest.mark.parametrize(
    ("arguments", "code"), [(["../../x"], 1), (["--lines", "3"], 2), (["ab", "--lines", "9-2"], 2)]
)
def test_recall_refuses_bad_requests(toffee, arguments, code):
    assert toffee("recall", *arguments).exit_code == code


def test_the_hook_path_imports_nothing_costly(tmp_path):
    code = f"""
import sys
before = set(sys.modules)
from toffee_app.agents.output.observe import ObservationStore, observe
assert observe({BUILD!r}, ObservationStore({str(tmp_path)!r}), exit_code=1)
print(*set(sys.modules) - before)"""
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"typing", "dataclasses", "pathlib", "click", "msgspec", "hashlib", "subprocess"} & set(loaded)


def test_output_that_powershell_saved_is_not_taken_for_binary(toffee):
    id = recall_id(toffee("squeeze", stdin=BUILD.encode("utf-16")).stdout)
    assert toffee("recall", id).stdout.endswith(BUILD)


@pytest.fixture
def sandbox(toffee_home, tmp_path, monkeypatch):
    """The data folder is read-only, and this temp folder is not."""
    make = os.makedirs

    def refusing(path, **options):
        if str(path).startswith(str(toffee_home)):
            raise OSError(errno.EROFS, "Read-only file system")
        make(path, **options)

    monkeypatch.setattr(os, "makedirs", refusing)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path


def test_in_a_sandbox_output_is_stored_in_the_temp_folder(toffee, sandbox):
    id = recall_id(toffee("squeeze", stdin=BUILD).stdout)
    assert toffee("recall", id).stdout == BUILD and id in toffee("recall").stdout
    assert "1 observation" in toffee("recall", "--clear").stderr and not list(sandbox.rglob("*.txt"))


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX permissions")
def test_a_temp_folder_that_others_can_write_is_not_used(toffee, sandbox):
    id = recall_id(toffee("squeeze", stdin=BUILD).stdout)
    next(sandbox.glob("toffee-*")).chmod(0o777)
    assert toffee("recall", id).exit_code == 1 and toffee("squeeze", stdin=BUILD).stdout == BUILD
