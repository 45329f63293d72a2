"""One question to a model, and the shape of its answer."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Annotated, Any, Generic, TypeVar

from msgspec import Meta, Struct, inspect

Reply = TypeVar("Reply", bound=Struct)

_MOST_NESTED_ENTRIES = 3
_MOST_CHARACTERS = 240


@dataclass(frozen=True)
class Call(Generic[Reply]):
    system: str
    prompt: str
    shape: type[Reply]
    reply_tokens: int
    most_entries: int  # in the reply's own list
    choices: Sequence[Mapping[str, list[Any]]] = ()  # if any, each entry takes these fields from one of them

    def schema(self, bounded: bool) -> dict[str, Any]:
        """The subset of JSON Schema that every vendor takes: inlined, closed, and with every field required.

        Hosted APIs reject bounds. Local servers enforce them, and small models repeat themselves endlessly without.
        """
        schema = _schema(inspect.type_info(self.shape), self.most_entries if bounded else 0)
        if bounded and self.choices:
            (entries,) = schema["properties"].values()
            entries["items"] = {"anyOf": [_limited(entries["items"], choice) for choice in self.choices]}
        return schema


def _limited(entry: dict[str, Any], choice: Mapping[str, list[Any]]) -> dict[str, Any]:
    return entry | {"properties": entry["properties"] | {name: {"enum": values} for name, values in choice.items()}}


AnyCall = Call[Any]
Label = Annotated[str, Meta(extra={"most_characters": 6})]
Phrase = Annotated[str, Meta(extra={"most_characters": 100})]


def _schema(kind: inspect.Type, most_entries: int, most_characters: int = _MOST_CHARACTERS) -> dict[str, Any]:
    match kind:
        case inspect.Metadata(type=inner, extra={"most_characters": most}):
            return _schema(inner, most_entries, most)
        case inspect.StructType(fields=fields):
            properties = {field.name: _schema(field.type, most_entries) for field in fields}
            return {
                "type": "object",
                "properties": properties,
                "required": [*properties],
                "additionalProperties": False,
            }
        case inspect.ListType(item_type=entry):
            bound = {"maxItems": most_entries} if most_entries else {}
            return {"type": "array", "items": _schema(entry, min(most_entries, _MOST_NESTED_ENTRIES)), **bound}
        case inspect.LiteralType(values=values):
            return {"type": "string", "enum": list(values)}
        case inspect.IntType():
            return {"type": "integer"}
        case _:
            return {"type": "string", "maxLength": most_characters} if most_entries else {"type": "string"}


@cache
def instructions(name: str) -> str:
    return (files("toffee_assets") / "prompts" / f"{name}.txt").read_text(encoding="utf-8").strip()


def mark_for(*texts: str) -> str:
    """A suffix for tags that the texts cannot close, since it is their own hash. Not random, so calls can be cached."""
    return hashlib.sha256("\n".join(texts).encode()).hexdigest()[:8]


def defused(text: str) -> str:
    """Local servers read a chat template's control tokens, such as <|im_start|>, even inside a message."""
    return re.sub(r"([<\[])(?=[|｜]|/?(?:INST|SYSTEM_PROMPT)\]|(?:start|end)_of_turn>|/?s>)", r"\1 ", text)
