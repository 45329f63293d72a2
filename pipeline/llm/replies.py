"""From a model's text to the shape that was asked for. Not every server holds a model to the schema."""

import re
from contextlib import suppress
from typing import Any

import msgspec
from msgspec import inspect

from pipeline.llm.call import Reply
from pipeline.llm.errors import Malformed


def json_in(text: str) -> str:
    """The object alone, without the model's reasoning before it or a fence around it."""
    if text.lstrip().startswith("<think>"):
        text = text.partition("</think>")[2]
    return text[text.find("{") : text.rfind("}") + 1]


def decode(text: str | bytes, shape: type[Reply]) -> tuple[Reply, int]:
    """The reply, and how many entries of its lists were left out as unreadable. Malformed if most were."""
    whole = inspect.type_info(shape)
    assert isinstance(whole, inspect.StructType)
    kept = unreadable = 0
    try:
        reply = msgspec.json.decode(text, type=dict[str, Any])
        for field in whole.fields:
            match field.type, reply.get(field.encode_name):
                case inspect.ListType(item_type=inspect.StructType() as kind), list(entries):
                    reply[field.encode_name] = readable = _readable(entries, kind)
                    kept, unreadable = kept + len(readable), unreadable + len(entries) - len(readable)
        if unreadable > kept:
            raise Malformed
        return msgspec.convert(reply, shape), unreadable
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise Malformed from None


def _readable(entries: list[Any], kind: inspect.StructType) -> list[Any]:
    """A choice is taken however it is spelt: "Dead end" is dead_end."""
    choices = {
        field.encode_name: {_letters(value): value for value in field.type.values}
        for field in kind.fields
        if isinstance(field.type, inspect.LiteralType)
    }
    readable = []
    for entry in entries:
        if isinstance(entry, dict):
            spelt = {name: known.get(_letters(entry[name])) for name, known in choices.items() if name in entry}
            with suppress(msgspec.ValidationError):
                readable.append(msgspec.convert(entry | spelt, kind.cls, strict=False))
    return readable


def _letters(value: object) -> str:
    return re.sub(r"[\W_]", "", str(value)).lower()
