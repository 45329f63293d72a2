"""Dropped means gone: the words that were dropped in review, and any text without them. No engine need run."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from msgspec.structs import replace

from bundles.model import Item, Passage
from parsers.model import Conversation, Turn
from pipeline.redacted import Redacted
from pipeline.stages.parse.sentences import sentence_spans
from pipeline.text.quotes import Quotable
from pipeline.text.words import words_of
from toffee_app.library.edits import Anchor, Edit
from toffee_app.review.anchors import Anchors

REMOVED = "[removed]"
UNTITLED = "Untitled"
# Anything below both, such as "Thanks.", is gone only from where it was dropped.
_HUNTED_CHARS, _HUNTED_WORDS = 16, 3
_MOSTLY = 0.5
_TELLING_CHARS = 3


def standing_drops(edits: Iterable[Edit]) -> list[Edit]:
    """Those that no later edit took back, by its own anchor or among its others."""
    drops: dict[tuple[object, ...], Edit] = {}
    for edit in edits:
        if edit.action == "drop":
            drops[_key(edit.anchor)] = edit
        elif edit.action in ("restore", "pin", "add", "confirm"):
            for anchor in (edit.anchor, *edit.anchor.others):
                drops.pop(_key(anchor), None)
    return list(drops.values())


def _key(anchor: Anchor) -> tuple[object, ...]:
    return anchor.turn, anchor.repeat, anchor.start, anchor.kind, anchor.text


class Withheld:
    def __init__(self, original: Conversation, view: Redacted, drops: Sequence[Edit]) -> None:
        self._shown = view.conversation
        self._hunted: list[str] = []
        self._spans: dict[int, list[Passage]] = defaultdict(list)
        anchors = Anchors(original, view) if drops else None
        for drop in drops:
            assert anchors
            for anchor in (drop.anchor, *drop.anchor.others):
                self._withhold(anchor, anchors)
        for turn in self._shown.turns if self._hunted else ():
            self._spans[turn.index] += [Passage(turn.index, *span) for span in _places(turn.content, self._hunted)]

    def __bool__(self) -> bool:
        return bool(self._hunted or self._spans)

    @property
    def passages(self) -> list[Passage]:
        return [Passage(turn, *span) for turn in sorted(self._spans) for span in self._in_turn(turn)]

    def conversation(self, keep_places: bool = False) -> Conversation:
        """With `keep_places`, spaces stand for the words, so that passages still point at the right text."""
        if not self:
            return self._shown

        def without(turn: Turn) -> Turn:
            content = _cut(turn.content, self._in_turn(turn.index), keep_places)
            tool = turn.tool and replace(
                turn.tool, command=self.scrub(turn.tool.command), changed=list(map(self.scrub, turn.tool.changed))
            )
            return replace(turn, content=content, files=list(map(self.scrub, turn.files)), tool=tool)

        instructions = list(map(self.scrub, self._shown.instructions))
        return replace(
            self._shown, title=self.title, instructions=instructions, turns=list(map(without, self._shown.turns))
        )

    @property
    def title(self) -> str:
        """A title is often the start of the first prompt, or a model's gist of it."""
        return UNTITLED if self.betrays(self._shown.title) else self.scrub(self._shown.title)

    def scrub(self, text: str) -> str:
        return _cut(text, _places(text, self._hunted))

    def betrays(self, text: str) -> bool:
        """Whether the text has a word that the conversation holds only in what was dropped."""
        return bool(self) and not self._orphans.isdisjoint(words_of(text))

    def item(self, item: Item) -> Item | None:
        """The item less the dropped words, or None if it goes with them."""
        if not self or (item.origin == "review" and not item.passages):
            return item
        shares = [self._share(passage) for passage in item.passages if passage.end > passage.start]
        if item.kind == "entity":
            return None if self.betrays(item.text) or self.scrub(item.text) != item.text else item
        if shares and (min(shares) > 0.9 if item.kind == "code" else max(shares) >= _MOSTLY):
            return None
        if item.origin == "model" and self.betrays(" ".join([item.text, item.reason, *item.rejected])):
            return None
        if item.excerpt and not any(shares):
            return item
        quotes = [
            *self._hunted,
            *(self._quote(span) for at in item.passages for span in self._spans.get(at.turn, ()) if span.overlaps(at)),
        ]

        def clean(text: str) -> str:
            return _cut(text, _places(text, quotes))

        text = clean(item.text)
        return replace(
            item,
            text=text,
            reason=clean(item.reason),
            rejected=list(map(clean, item.rejected)),
            name="" if self.betrays(item.name) else clean(item.name),
            topic="" if self.betrays(item.topic) else clean(item.topic),
            outline=item.outline if text == item.text else "",
        )

    def _withhold(self, anchor: Anchor, anchors: Anchors) -> None:
        if anchor.kind == "entity" or not anchor.turn:
            self._hunted.append(anchor.text)
            return
        self._hunted += filter(_is_telling, {anchor.text, anchor.quote, anchor.reason})
        if passage := anchors.passage(anchor):
            self._spans[passage.turn].append(passage)
        if anchor.kind != "code" and anchor.text != anchor.quote:
            # An item may join several sentences, of which the quote is one.
            sentences = (anchor.text[start:end] for start, end in sentence_spans(anchor.text, 0, len(anchor.text)))
            self._hunted += filter(_is_telling, sentences)

    def _in_turn(self, turn: int) -> list[tuple[int, int]]:
        return _merged((span.start, span.end) for span in self._spans.get(turn, ()))

    def _quote(self, passage: Passage) -> str:
        return self._shown.turns[passage.turn].content[passage.start : passage.end]

    def _share(self, passage: Passage) -> float:
        spans = self._in_turn(passage.turn) if self._spans.get(passage.turn) else ()
        covered = sum(max(0, min(end, passage.end) - max(start, passage.start)) for start, end in spans)
        return covered / (passage.end - passage.start)

    @cached_property
    def _orphans(self) -> set[str]:
        gone = {
            word
            for span in self.passages
            for word in words_of(self._quote(span))
            if len(word.encode()) >= _TELLING_CHARS
        }
        for turn in self._shown.turns:
            gone.difference_update(words_of(_cut(turn.content, self._in_turn(turn.index), keep_places=True)))
        return gone


def _is_telling(text: str) -> bool:
    return len(text.encode()) >= _HUNTED_CHARS or len(text.split()) >= _HUNTED_WORDS


def _places(text: str, quotes: Sequence[str]) -> list[tuple[int, int]]:
    """Where the quotes' words stand, whatever the case, markup and punctuation."""
    lower = text.lower()
    likely = [
        quote
        for quote in quotes
        if all(word.partition("'")[0] in lower for word in words_of(quote[:80])[:-1] or words_of(quote[:80]))
    ]
    quotable = Quotable(text) if likely else None
    return _merged(span for quote in likely if quotable for span in quotable.find(quote))


def _merged(spans: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def _cut(text: str, spans: list[tuple[int, int]], keep_places: bool = False) -> str:
    for start, end in reversed(spans):
        text = f"{text[:start]}{' ' * (end - start) if keep_places else REMOVED}{text[end:]}"
    return text
