"""Ties an edit to a message and a quote, and finds the item that it was meant for."""

import re
from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from bundles.labels import label_of
from bundles.model import Item, Kind, Passage, item_id
from parsers.model import Conversation
from pipeline.redacted import Redacted
from toffee_app.library.edits import Anchor

_REDACTION = re.compile(r"\[REDACTED:[^\]\n]{1,60}\]")
# Shares of the longer of two passages that they must have in common to be one finding.
_SAME_KIND_OVERLAP = 0.4
_OTHER_KIND_OVERLAP = 0.8


class Anchors:
    """For one conversation. The view has its secrets redacted, which changes content hashes."""

    def __init__(self, original: Conversation, view: Redacted, items: Sequence[Item] = ()) -> None:
        self._items = [item for item in items if not item.excerpt]
        self._view = view
        self._is_redacted = view.conversation is not original
        self._content = {turn.index: turn.content for turn in view.conversation.turns}
        self._keys = {turn.index: turn.key for turn in original.turns}
        self._turns: dict[str, list[int]] = defaultdict(list)
        for index, key in self._keys.items():
            self._turns[key].append(index)

    def of_item(self, item: Item) -> Anchor:
        if item.excerpt:
            return replace(self.of_passage(item.passages[0], "fact"), added=False, dialogue=True)
        label, reason = self._clean(label_of(item)), self._clean(item.reason)
        anchor = Anchor(item.kind, self._text(item), label=label, reason=reason, origin=item.origin)
        if not item.passages:
            return replace(anchor, turn=self._keys.get(item.turns[0], "") if item.turns else "")
        passage = _own_passages(item)[0]
        neighbours = [self._name(other) for other in self._items if other is not item and _overlap(other, passage)]
        return self._at(passage, replace(anchor, neighbours=tuple(neighbours)))

    def of_passage(self, passage: Passage, kind: Kind) -> Anchor:
        return self._at(passage, Anchor(kind, self._clean(self.quote(passage)), added=True))

    def quote(self, passage: Passage) -> str:
        return self._content.get(passage.turn, "")[passage.start : passage.end]

    def turn(self, anchor: Anchor) -> int | None:
        turns = self._turns.get(anchor.turn)
        return turns[min(anchor.repeat, len(turns) - 1)] if turns else None

    def passage(self, anchor: Anchor) -> Passage | None:
        turn = self.turn(anchor)
        if turn is None or turn not in self._content or not anchor.quote:
            return None
        content = self._content[turn]
        # With redaction turned off, only the words around a secret can be found.
        for quote in (anchor.quote, max(_REDACTION.split(anchor.quote), key=len)):
            starts = (content.find(quote, anchor.start), content.rfind(quote, 0, anchor.start + len(quote)))
            if quote and (found := [start for start in starts if start >= 0]):
                start = min(found, key=lambda start: abs(start - anchor.start))
                return Passage(turn, start, start + len(quote))
        return None

    def item(self, anchor: Anchor) -> Item | None:
        """The item with the same words or, failing that, the one that is now drawn from the quoted passage."""
        turn = self.turn(anchor)
        if same := [item for item in self._items if item.kind == anchor.kind and self._text(item) == anchor.text]:
            return next((item for item in same if turn in item.turns), same[0])
        passage = self.passage(anchor)
        if passage is None or anchor.kind == "entity":  # an entity is its name: another name is another entity
            return None
        candidates = [
            (item.kind == anchor.kind, overlap, item)
            for item in self._items
            if item.kind != "entity"
            and (item.kind == anchor.kind or not item.likely)
            and (overlap := _overlap(item, passage))
            >= (_SAME_KIND_OVERLAP if item.kind == anchor.kind else _OTHER_KIND_OVERLAP)
            and self._name(item) not in anchor.neighbours
        ]
        return max(candidates, key=lambda candidate: candidate[:2])[2] if candidates else None

    def _at(self, passage: Passage, anchor: Anchor) -> Anchor:
        key = self._keys[passage.turn]
        quote = self._clean(self.quote(passage))
        return replace(anchor, turn=key, repeat=self._turns[key].index(passage.turn), quote=quote, start=passage.start)

    def _text(self, item: Item) -> str:
        return self._clean(item.text)

    def _clean(self, text: str) -> str:
        return text if self._is_redacted else self._view.clean(text)

    def _name(self, item: Item) -> str:
        return item_id("", item.kind, self._text(item))


def _own_passages(item: Item) -> list[Passage]:
    """Code is known by its latest change, so that an edit to one version never overwrites the next."""
    if item.kind != "code":
        return item.passages
    latest = max((passage.turn for passage in item.passages), default=0)
    return [passage for passage in item.passages if passage.turn == latest]


def _overlap(item: Item, passage: Passage) -> float:
    shares = [
        (min(own.end, passage.end) - max(own.start, passage.start))
        / max(own.end - own.start, passage.end - passage.start, 1)
        for own in _own_passages(item)
        if own.turn == passage.turn
    ]
    return max([0.0, *shares])
