"""What the model reports, and the checks that a finding must pass to become an item."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from bundles.model import Item, Kind, Passage, item_id
from bundles.redact import redact
from pipeline.draft import Draft, Unit
from pipeline.llm.call import Label, Phrase
from pipeline.llm.chunks import Piece
from pipeline.llm.quotes import Quotable
from pipeline.words import share_within

PERSONS_OWN: tuple[Kind, ...] = ("goal", "decision", "preference")
LEAST_SUPPORT = 0.5  # the share of an item's terms that its turns must hold

_WORTH = {"goal": 1.0, "decision": 1.0, "preference": 0.9, "open": 0.8, "dead_end": 0.7, "fact": 0.5, "code": 1.0}
_MOST_SUPPORTING_TURNS = 2
_MOST_TEXT_CHARS = 1000
_REDACTION = re.compile(r"\[REDACTED:[\w-]+\]")


class Finding(Struct):
    # The evidence comes first, so that a model writes its claim with the quote before it.
    turn: int
    quote: str
    kind: Literal["goal", "decision", "preference", "fact", "dead_end", "open", "code"]
    text: str
    rejected: list[Phrase]
    reason: str
    id: Label
    replaces: list[Label]


class Findings(Struct):
    items: list[Finding]


class Unfounded(Exception):
    """A finding is dropped. The message follows a count, as in "2 with ..."."""


class Evidence:
    """The conversation, as a judge of what a model says about it."""

    def __init__(self, draft: Draft, sent: Sequence[Piece]) -> None:
        self._draft = draft
        self._sent = {piece.turn: piece.text for piece in sent}
        self._terms = {turn: draft.lexicon.terms(text) for turn, text in self._sent.items()}
        self._quotables: dict[str, Quotable] = {}
        self._units: dict[int, list[Unit]] = defaultdict(list)
        for unit in draft.units:
            self._units[unit.turn].append(unit)

    def is_quoted(self, finding: Finding) -> bool:
        return finding.turn in self._sent and bool(self._find(finding.quote, self._sent[finding.turn]))

    def item(self, finding: Finding, picked: bool = False) -> Item:
        """A quote that was `picked` from a list is bound to be there, so it proves only what it says itself."""
        places = self._places(finding)
        claimed, quoted = map(self._draft.lexicon.terms, (finding.text, finding.quote))
        if picked and finding.kind != "code" and share_within(claimed, quoted) < LEAST_SUPPORT:
            raise Unfounded("not saying what the quote says")
        item = self._code(places) if finding.kind == "code" else self._statement(finding, places)
        item.source, item.origin, item.score = self._draft.source.id, "model", _WORTH[finding.kind]
        item.id = item_id(item.source, item.kind, item.text)
        return item

    def is_typed(self, place: Passage) -> bool:
        """By the person, and not inside something that they pasted as a block or a quotation."""
        if self._draft.conversation.turns[place.turn].role != "user":
            return False
        around = [unit for unit in self._units[place.turn] if unit.start < place.end and place.start < unit.end]
        return not around or any(unit.is_prose and not unit.quoted for unit in around)

    def _places(self, finding: Finding) -> list[Passage]:
        if not self.is_quoted(finding):
            raise Unfounded("with a quote that is not in its turn")
        # The bundle's text differs from what was sent if secrets were left in, or if it is a tool's output.
        content = self._draft.conversation.turns[finding.turn].content
        longest_part = max(_REDACTION.split(finding.quote), key=len)
        spans = self._find(finding.quote, content) or self._find(longest_part, content) or [(0, len(content))]
        return [Passage(finding.turn, *span) for span in spans]

    def _find(self, quote: str, text: str) -> list[tuple[int, int]]:
        if text not in self._quotables:
            self._quotables[text] = Quotable(text)
        return list(self._quotables[text].find(quote))

    def _code(self, places: list[Passage]) -> Item:
        """The block that holds the quote or, if the quote only introduces one, the block after it."""
        blocks = [unit for unit in self._units[places[0].turn] if unit.form == "code"]
        holding = [block for block in blocks if any(block.start <= place.start < block.end for place in places)]
        block = holding[-1] if holding else next((block for block in blocks if block.start >= places[0].end), None)
        if block is None:
            raise Unfounded("pointing at no block of code")
        return Item(
            kind="code",
            text=block.text,
            label=block.name,
            language=block.language,
            turns=[block.turn],
            passages=[block.passage],
        )

    def _statement(self, finding: Finding, places: list[Passage]) -> Item:
        if finding.kind in PERSONS_OWN and not (places := [place for place in places if self.is_typed(place)]):
            raise Unfounded("not resting on your own words")
        text, reason, *rejected = map(_tidy, [finding.text or finding.quote, finding.reason, *finding.rejected])
        if finding.kind != "decision":
            text, reason, rejected = f"{text} ({reason})" if finding.kind == "dead_end" and reason else text, "", []
        if not text or len(text) > _MOST_TEXT_CHARS or "```" in text:
            raise Unfounded("empty, or retyping a passage")
        turns = self._supporting_turns(finding.turn, " ".join([text, reason, *rejected]))
        known = frozenset().union(*(self._terms[turn] for turn in turns))

        def is_supported(words: str) -> bool:
            terms = self._draft.lexicon.terms(words)
            return not terms or share_within(terms, known) >= LEAST_SUPPORT

        if not is_supported(text):
            raise Unfounded("in words that the conversation does not use")
        return Item(
            kind=finding.kind,
            text=text,
            rejected=[option for option in dict.fromkeys(rejected) if option and is_supported(option)],
            reason=reason if is_supported(reason) else "",
            turns=turns,
            passages=places[:1],
        )

    def _supporting_turns(self, quoted: int, words: str) -> list[int]:
        """The quoted turn, and those that supply the rest of the words, such as the offer behind a "yes"."""
        turns = [quoted]
        missing = self._draft.lexicon.terms(words) - self._terms[quoted]
        candidates = [turn for turn in self._terms if turn <= quoted + 1]
        for _ in range(_MOST_SUPPORTING_TURNS):
            best = max(candidates, key=lambda turn: (len(missing & self._terms[turn]), -abs(turn - quoted)))
            if missing & self._terms[best]:
                turns.append(best)
                missing -= self._terms[best]
        return sorted(turns)


def _tidy(text: str) -> str:
    return redact(" ".join(text.split()))[0]
