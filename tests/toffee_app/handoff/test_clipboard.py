import base64
import os
import sys

import pyperclip
import pytest

from toffee_app.errors import ToffeeError
from toffee_app.handoff import clipboard
from toffee_app.system import host

TEXT = "Café 商店 🍬\n" * 100
OSC_52 = b"\x1b]52;c;" + base64.b64encode(TEXT.encode()) + b"\x07"
linux = pytest.mark.skipif(sys.platform != "linux", reason="stands in for Linux's clipboard tools")


@pytest.fixture(autouse=True)
def terminal(monkeypatch, tmp_path):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "WSL_DISTRO_NAME", "SSH_CONNECTION", "SSH_TTY", "TMUX", "STY", "TERM"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(clipboard, "TERMINAL", tmp_path / "tty")
    return tmp_path / "tty"


@pytest.fixture
def tool(monkeypatch, tmp_path):
    """Puts a program of that name first on PATH; it saves its input to the file returned."""
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)

    def install(name, status=0):
        (tmp_path / name).write_text(f'#!/bin/sh\ncat > "$0.input"\nexit {status}\n')
        (tmp_path / name).chmod(0o755)
        return tmp_path / f"{name}.input"

    return install


@linux
def test_a_tool_that_fails_gives_way_to_the_next(tool, monkeypatch, terminal):
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-test")
    monkeypatch.setenv("DISPLAY", ":test")
    tool("wl-copy", status=1)
    received = tool("xclip")
    assert clipboard.copy(TEXT) == "Copied to the clipboard."
    assert received.read_bytes() == TEXT.encode()
    assert not terminal.exists()


@linux
def test_over_ssh_the_text_goes_to_the_terminal_and_is_not_called_copied(tool, monkeypatch, terminal):
    monkeypatch.setenv("DISPLAY", ":test")
    monkeypatch.setenv("SSH_TTY", "pts")
    received = tool("xclip")
    assert clipboard.copy(TEXT).startswith("Sent to your terminal")
    assert terminal.read_bytes() == OSC_52
    assert not received.exists()


@linux
def test_inside_tmux_the_text_goes_through_its_buffer(tool, monkeypatch):
    monkeypatch.setenv("TMUX", "test")
    received = tool("tmux")
    assert clipboard.copy(TEXT).startswith("Sent to your terminal")
    assert received.read_bytes() == TEXT.encode()


def test_inside_screen_the_sequence_goes_in_pieces(monkeypatch, terminal):
    monkeypatch.setenv("SSH_TTY", "pts")
    monkeypatch.setenv("STY", "test")
    clipboard.copy(TEXT)
    pieces = terminal.read_bytes().split(b"\x1b\\")
    assert max(map(len, pieces)) < 768
    assert b"".join(piece.removeprefix(b"\x1bP") for piece in pieces) == OSC_52


def test_text_that_a_terminal_would_cut_is_refused(monkeypatch, terminal):
    monkeypatch.setenv("SSH_TTY", "pts")
    with pytest.raises(ToffeeError, match="lower the budget"):
        clipboard.copy("x" * (clipboard.MAX_TERMINAL_BYTES + 1))
    assert not terminal.exists()


def test_with_no_clipboard_and_no_terminal_it_says_so(monkeypatch, terminal):
    monkeypatch.setenv("SSH_TTY", "pts")
    terminal.mkdir()
    with pytest.raises(ToffeeError, match="no clipboard or terminal"):
        clipboard.copy(TEXT)


def test_paste_gives_the_text_or_the_cause(monkeypatch):
    monkeypatch.setattr(pyperclip, "paste", lambda: TEXT)
    assert clipboard.paste() == TEXT
    monkeypatch.setattr(pyperclip, "paste", lambda: " ")
    with pytest.raises(ToffeeError, match="no text"):
        clipboard.paste()
    monkeypatch.setattr(pyperclip, "paste", pyperclip.init_no_clipboard()[1])
    with pytest.raises(ToffeeError, match="save the chat to a file"):
        clipboard.paste()


@linux
@pytest.mark.parametrize(("name", "encoding"), [("pbcopy", "utf-8"), ("clip.exe", "utf-16le")])
def test_on_macos_and_wsl_only_a_copy_that_worked_is_called_copied(tool, monkeypatch, name, encoding):
    if name == "pbcopy":
        monkeypatch.setattr(host, "MACOS", True)
    else:
        monkeypatch.setenv("WSL_DISTRO_NAME", "Ubuntu")
    received = tool(name)
    assert clipboard.copy(TEXT) == "Copied to the clipboard."
    assert received.read_bytes() == TEXT.encode(encoding)
    tool(name, status=1)
    assert clipboard.copy(TEXT).startswith("Sent to your terminal")


@linux
def test_under_wsl_a_complaint_from_powershell_is_no_traceback(tool, monkeypatch, tmp_path):
    tool("powershell.exe")
    (tmp_path / "powershell.exe").write_text("#!/bin/sh\necho 'Value cannot be null.' >&2\n")
    monkeypatch.setattr(pyperclip, "paste", pyperclip.init_wsl_clipboard()[1])
    with pytest.raises(ToffeeError, match="cannot read a clipboard"):
        clipboard.paste()
