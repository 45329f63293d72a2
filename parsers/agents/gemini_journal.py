"""Replaying Gemini CLI's journal of changes into the messages that the person saw."""

from itertools import takewhile

from parsers import injected
from parsers.values import Record, identifier, string, table, tables

REQUEST_FAILED = "requestFailed"  # a key that the replay adds to a prompt


class Journal:
    def __init__(self) -> None:
        self.header: Record = {}
        self.messages: dict[str, Record] = {}
        self._unanswered: list[str] = []
        self._copies: set[str] = set()

    def update(self, changes: Record) -> None:
        self.header.update(changes)
        if "messages" in changes:
            listed = enumerate(tables(changes["messages"]))
            self.messages = {identifier(message.get("id")) or f"#{n}": message for n, message in listed}

    def add(self, record: Record) -> None:
        if "$rewindTo" in record:
            self._rewind(identifier(record["$rewindTo"]))
        elif isinstance(removed := table(record.get("$patch")).get("removeIds"), list):
            self._drop_copies(frozenset(map(identifier, removed)))
        elif (id := identifier(record.get("id"))) and id not in self._copies:
            while self._unanswered and record.get("type") == "user" and id not in self.messages:
                self.messages.pop(self._unanswered.pop(), None)  # the person has gone on without it
            self.messages[id] = record

    def _rewind(self, id: str) -> None:
        """A prompt whose request failed is rewound too. That one is only marked, as its answer is still owed."""
        if id == next(reversed(self.messages), None) and self.messages[id].get("type") == "user":
            self.messages[id] = {**self.messages[id], REQUEST_FAILED: True}
            self._unanswered.append(id)
            return
        while id in self.messages:
            self.messages.popitem()

    def _drop_copies(self, removed: frozenset[str]) -> None:
        """Compression writes its summary and the latest messages again under new ids, then removes the originals.

        The originals are the whole story, so it is the copies that go.
        """
        added = list(takewhile(lambda id: id not in removed, reversed(self.messages)))
        summaries = [n for n, id in enumerate(added) if injected.is_summary(text_in(self.messages[id].get("content")))]
        if summaries and len(added) < len(self.messages):
            for id in added[: summaries[0] + 1]:
                del self.messages[id]
                self._copies.add(id)


def parts_of(content: object) -> list[Record]:
    parts = content if isinstance(content, list) else [content]
    return [{"text": part} if isinstance(part, str) else table(part) for part in parts]


def text_in(content: object) -> str:
    return "".join(string(part.get("text")) for part in parts_of(content) if not part.get("thought"))
