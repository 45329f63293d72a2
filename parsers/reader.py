"""The way in: any source, to its conversations, one at a time."""

import io
import json
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from parsers.containers import File, archive_errors, files_in
from parsers.dispatch import conversations_in
from parsers.errors import ParseError
from parsers.model import Conversation
from parsers.origin import Origin
from parsers.turns import finish

if TYPE_CHECKING:
    from parsers.copied.split import Split

_WHAT_TO_GIVE = "Give the export's zip, its conversations file, a saved chat page or the chat's copied text."


def read_source(source: Path | BinaryIO, warn: Callable[[str], None]) -> Iterator[Conversation]:
    """Reads a file, an archive, a folder or a stream. `warn` hears at the end what was left out.

    Raises ParseError if nothing in the source is a chat. A chat in which nobody typed is only warned about.
    """
    return _Reading(source.name or str(source) if isinstance(source, Path) else "The input").of(source, warn)


def read_text(text: str, warn: Callable[[str], None]) -> Iterator[Conversation]:
    """Reads pasted text, in any format that a file may have."""
    return _Reading("The pasted text").of(io.BytesIO(text.encode(errors="replace")), warn)


def guessed_split(source: str | Path) -> "Split | None":
    """How pasted text, or a file, was cut into messages, if its speakers had to be guessed. Otherwise None."""
    from parsers.copied.split import Split

    splits: list[object] = []
    stream = source if isinstance(source, Path) else io.BytesIO(source.encode(errors="replace"))
    with suppress(ParseError), closing(_Reading("", Origin(guessed=splits.append)).of(stream, lambda _: None)) as read:
        next(read, None)
    return next((split for split in splits if isinstance(split, Split)), None)


class _Reading:
    def __init__(self, label: str, origin: Origin | None = None) -> None:
        self._label = label
        self._origin = origin or Origin()
        self._failures: list[str] = []
        self._recognised = False
        self._only_file = False

    def of(self, source: Path | BinaryIO, warn: Callable[[str], None]) -> Generator[Conversation, None, None]:
        found = 0
        try:
            files = files_in(source, self._failed)
            for conversation in _distinct(each for file in files for each in self._in_file(file)):
                found += 1
                yield conversation
        except ParseError as error:
            raise ParseError(f"{self._label} {error}") from None
        except FileNotFoundError:
            raise ParseError(f"{source} does not exist. Check the path.") from None
        if not found and self._failures:
            raise ParseError(f"{self._label}: {self._failures[0]}")
        if not self._recognised:
            verdict = "is not a chat that Toffee can read" if self._only_file else "holds no chats"
            raise ParseError(" ".join([f"{self._label} {verdict}.", *(self._origin.notes or [_WHAT_TO_GIVE])]))
        warnings = self._failures[:5] + self._origin.warnings()
        if len(self._failures) > 5:
            warnings.append(f"{len(self._failures) - 5} more files could not be read.")
        if not found:
            warnings = [" ".join([f"{self._label} holds no conversation with a typed message.", *warnings])]
        for warning in warnings:
            warn(warning)

    def _failed(self, name: str, cause: str) -> None:
        self._failures.append(f"{' '.join(name.split())} {cause}")

    def _in_file(self, file: File) -> Iterator[Conversation]:
        origin = replace(self._origin, name=file.name, alone=file.alone)
        self._only_file = file.alone
        try:
            for conversation in _decoded(file, origin):
                if finish(conversation, origin):
                    yield conversation
                else:
                    origin.skip("conversation(s) in which nothing was typed")
        except ParseError as error:
            if file.alone:
                raise
            self._failed(file.name, str(error))
        self._recognised |= origin.recognised


def _decoded(file: File, origin: Origin) -> Iterator[Conversation]:
    with archive_errors():
        encoding = json.detect_encoding(file.stream.read(4))
        file.stream.seek(0)
        text = io.TextIOWrapper(file.stream, encoding, errors="surrogateescape")
        try:
            yield from conversations_in(text, origin)
        except UnicodeError:
            if file.alone or origin.recognised:
                raise ParseError("is not readable text. If it is a chat, save it again as UTF-8.") from None
        finally:
            if not file.stream.closed:
                text.detach()  # the stream is the caller's to close


def _distinct(conversations: Iterable[Conversation]) -> Iterator[Conversation]:
    """Drops a second copy of a conversation, and tells apart different ones that came with one id."""
    seen: set[int] = set()
    uses: Counter[str] = Counter()
    for conversation in conversations:
        fingerprint = hash((conversation.id, *(turn.content for turn in conversation.turns)))
        if fingerprint not in seen:
            seen.add(fingerprint)
            uses[conversation.id] += 1
            if uses[conversation.id] > 1:
                conversation.id += f"-{uses[conversation.id]}"
            yield conversation
