"""Whether an item's words stand in the turns that it cites."""

import re

from bundles.model import Item
from parsers.model import Conversation
from pipeline.draft import Draft
from pipeline.text.known import Known
from pipeline.text.words import terms_of, words_of

# The only words that the local engine puts between its excerpts.
_JOINING = re.compile(r"\b(?:TRIED|RESULT):(?: failed$)?|\bI said:|^Worked:|^Files changed:")
_MARKUP = re.compile(r"[\\*`]")


class SourceWords:
    """A conversation with and without its secrets, since a bundle may have been packed either way."""

    def __init__(self, draft: Draft, raw: Conversation) -> None:
        self._lexicon = draft.lexicon
        self._versions = (draft.conversation, raw)
        self._names = Known(raw, draft.lexicon)
        self._by_turn: dict[int | None, tuple[str, frozenset[str]]] = {}

    def lacking(self, item: Item) -> list[str]:
        """The words for which the item is unsupported. An excerpt may lack none; a model may reword a little."""
        cited = [self._read(turn) for turn in item.turns] or [self._read(None)]
        if item.kind == "entity" and any(item.text.lower() in text for text, _ in cited):
            return []  # even as part of a word, such as its plural
        known = frozenset().union(*(terms for _, terms in cited))
        lacking: list[str] = []
        for field in (item.text, item.reason, *item.rejected):
            if item.origin == "model":
                lacking += self._names.lacking(field)
                continue
            lacking += [word for word in words_of(_JOINING.sub(" ", field)) if self._lexicon.terms(word) - known]
        return list(dict.fromkeys(lacking))

    def _read(self, turn: int | None) -> tuple[str, frozenset[str]]:
        """None stands for what belongs to no turn, such as custom instructions."""
        if turn not in self._by_turn:
            text = "\n".join(dict.fromkeys(text for version in self._versions for text in _texts(version, turn)))
            text = f"{text}\n{_MARKUP.sub('', text)}".lower()
            # Underscores join a name, but around a word they are emphasis.
            words = words_of(text)
            self._by_turn[turn] = text, terms_of([*words, *(word.strip("_") for word in words)], frozenset())
        return self._by_turn[turn]


def _texts(conversation: Conversation, position: int | None) -> list[str]:
    if position is None:
        return [conversation.title, *conversation.instructions]
    if not 0 <= position < len(conversation.turns):
        return []
    turn = conversation.turns[position]
    return [turn.content, *turn.files, *([turn.tool.name, turn.tool.command, *turn.tool.changed] if turn.tool else [])]
