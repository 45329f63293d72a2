"""Turns what a person names (a file, a stream, an id or a title) into conversations."""

from __future__ import annotations

import io
import logging
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, cast

from msgspec.structs import replace

from parsers.model import Conversation
from parsers.reader import read_source, read_text
from toffee_app.errors import ToffeeError
from toffee_app.library.catalogue import Entry, NoSuchConversation, SeveralConversations, choose, closeness, listing
from toffee_app.library.location import library_exists

if TYPE_CHECKING:
    from toffee_app.library.store import Library

Readable = str | os.PathLike[str] | BinaryIO | Conversation | Iterable[Conversation]

_warn = logging.getLogger("toffee").warning


def read(source: Readable) -> Iterator[Conversation]:
    """The conversations in a file, zip, folder or binary stream, or the one with this id or title in the library.

    Conversations that are already read pass through.
    """
    if isinstance(source, Conversation):
        return iter([source])
    if _names_library(source):
        return iter([from_library(str(source))])
    if isinstance(source, io.TextIOBase | bytes | bytearray):
        raise TypeError('Give a path or a binary stream, such as open(path, "rb") or io.BytesIO(data).')
    if isinstance(source, str | os.PathLike) or hasattr(source, "read"):
        return read_source(as_export(cast("str | BinaryIO", source)), _warn)
    return map(_checked, source)


def _checked(conversation: object) -> Conversation:
    if not isinstance(conversation, Conversation):
        raise TypeError("A list of sources may hold only conversations. Give paths one by one, as in pack(*paths).")
    return conversation


def as_export(source: str | os.PathLike[str] | BinaryIO) -> Path | BinaryIO:
    if source == "-":
        return sys.stdin.buffer
    if isinstance(source, str | os.PathLike):
        return Path(os.path.expanduser(source))  # noqa: PTH111 - Path.expanduser raises on a title such as "~5 ideas"
    return source


def _names_library(source: Readable) -> bool:
    """A file of that name comes first."""
    if not isinstance(source, str) or source == "-":
        return False
    return not os.path.exists(os.path.expanduser(source))  # noqa: PTH110, PTH111 - a long title makes Path.exists raise


def from_library(name: str, opened: Library | None = None) -> Conversation:
    if not library_exists():
        raise ToffeeError(f"There is no file {name!r}, and no library in which to look for it. Check the path.")
    from toffee_app.library.store import Library

    with nullcontext(opened) if opened else Library() as library:
        try:
            return library.get(library.find(name).id)
        except NoSuchConversation as error:
            raise NoSuchConversation(f"There is no file {name!r}. {error}") from None


def sample_export() -> Path:
    """A small export that ships with Toffee."""
    return Path(str(files("toffee_assets") / "sample" / "conversations.json"))


def pasted(text: str) -> list[Conversation]:
    return list(read_text(text, _warn))


def select(
    sources: Sequence[Readable], names: Sequence[str] = (), library: Library | None = None
) -> list[Conversation]:
    """The conversations to pack. `names` choose within exports; one of several that holds only one needs no name."""
    if not sources:
        if not names:
            raise ToffeeError("Name an export, a saved chat or a conversation in the library.")
        sources, names = names, ()
    pool = _Pool(names)
    chosen = []
    for source in sources:
        label = os.fspath(source) if isinstance(source, str | os.PathLike) and source != "-" else "the input"
        entries, first = pool.scan([from_library(str(source), library)] if _names_library(source) else read(source))
        if first is None:
            raise ToffeeError(f"There is no conversation with a typed message in {label}.")
        if len(entries) > 1 and not names:
            raise SeveralConversations(
                f"There are {len(entries):,} conversations in {label}. Choose one by id or title:\n{listing(entries)}"
            )
        if len(entries) == 1 and (not names or len(sources) > 1):
            chosen.append(first)
    chosen += [pool.choose(name) for name in names]
    return _longest_versions(chosen)


class _Pool:
    """Looks through exports for the named conversations, keeping only the best candidates in memory."""

    def __init__(self, names: Sequence[str]) -> None:
        self._entries: dict[tuple[str, str], Entry] = {}
        self._best: dict[str, tuple[int, Conversation] | None] = dict.fromkeys(names)

    def scan(self, conversations: Iterable[Conversation]) -> tuple[list[Entry], Conversation | None]:
        entries, first = [], None
        for conversation in conversations:
            first = first or conversation
            entries.append(entry := Entry.of(conversation))
            self._entries[entry.id, entry.title] = entry
            for name, best in self._best.items():
                rank = closeness(entry, name)
                if rank > (best[0] if best else 0):
                    self._best[name] = (rank, conversation)
                elif best and (rank, entry.id) == (best[0], best[1].id) and entry.turns > len(best[1].turns):
                    self._best[name] = (best[0], conversation)
        return entries, first

    def choose(self, name: str) -> Conversation:
        entries = list(self._entries.values())
        if (best := self._best[name]) is None:
            raise NoSuchConversation(
                f"No conversation has the id or title {name!r}. There are:\n{listing(entries, name)}"
            )
        if best[1].id != name:
            fitting = {entry.id: entry for entry in entries if closeness(entry, name) == best[0]}
            choose(list(fitting.values()), name, "the export")  # refuses a name that fits several
        return best[1]


def _longest_versions(conversations: list[Conversation]) -> list[Conversation]:
    """One of each conversation, although two exports hold it. Different chats that claim one id are told apart."""
    unique: dict[str, Conversation] = {}
    for conversation in conversations:
        if known := unique.get(conversation.id):
            from toffee_app.library.copies import reconciled

            conversation = reconciled(known, conversation) or replace(conversation, id=f"{known.id}~{len(unique)}")
        unique[conversation.id] = conversation
    return list(unique.values())
