"""What Gemini CLI's `/chat share` writes: the model's history, as JSON or Markdown.

Tool results and the program's own notes stand in it under the person's name.
"""

import re
from collections.abc import Iterable, Iterator
from typing import TextIO

from parsers.agents.gemini_cli import conversation_of
from parsers.agents.gemini_journal import parts_of, text_in
from parsers.chats.readable import decoded
from parsers.model import Conversation
from parsers.origin import Origin
from parsers.text import whole_plain
from parsers.values import Record, string, table

_OPENING = re.compile(r"\s*+(?:<session_context>\s*+)?This is the Gemini CLI\.")
_LABEL = re.compile(r"(?:\A\s*+|^---\n\n)## (USER|MODEL) (?:\U0001f9d1\u200d?\U0001f4bb|✨) *+$", re.MULTILINE)
_TOOL = re.compile(r"\*\*Tool (Command|Response)\*\*:\n```json\n(\{\n(?: .*+\n)*+\})\n```")
_PARTS = {"Command": "functionCall", "Response": "functionResponse"}


def recognises(record: Record) -> bool:
    return record.get("role") == "user" and "parts" in record and bool(_OPENING.match(text_in(record["parts"])))


def is_markdown(head: str) -> bool:
    return bool(_LABEL.match(head.lstrip("\ufeff")))


def read(records: Iterable[Record], origin: Origin) -> Iterator[Conversation]:
    messages: dict[str, Record] = {}
    waiting: list[Record] = []
    for number, record in enumerate(records):
        parts = parts_of(record.get("parts"))
        # Calls often have no id, so a result belongs to the first unanswered call of its name.
        if calls := [table(part["functionCall"]) for part in parts if "functionCall" in part]:
            waiting = calls
        for position, call in enumerate(calls):
            call["id"] = f"call-{number}-{position}"
        for result in (table(part["functionResponse"]) for part in parts if "functionResponse" in part):
            if answered := next((call for call in waiting if call.get("name") == result.get("name")), None):
                waiting.remove(answered)
                result["id"] = answered["id"]
        messages[str(number)] = {"type": "user" if string(record.get("role")) == "user" else "gemini", "content": parts}
    yield conversation_of({}, messages, origin)


def read_markdown(stream: TextIO, origin: Origin) -> Iterator[Conversation]:
    _, *sections = _LABEL.split(whole_plain(stream))
    pairs = zip(sections[::2], sections[1::2], strict=True)
    return read(({"role": role.lower(), "parts": _parts(section)} for role, section in pairs), origin)


def _parts(section: str) -> list[Record]:
    tools: list[Record] = [{_PARTS[kind]: decoded(data)} for kind, data in _TOOL.findall(section)]
    return [{"text": _TOOL.sub("", section).strip()}, *tools]
