"""Reads OpenAI Chat Completions and Anthropic Messages lists alike, whether of dicts or of the SDKs' objects."""

from collections.abc import Mapping
from typing import Any

Message = Any


def field(value: Any, name: str) -> Any:
    return value.get(name) if isinstance(value, Mapping) else getattr(value, name, None)


def _blocks(message: Message) -> list[Any]:
    content = field(message, "content")
    return list(content) if isinstance(content, list | tuple) else []


def calls(message: Message) -> dict[str, str]:
    """The names of the tools that this message calls, by call id."""
    found = {
        field(call, "id"): field(field(call, "function") or field(call, "custom"), "name")
        for call in field(message, "tool_calls") or ()
    }
    return found | {field(b, "id"): field(b, "name") for b in _blocks(message) if field(b, "type") == "tool_use"}


def results(message: Message) -> set[str]:
    """The ids of the calls that this message answers."""
    if field(message, "role") == "tool":
        return {field(message, "tool_call_id")}
    return {field(block, "tool_use_id") for block in _blocks(message) if field(block, "type") == "tool_result"}


def without_tool_work(message: Message) -> Message | None:
    """What is left of a message when calls and results go. The person's words can share one with a result."""
    if calls(message) or field(message, "role") == "tool":
        return None
    if not results(message):
        return message
    rest = [block for block in _blocks(message) if field(block, "type") != "tool_result"]
    return {"role": field(message, "role"), "content": rest} if rest else None


def opens_with(message: Message, marker: str) -> bool:
    content = field(message, "content")
    if len(blocks := _blocks(message)) == 1:  # a loop may have wrapped the text, to mark it for caching
        content = field(blocks[0], "text")
    return field(message, "role") == "user" and isinstance(content, str) and content.startswith(marker)
