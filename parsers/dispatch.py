"""One file's text goes to the format that recognises it."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TextIO

from parsers import limits
from parsers.errors import ParseError
from parsers.json_stream import JsonStream
from parsers.model import Conversation
from parsers.origin import Origin
from parsers.registry import JSON_FORMATS, TEXT_FORMATS, Document, Log
from parsers.values import SHAPE_ERRORS, Record, first, tables

_HEAD_CHARS = 100_000
_JSON = re.compile(r'[\s\ufeff]*+(?:\[\s*+)*+(?:\{\s*+(?:["}]|\Z)|(?<=\[)\s*+\]\s*+\Z|\Z)|\s*+(?:\[\s*+){3}')
_VIEWER_DATA = re.compile(r"\b(?:var|let|const) jsonData\s*+=\s*+(?=\[)")  # ChatGPT's chat.html
_WRAPPERS = ("conversations", "chats", "threads", "sessions", "data", "items", "conversation", "chat", "result")
_DOCUMENTS = [entry for entry in JSON_FORMATS if isinstance(entry, Document)]


def conversations_in(text: TextIO, origin: Origin) -> Iterator[Conversation]:
    """Leaves `origin.recognised` false if no format knows the text."""
    head = text.read(_HEAD_CHARS)
    text.seek(0)
    if not head.strip():
        if origin.alone:
            raise ParseError("is empty. Export, save or copy the chat again.")
    elif _JSON.match(head):
        yield from _from_json(JsonStream(text, origin), origin)
    elif head.lstrip().startswith("<") and (viewer := _VIEWER_DATA.search(head)):
        yield from _from_json(JsonStream(text, origin, viewer.end()), origin)
    elif "\0" not in head and (entry := next((entry for entry in TEXT_FORMATS if entry.recognises(head)), None)):
        for conversation in entry.read(text, origin):
            origin.recognised = True
            yield conversation


def _from_json(stream: JsonStream, origin: Origin) -> Iterator[Conversation]:
    yield from _from_values(iter(stream), origin)
    if origin.recognised:
        origin.skip("damaged record(s)", stream.damaged)
    elif stream.fault:
        raise ParseError(stream.fault)


def _from_values(values: Iterator[object], origin: Origin, depth: int = 0) -> Iterator[Conversation]:
    unknown: list[object] = []
    documents = False
    for value in values:
        record: Record = {"messages": value} if isinstance(value, list) else value if isinstance(value, dict) else {}
        # A stray message among whole conversations must not turn the rest of the file into a log.
        entry = next((entry for entry in (_DOCUMENTS if documents else JSON_FORMATS) if entry.recognises(record)), None)
        if isinstance(entry, Log):
            origin.recognised = True
            rest = (item for item in chain(unknown, [record], values) if isinstance(item, dict))
            yield from _guarded(entry.read(rest, origin), origin)
            return
        if entry:
            origin.recognised = documents = True
            try:
                conversation = entry.read(record, origin)
            except SHAPE_ERRORS:
                origin.skip("damaged conversation(s)")
            else:
                if conversation:
                    yield conversation
        elif depth < 3 and isinstance(inner := first(record, *_WRAPPERS), dict | list):
            yield from _from_values(iter(tables(inner) or [inner]), origin, depth + 1)
        elif documents:
            origin.skip("record(s) with no messages")
        else:
            unknown.append(value)
            if len(unknown) > limits.UNKNOWN_RECORDS:
                break
    if documents:
        origin.skip("record(s) with no messages", len(unknown))


def _guarded(conversations: Iterable[Conversation], origin: Origin) -> Iterator[Conversation]:
    try:
        yield from conversations
    except UnicodeError:
        raise
    except SHAPE_ERRORS:
        origin.skip("damaged conversation(s)")
