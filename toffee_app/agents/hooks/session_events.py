"""The hooks at a session's start, compaction and end: memory goes in, and the session goes to the library."""

import hashlib
import itertools
import re
import subprocess
import sys
import time
from pathlib import Path

from toffee_app.system.locations import data_dir

_IMPORT_INTERVAL_SECONDS = 300
_MARK_SECONDS = 30 * 24 * 3600
_PROMPT_TOKENS = re.compile(rb'"tokens": ?\{\s*+"input": ?(\d{1,10})')
_SHRUNK = 0.7


def on_session_event(event: str, payload: dict[str, object]) -> dict[str, object] | None:
    directory = Path(str(payload.get("cwd") or "."))
    log = Path(str(payload["transcript_path"])) if payload.get("transcript_path") else None
    if event == "sessionstart":
        # Gemini CLI would put the text before the first prompt, and discard both on resuming.
        if log and log.name.startswith("session-"):
            return None
        # A resumed session still holds what it was given.
        return None if payload.get("source") == "resume" else _context("SessionStart", directory, log)
    if log is None:
        return None
    if event == "beforeagent":
        is_due = _is_first_prompt(log) | _was_compressed(log)  # both keep count
        return _context("BeforeAgent", directory, log, str(payload.get("prompt") or "")) if is_due else None
    if event == "precompress" and payload.get("trigger") == "manual":
        _mark(log, "compressed").touch()
    elif event == "precompress" and not _import_is_due(log):
        return None
    if log.is_file():
        _import_in_background(log, directory)
    return None


def _context(event: str, directory: Path, log: Path | None, prompt: str = "") -> dict[str, object] | None:
    from toffee_app.agents.hooks.context import for_gemini, session_context

    text = session_context(directory, log, prompt)
    text = for_gemini(text) if event == "BeforeAgent" else text
    return {"hookEventName": event, "additionalContext": text} if text else None


def _import_in_background(log: Path, directory: Path) -> None:
    """The agent waits a second or so at most, and then ends the hook and the processes that belong to it."""
    command = [sys.executable, "-E", "-P", "-m", "toffee_app.agents.hooks.session_import"]
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    subprocess.Popen(
        [*command, str(log.absolute()), str(directory.absolute())],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=flags,
    )


def _import_is_due(log: Path) -> bool:
    """Gemini CLI announces compression before every request, whether or not any follows."""
    mark = _mark(log, "imported")
    if mark.exists() and time.time() - mark.stat().st_mtime < _IMPORT_INTERVAL_SECONDS:
        return False
    mark.touch()
    return True


def _is_first_prompt(log: Path) -> bool:
    mark = _mark(log, "started")
    is_first = not mark.exists()
    mark.touch()
    return is_first


def _was_compressed(log: Path) -> bool:
    """Gemini CLI has no event after compression, but its log shows the requests suddenly getting smaller."""
    sizes = [size for size in map(int, _PROMPT_TOKENS.findall(log.read_bytes() if log.is_file() else b"")) if size]
    drops = sum(after < _SHRUNK * before for before, after in itertools.pairwise(sizes))
    announced, answered = _mark(log, "compressed"), _mark(log, "drops")
    if announced.exists():
        announced.unlink()
        drops += 1  # which the next request will show
    elif drops <= (int(answered.read_text() or 0) if answered.exists() else 0):
        return False
    answered.write_text(str(drops))
    return True


def _mark(log: Path, name: str) -> Path:
    """A small file that remembers something about one session."""
    data_dir().mkdir(mode=0o700, parents=True, exist_ok=True)
    folder = data_dir() / "sessions"
    folder.mkdir(exist_ok=True)
    for old in folder.iterdir():
        if time.time() - old.stat().st_mtime > _MARK_SECONDS:
            old.unlink(missing_ok=True)
    return folder / f"{hashlib.sha256(bytes(log)).hexdigest()[:16]}.{name}"
