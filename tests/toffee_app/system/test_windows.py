"""Windows, imitated: what its shells, its files and its pipes do differently."""

import errno
import io
import os
import re
import sys
from pathlib import Path
from types import SimpleNamespace

import click
import pytest
from hypothesis import given
from hypothesis import strategies as st

from toffee_app import entry
from toffee_app.agents.output import process
from toffee_app.agents.output.windows_command import windows_command
from toffee_app.cli.failures import explained
from toffee_app.cli.main import cli
from toffee_app.cli.windows_paths import expanded
from toffee_app.system import files, host


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(host, "WINDOWS", True)
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for name in ("a.txt", "b.txt", "[a].txt"):
        (tmp_path / name).write_text(f"User: What is in {name}?\nAssistant: Nothing much.\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DB_HOST", "walnut")
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, "home")


@pytest.fixture
def typed(windows, monkeypatch):
    """Starts Toffee as its executable does, and gives the exit code."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["toffee", *arguments])
        with pytest.raises(SystemExit) as ended:
            entry.main()
        return ended.value.code

    return run


def test_text_arrives_as_typed_and_paths_are_expanded(typed, folder, capsys):
    typed("memory", "add", "shop", "Read the host from $DB_HOST")
    typed("memory", "show", "shop")
    assert "$DB_HOST" in capsys.readouterr().out
    assert typed("run", "--", sys.executable, "-c", "import sys; print(sys.argv[1:])", "*.txt", "~") == 0
    assert capsys.readouterr().out.strip() == "['*.txt', '~']"
    assert typed("import", "?.txt") == 0
    assert "2 new" in "".join(capsys.readouterr())


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("pack ?.txt --conversation ?.txt -o ~/out.toffee", "pack a.txt b.txt --conversation ?.txt -o home/out.toffee"),
        ("pack [a].txt - none*.txt -o ?.txt", "pack [a].txt - none*.txt -o ?.txt"),
        ("memory export ~ ~/$DB_HOST", "memory export ~ home/walnut"),
        ("search *.txt $DB_HOST", "search *.txt $DB_HOST"),
        ("squeeze a.*", "squeeze a.txt"),
        ("~/export.zip", "home/export.zip"),
        ("pack --no-such-option", "pack --no-such-option"),
        ("memory --help", "memory --help"),
        ("", ""),
    ],
)
def test_only_paths_are_expanded(folder, line, meant):
    assert expanded(cli, line.split()) == meant.split()


@pytest.mark.parametrize(("refusals", "kept"), [(3, b"new"), (99, b"old")])
def test_a_file_that_a_reader_holds_is_waited_for_but_not_for_ever(windows, tmp_path, monkeypatch, refusals, kept):
    path, replace, waits = tmp_path / "memory.json", Path.replace, []
    path.write_bytes(b"old")

    def held(source, target):
        if len(waits) < refusals:
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", held)
    monkeypatch.setattr(files, "time", SimpleNamespace(sleep=waits.append))
    if kept == b"new":
        files.write_atomically(path, b"new")
    else:
        with pytest.raises(PermissionError):
            files.write_atomically(path, b"new")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [kept]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_output_that_powershell_saved_as_utf16_reads_as_the_same_in_utf8(toffee, encoding):
    text = "".join(f"tests/test_{n}.py::test_a PASSED\r\n" for n in range(3000)) + "FAILED test_café - 商店 🍬\r\n"
    saved = f"\ufeff{text}".encode(encoding)
    squeezed, plain = (toffee("squeeze", stdin=data).stdout.splitlines() for data in (saved, text.encode()))
    assert "FAILED test_café - 商店 🍬" in squeezed
    assert len(squeezed) == len(plain)
    printer = f"import sys; sys.stdout.buffer.write('\\ufeffcaf\\xe9'.encode({encoding!r}))"
    assert toffee("run", "--", sys.executable, "-c", printer).stdout == "café"


def test_the_completion_script_has_no_carriage_return(typed, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(printed := io.BytesIO(), newline="\r\n"))
    typed("completion", "zsh")
    assert b"compdef" in printed.getvalue()
    assert b"\r" not in printed.getvalue()


def test_a_closed_pipe_ends_quietly(typed, monkeypatch):
    class Closed(io.BytesIO):
        def write(self, data):
            if data:
                raise OSError(errno.EINVAL, "Invalid argument")
            return super().write(data)

    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(Closed()))
    monkeypatch.setattr(sys, "stderr", said := io.StringIO())
    assert (typed("completion", "zsh"), said.getvalue()) == (1, "")


def test_another_invalid_argument_is_still_reported(windows):
    with pytest.raises(click.ClickException, match="Invalid argument"), explained():
        raise OSError(errno.EINVAL, "Invalid argument")


def through_cmd(command):
    """The arguments that a program gets from a batch file: cmd.exe reads the line first, then the C runtime."""
    line = command.partition(" /c ")[2][1:-1]
    assert not set("&|<>^()") & set("".join(line.split('"')[::2])), "cmd.exe acts on these outside quotes"
    words, quoted, at = [""], False, 0
    while at < len(line):
        if slashes := re.match(r'\\+(?=")', line[at:]):
            assert slashes.end() % 2 == 0
            words[-1] += "\\" * (slashes.end() // 2)
            at += slashes.end() - 1
        elif quoted and line.startswith('""', at):
            words[-1] += '"'
            at += 1
        elif line[at] == '"':
            quoted = not quoted
        elif line[at] in " \t" and not quoted:
            words.append("")
        else:
            words[-1] += line[at]
        at += 1
    return words


@given(st.lists(st.text('a \t"\\&|<>^()!=;é', max_size=8), max_size=4))
def test_a_batch_file_gets_its_arguments_unchanged(arguments):
    command = [r"C:\Program Files (x86)\npm.CMD", *arguments]
    assert through_cmd(windows_command(command)) == command


def test_only_a_batch_file_goes_through_cmd(windows, monkeypatch, toffee):
    started = []

    def start(command, **options):
        started.append(command)
        raise FileNotFoundError

    monkeypatch.setattr("shutil.which", {"npm": "npm.cmd", "git": "git.exe"}.get)
    monkeypatch.setattr(process.subprocess, "Popen", start)
    toffee("run", "--", "git", "a|b", "%PATH%")
    toffee("run", "--", "npm", "a|b", "80%")
    assert (started[0], through_cmd(started[1])) == (["git.exe", "a|b", "%PATH%"], ["npm.cmd", "a|b", "80%"])
    for unquotable in ("%PATH%", "two\nlines"):
        refused = toffee("run", "--", "npm", unquotable)
        assert (refused.exit_code, "batch file" in refused.stderr, len(started)) == (126, True, 2)
