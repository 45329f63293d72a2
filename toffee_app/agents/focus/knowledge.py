"""The Knowledge block: what each completed focus tried and learned, kept per project."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

import msgspec

from bundles.redact import redact
from bundles.tokens import count_tokens
from toffee_app.errors import ToffeeError
from toffee_app.system.agent_folders import up_to_git_root
from toffee_app.system.files import write_atomically
from toffee_app.system.locations import data_dir
from toffee_app.system.locks import locked

FORMAT = 1
OPENING = "<toffee-knowledge>"
CLOSING = "</toffee-knowledge>"
_PREFACE = "The assistant's own notes on finished work, oldest first. They replace its tool calls and results."
_MAX_CHARACTERS = 8000
_MAX_NOTES = 200


class Note(msgspec.Struct):
    topic: str
    tried: str
    learned: str


class _State(msgspec.Struct):
    format: int = FORMAT
    topic: str = ""
    notes: list[Note] = []


class Knowledge:
    """Kept in the file at `path`, which several processes may share, or only in memory without one."""

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self._path = None if path is None else Path(path)
        self._memory = _State()

    @classmethod
    def of_project(cls, directory: str | os.PathLike[str] = ".") -> Self:
        """One block for a whole git work tree, or else for this directory. It lives in Toffee's data folder."""
        root = up_to_git_root(Path(directory).resolve())[-1]
        name = hashlib.sha256(os.fsencode(os.path.normcase(root))).hexdigest()[:16]
        return cls(data_dir() / "knowledge" / f"{name}.json")

    @property
    def notes(self) -> list[Note]:
        return list(self._read().notes)

    def start(self, topic: str) -> None:
        topic = _checked("topic", topic)
        with self._editing() as state:
            state.topic = topic

    def complete(self, learned: str, tried: str = "") -> Note:
        """Adds a note under the topic last started."""
        learned, tried = _checked("learned", learned), _checked("tried", tried) if tried.strip() else ""
        with self._editing() as state:
            note = Note(state.topic, tried, learned)
            state.notes = [*(old for old in state.notes if old != note), note][-_MAX_NOTES:]
            state.topic = ""
        return note

    def clear(self) -> None:
        if self._path:
            self._path.unlink(missing_ok=True)
        self._memory = _State()

    def render(self, budget: int = 8000) -> str:
        """The newest notes that fit in `budget` tokens, and the focus still open. Empty if there is nothing to say."""
        state = self._read()
        entries = [_entry(note) for note in state.notes] + ([f"## In progress: {state.topic}"] if state.topic else [])
        room = budget - count_tokens(_block([], len(entries)))
        chosen: list[str] = []
        for entry in reversed(entries):
            while not chosen and len(entry) > 40 and count_tokens(entry) + 2 > room:
                entry = f"{entry[: len(entry) * 3 // 4]}…"
            room -= count_tokens(entry) + 2
            if room < 0:
                break
            chosen.insert(0, entry)
        return _block(chosen, len(entries) - len(chosen)) if chosen else ""

    def _read(self) -> _State:
        if self._path is None:
            return self._memory
        try:
            state = msgspec.json.decode(self._path.read_bytes(), type=_State)
        except FileNotFoundError:
            return _State()
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise ToffeeError(f"{self._path} is damaged ({error}). Repair or delete it.") from None
        if state.format > FORMAT:
            raise ToffeeError(f"{self._path} was written by a newer Toffee. Upgrade to use it.")
        return state

    @contextmanager
    def _editing(self) -> Iterator[_State]:
        if self._path is None:
            yield self._memory
            return
        self._path.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # the data folder is private too
        with locked(self._path):
            state = self._read()
            yield state
            write_atomically(self._path, msgspec.json.encode(state), private=True)


def _checked(name: str, text: str) -> str:
    if not text.strip():
        raise ToffeeError(f"`{name}` is empty.")
    if len(text) > _MAX_CHARACTERS:
        raise ToffeeError(f"`{name}` is over {_MAX_CHARACTERS} characters. Shorten it.")
    return redact(text.strip().encode(errors="replace").decode())[0]


def _entry(note: Note) -> str:
    tried = f"\nTried: {note.tried}" if note.tried else ""
    return f"## {note.topic or 'Earlier work'}\nLearned: {note.learned}{tried}"


def _block(entries: list[str], left_out: int) -> str:
    omission = [f"({left_out} earlier notes left out)"] if left_out else []
    # With the tag's name broken, no note can close the block.
    body = "\n".join([_PREFACE, *omission, *entries]).replace("toffee-knowledge", "toffee knowledge")
    return f"{OPENING}\n{body}\n{CLOSING}"
