"""The clipboard of the desktop or, over SSH, of the terminal that the person sits at."""

import base64
import os
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

from toffee_app.errors import ToffeeError
from toffee_app.system import host

TERMINAL = Path("CONOUT$" if host.WINDOWS else "/dev/tty")
# Terminals cut or drop longer OSC 52 sequences without saying so.
MAX_TERMINAL_BYTES = 74_000
SCREEN_PIECE = 700  # GNU screen passes on at most 768 bytes at a time
TOOL_SECONDS = 5

# (the variable that shows there is such a display, the command that copies to it)
DISPLAY_TOOLS = (
    ("WAYLAND_DISPLAY", ("wl-copy",)),
    ("DISPLAY", ("xclip", "-selection", "clipboard")),
    ("DISPLAY", ("xsel", "--clipboard", "--input")),
)


def copy(text: str) -> str:
    """Copies the text and says what happened. ToffeeError if there is no way to."""
    data = text.encode(errors="replace")
    # Over SSH a desktop clipboard would be the wrong machine's.
    if not _over_ssh() and _copy_on_desktop(text, data):
        return "Copied to the clipboard."
    if len(data) > MAX_TERMINAL_BYTES:
        raise ToffeeError(
            f"cannot copy: a terminal's clipboard takes {MAX_TERMINAL_BYTES:,} bytes and this is {len(data):,}; "
            "lower the budget, or save the text to a file"
        )
    # Unlike the escape sequence, this works with tmux's default settings.
    through_tmux = os.environ.get("TMUX") and _run(("tmux", "load-buffer", "-w", "-"), data)
    if through_tmux or _send_to_terminal(data):
        return "Sent to your terminal's clipboard."  # not "copied": a terminal does not say whether it took it
    raise ToffeeError(
        "cannot copy: there is no clipboard or terminal here; save the text to a file "
        "(a Linux desktop needs wl-clipboard, xclip or xsel)"
    )


def paste() -> str:
    import pyperclip

    instead = "save the chat to a file and open that"
    if _over_ssh() and not os.environ.get("DISPLAY"):
        raise ToffeeError(f"cannot read your clipboard over SSH; {instead}")
    try:
        text: str = pyperclip.paste()
    except Exception:  # under WSL, pyperclip raises a bare Exception for anything that PowerShell says
        needs = "" if host.WINDOWS or host.MACOS or _in_wsl() else " (Linux needs wl-clipboard, xclip or xsel)"
        raise ToffeeError(f"cannot read a clipboard here{needs}; {instead}") from None
    if not text.strip():
        raise ToffeeError("the clipboard holds no text; copy the chat first")
    return text


def _over_ssh() -> bool:
    return any(os.environ.get(name) for name in ("SSH_CONNECTION", "SSH_TTY"))


def _in_wsl() -> bool:
    return bool(os.environ.get("WSL_DISTRO_NAME"))


def _copy_on_desktop(text: str, data: bytes) -> bool:
    if host.WINDOWS:
        import pyperclip

        with suppress(pyperclip.PyperclipException, OSError):
            pyperclip.copy(text)
            return True
        return False
    # pyperclip ignores these tools' failures, and lets them hold our output open while they serve the text.
    if host.MACOS:
        return _run(("pbcopy",), data)
    if _in_wsl() and _run(("clip.exe",), text.encode("utf-16le", errors="replace")):
        return True
    return any(os.environ.get(display) and _run(command, data) for display, command in DISPLAY_TOOLS)


def _run(command: tuple[str, ...], data: bytes) -> bool:
    if not shutil.which(command[0]):
        return False
    try:
        subprocess.run(
            command,
            input=data,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            timeout=TOOL_SECONDS,
            start_new_session=True,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return False
    return True


def _send_to_terminal(data: bytes) -> bool:
    terminal_type = os.environ.get("TERM", "")
    if terminal_type in ("dumb", "linux"):
        return False
    sequence = b"\x1b]52;c;" + base64.b64encode(data) + b"\x07"
    if os.environ.get("STY"):
        pieces = (sequence[start : start + SCREEN_PIECE] for start in range(0, len(sequence), SCREEN_PIECE))
        sequence = b"".join(b"\x1bP" + piece + b"\x1b\\" for piece in pieces)
    try:
        TERMINAL.write_bytes(sequence)
    except OSError:
        return False
    return True
