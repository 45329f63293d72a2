"""Finding a directory's latest session in the coding agents' own folders."""

import hashlib
import io
import json
import logging
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from parsers.agents.codex import is_subagent
from parsers.errors import ParseError
from parsers.model import Conversation
from parsers.reader import read_source
from parsers.values import Record, string, table
from toffee_app.errors import ToffeeError
from toffee_app.system.agent_folders import claude_folder, codex_folder, gemini_folder, up_to_git_root

_CLAUDE_NAME_CHARS = 200  # a longer folder name is cut here and given a hash
_OPENING_LINES = 200
_MAX_PAGES = 50
_MOST_OPEN_SESSIONS = 10
_TAIL_BYTES = 500_000
_PLAIN_WORDS = re.compile(r"[\w ,.-]{12,200}")  # which no log escapes

_log = logging.getLogger("toffee")


def latest_session(directory: str | os.PathLike[str] = ".", agent: str | None = None) -> Conversation:
    """The newest session with a typed prompt in `directory` or, failing that, above it in its git work tree.

    `agent`, one of AGENTS, leaves out the others.
    """
    if agent is not None and agent not in AGENTS:
        raise ToffeeError(f"The agent is one of {', '.join(AGENTS)}.")
    start = Path(directory).resolve()
    for path, folder in _logs(start, [agent] if agent else AGENTS):
        warnings: list[str] = []
        try:
            conversations = read_session(path, folder, warnings.append)
        except (ParseError, OSError) as error:
            if _size(path):
                _log.warning(f"A newer session was passed over: {error}")
            continue
        if conversations:
            for warning in warnings if len(conversations) == 1 else ():
                _log.warning(warning)
            return conversations[-1]
    searched = agent or "Claude Code, Codex CLI, Gemini CLI or aider"
    raise ToffeeError(f"There is no session of {searched} for {start}. Run this where the agent ran, or name its log.")


def session_with_id(directory: Path, id: str) -> Conversation | None:
    """Among those that `latest_session` chooses from. Each agent but aider puts a part of the id in a log's name."""
    logs = (each for each in _logs(directory.resolve(), AGENTS) if id[:8] in each[0].name or each[0].suffix == ".md")
    return next((session for log in logs for session in _readable(*log) if session.id == id), None)


def calling_session(directory: Path, argument: str) -> Conversation:
    """The session that has just passed this text to a tool, of several that may be open. Else the newest."""
    words = max(_PLAIN_WORDS.findall(argument), key=len, default="").encode()
    for path, folder in islice(_logs(directory.resolve(), AGENTS), _MOST_OPEN_SESSIONS):
        with suppress(OSError), path.open("rb") as file:
            file.seek(max(0, _size(path) - _TAIL_BYTES))
            if words and words in file.read() and (sessions := _readable(path, folder)):
                return sessions[-1]
    return latest_session(directory)


def _logs(directory: Path, agents: Sequence[str]) -> Iterator[tuple[Path, Path]]:
    """Each log with its working directory: the nearest directory first, and in it the newest log."""
    for folder in up_to_git_root(directory):
        logs = (path for name in agents for path in _FINDERS[name](folder))
        yield from ((path, folder) for path in sorted(logs, key=_modified, reverse=True))


def _readable(path: Path, directory: Path) -> list[Conversation]:
    with suppress(ParseError, OSError):
        return read_session(path, directory, lambda warning: None)
    return []


def read_session(path: Path, directory: Path, warn: Callable[[str], None]) -> list[Conversation]:
    """The conversations in one log, with `directory` for those whose log names none."""
    source = io.BytesIO(_codex_pages(path)) if _codex_header(path).get("history_base") else path
    conversations = list(read_source(source, warn))
    for conversation in conversations:
        conversation.directory = conversation.directory or str(directory)
    return conversations


def _claude_logs(directory: Path) -> Iterator[Path]:
    # JavaScript counts a character outside the basic plane as two.
    name = re.sub(r"[^A-Za-z0-9]", lambda found: "-" * (1 + (found[0] > "\uffff")), str(directory))
    pattern = name if len(name) <= _CLAUDE_NAME_CHARS else f"{name[:_CLAUDE_NAME_CHARS]}*"
    for path in claude_folder().glob(f"projects/{pattern}/*.jsonl"):
        # /a/b-c and /a/b/c share a folder.
        cwd = next((record["cwd"] for record in _opening_records(path) if "cwd" in record), None)
        if not path.name.startswith("agent-") and _is_same(cwd, directory):
            yield path


def _codex_logs(directory: Path) -> Iterator[Path]:
    for path in _rollouts():
        header = _codex_header(path)
        if _is_same(header.get("cwd") or _cwd_in_context(path), directory) and not is_subagent(header):
            yield path


def _gemini_logs(directory: Path) -> Iterator[Path]:
    root = gemini_folder()
    names = {hashlib.sha256(os.fsencode(directory)).hexdigest()}
    with suppress(OSError, ValueError):
        projects = table(table(json.loads((root / "projects.json").read_bytes())).get("projects"))
        names |= {string(name) for path, name in projects.items() if _is_same(path, directory)}
    for marker in root.glob("tmp/*/.project_root"):
        with suppress(OSError, ValueError):
            if _is_same(marker.read_text(encoding="utf-8").strip(), directory):
                names.add(marker.parent.name)
    for name in names:
        yield from (root / "tmp" / name / "chats").glob("session-*.json*")


def _aider_logs(directory: Path) -> Iterator[Path]:
    path = directory / (os.environ.get("AIDER_CHAT_HISTORY_FILE") or ".aider.chat.history.md")
    if path.is_file():
        yield path


_FINDERS = {"claude-code": _claude_logs, "codex": _codex_logs, "gemini": _gemini_logs, "aider": _aider_logs}
AGENTS = tuple(_FINDERS)


def _rollouts() -> Iterator[Path]:
    for folder in ("sessions", "archived_sessions"):
        yield from (codex_folder() / folder).rglob("rollout-*.jsonl*")


def _codex_header(path: Path) -> Record:
    record = next(_opening_records(path), {})
    return table(record.get("payload")) if record.get("type") == "session_meta" else {}


def _cwd_in_context(path: Path) -> str:
    """The oldest rollouts name the directory only to the model."""
    for record in islice(_opening_records(path), 5):
        for block in record.get("content") or ():
            if found := re.search(r"<cwd>([^<]++)</cwd>", string(table(block).get("text"))):
                return found[1]
    return ""


def _codex_pages(path: Path) -> bytes:
    """A forked or reverted session holds only its new turns, and points into the rollout that has the earlier ones."""
    pages: list[bytes] = []
    seen: list[Path] = []
    page: Path | None = path
    end = -1
    while page and len(seen) < _MAX_PAGES:
        seen.append(page)
        with _opened(page) as file:
            pages.insert(0, file.read(end) + b"\n")
        base = table(_codex_header(page).get("history_base"))
        id, end = string(base.get("thread_id")), int(base.get("end_byte_offset") or -1)
        page = next((each for each in _rollouts() if id and f"{id}.jsonl" in each.name and each not in seen), None)
    own_header, _, pages[-1] = pages[-1].partition(b"\n")
    return b"".join([own_header, b"\n", *pages])


def _opened(path: Path) -> BinaryIO:
    if path.suffix != ".zst":
        return path.open("rb")
    import zstandard

    return io.BufferedReader(zstandard.ZstdDecompressor().stream_reader(path.open("rb"), read_across_frames=True))


def _opening_records(path: Path) -> Iterator[Record]:
    from zstandard import ZstdError

    with suppress(OSError, ZstdError), _opened(path) as file:
        for line in islice(file, _OPENING_LINES):
            with suppress(ValueError, RecursionError):
                yield table(json.loads(line))


def _is_same(recorded: object, directory: Path) -> bool:
    if not isinstance(recorded, str) or not recorded or "\0" in recorded:
        return False
    return os.path.normcase(os.path.realpath(recorded)) == os.path.normcase(directory)


def _modified(path: Path) -> float:
    with suppress(OSError):  # the agent may be clearing out old logs
        return path.stat().st_mtime
    return 0


def _size(path: Path) -> int:
    with suppress(OSError):
        return path.stat().st_size
    return 0
