"""One file's text goes to the format that recognises it."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TextIO

from parsers import limits
from parsers.chats import viewer
from parsers.errors import ParseError
from parsers.json_stream import JsonStream
from parsers.model import Conversation
from parsers.origin import Origin
from parsers.registry import Document, Log, json_formats, text_formats
from parsers.values import SHAPE_ERRORS, Record, first

_HEAD_CHARS = 1_000_000  # Takeout's first card comes after a long style sheet
_STRAY_NULS = 2  # more, and the file is not text
_LEAD_IN = re.compile(r"\s*+(?:(?://|Exporting session: ses_).*+\n|```json[lc5]?\n)++")
_JSON = re.compile(r'[\s\ufeff]*+(?:\[\s*+)*+(?:\{\s*+(?:["}]|\Z)|(?<=\[)\s*+\]\s*+\Z|\Z)|\s*+(?:\[\s*+){3}')
_WRAPPERS = (
    "conversations",
    "chats",
    "threads",
    "sessions",
    "data",
    "biz_data",
    "items",
    "conversation",
    "chat",
    "result",
)


def conversations_in(text: TextIO, origin: Origin) -> Iterator[Conversation]:
    """Leaves `origin.recognised` false if no format knows the text."""
    head = text.read(_HEAD_CHARS)
    text.seek(0)
    if not head.strip():
        if origin.alone:
            raise ParseError("is empty. Export, save or copy the chat again.")
    elif _JSON.match(head, start := _lead_in(head)):
        stream = JsonStream(text, origin, start)
        yield from _from_json(stream, iter(stream), origin)
    elif head.lstrip().startswith("<") and (data := viewer.DATA_START.search(head)):
        stream = JsonStream(text, origin, data.end())
        yield from _from_json(stream, map(viewer.unescaped, stream), origin)
    elif head.count("\0") <= _STRAY_NULS and (
        entry := next((entry for entry in text_formats() if entry.recognises(head)), None)
    ):
        for conversation in _guarded(entry.read(text, origin), origin):
            origin.recognised = True
            yield conversation


def _lead_in(head: str) -> int:
    """The length of a comment, opencode's notice, or a fence around the JSON. A second block means a chat about it."""
    lead_in = _LEAD_IN.match(head)
    return lead_in.end() if lead_in and "\n```" not in head[lead_in.end() :].rstrip().removesuffix("```") else 0


def _from_json(stream: JsonStream, values: Iterator[object], origin: Origin) -> Iterator[Conversation]:
    yield from _from_values(values, origin)
    if origin.recognised:
        origin.skip("damaged record(s)", stream.damaged)
        for warning in stream.oversized:
            origin.note(warning)
    elif stream.fault:
        raise ParseError(stream.fault)


def _from_values(values: Iterator[object], origin: Origin, depth: int = 0) -> Iterator[Conversation]:
    unknown: list[object] = []
    documents = False
    for value in values:
        record: Record = {"messages": value} if isinstance(value, list) else value if isinstance(value, dict) else {}
        # A stray message among whole conversations must not turn the rest of the file into a log.
        formats = (entry for entry in json_formats() if not documents or isinstance(entry, Document))
        entry = next((entry for entry in formats if entry.recognises(record)), None)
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
                origin.lost.clear()
                origin.skip("damaged conversation(s)")
            else:
                if conversation:
                    yield conversation
        elif depth < 3 and isinstance(inner := first(record, *_WRAPPERS), dict | list):
            yield from _from_values(iter(inner if isinstance(inner, list) else [inner]), origin, depth + 1)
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
        origin.lost.clear()
        origin.skip("damaged conversation(s)")
