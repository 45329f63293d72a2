"""What the model reports, and the quote that each finding needs before it is checked like a summary's statement."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from bundles.model import Item, Kind, Passage
from bundles.text import shortened
from pipeline.draft import Draft, Unit
from pipeline.llm.call import Label, Phrase
from pipeline.llm.chunks import Piece
from pipeline.summary.checker import FROM_ANSWER, FROM_PASTED, PERSONS_OWN, Checker
from pipeline.summary.originals import Originals
from pipeline.summary.statements import Statement
from pipeline.summary.support import is_persons
from pipeline.text.quotes import Quotable
from pipeline.text.words import share_within, words_of

_LEAST_ECHO = 0.5  # the share of an item's terms that a picked quote must hold
_LEAST_MOVED_WORDS = 3  # a shorter quote may stand in another turn by chance
_MOST_CAPTION_CHARS = 160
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
        self._checker = Checker(draft, draft.lexicon)
        self._originals = Originals(draft)
        self._carried = [item for item in draft.found if item.origin == "carried" and item.kind != "entity"]
        self._quotables: dict[str, Quotable] = {}
        self._units: dict[int, list[Unit]] = defaultdict(list)
        for unit in draft.units:
            self._units[unit.turn].append(unit)

    def is_quoted(self, finding: Finding) -> bool:
        return self._quoted_turn(finding) is not None

    def item(self, finding: Finding, picked: bool = False) -> Item:
        """A quote that was `picked` from a list is bound to be there, so it proves only what it says itself."""
        places = self._places(finding)
        claimed, quoted = map(self._draft.lexicon.terms, (finding.text, finding.quote))
        if picked and finding.kind != "code" and share_within(claimed, quoted) < _LEAST_ECHO:
            raise Unfounded("not saying what the quote says")
        return (self._work(finding, places) if finding.kind == "code" else None) or self._statement(finding, places)

    def carried(self, finding: Finding) -> Item | None:
        """The item of a pasted bundle that a finding repeats. It was read back already, and stays unverified."""
        places = self._places(finding)
        holders = [
            item
            for place in places
            for item in self._carried
            if any(place.overlaps(passage) for passage in item.passages)
        ]
        is_also_said = any(map(self._units_at, places))
        return holders[0] if holders and not is_also_said else None

    def is_typed(self, place: Passage) -> bool:
        """By the person, and not inside something that they pasted as a block or a quotation."""
        turn = self._draft.conversation.turns[place.turn]
        if turn.role != "user":
            return is_persons(turn)
        around = self._units_at(place)
        return not around or any(unit.is_prose and not unit.quoted for unit in around)

    def _quoted_turn(self, finding: Finding) -> int | None:
        """Models miscount, so the nearest turn that holds the quote will do."""
        may_move = len(words_of(finding.quote)) >= _LEAST_MOVED_WORDS
        turns = sorted(self._sent, key=lambda turn: abs(turn - finding.turn)) if may_move else [finding.turn]
        return next((turn for turn in turns if self._find(finding.quote, self._sent.get(turn, ""))), None)

    def _places(self, finding: Finding) -> list[Passage]:
        if (turn := self._quoted_turn(finding)) is None:
            raise Unfounded("with a quote that is not in the conversation")
        # The bundle's text differs from what was sent if secrets were left in, or if it is a tool's output.
        content = self._draft.conversation.turns[turn].content
        longest_part = max(_REDACTION.split(finding.quote), key=len)
        spans = self._find(finding.quote, content) or self._find(longest_part, content) or [(0, len(content))]
        return [Passage(turn, *span) for span in spans]

    def _find(self, quote: str, text: str) -> list[tuple[int, int]]:
        if text not in self._quotables:
            self._quotables[text] = Quotable(text)
        return list(self._quotables[text].find(quote))

    def _work(self, finding: Finding, places: list[Passage]) -> Item | None:
        caption = self._tidy(finding.text)
        is_no_name = caption == self._tidy(finding.quote) or self._checker.known.lacking(caption)
        # An answer may speak of a line before it shows it, and shows its final form last.
        in_code = [place for place in places if any(unit.block for unit in self._units_at(place))]
        work = self._originals.at(
            (in_code or places)[-1], "" if is_no_name else shortened(caption, _MOST_CAPTION_CHARS)
        )
        return work and replace(work, source=self._draft.source.id)

    def _units_at(self, place: Passage) -> list[Unit]:
        return [unit for unit in self._units[place.turn] if place.overlaps(unit.passage)]

    def _statement(self, finding: Finding, places: list[Passage]) -> Item:
        text, reason, *options = map(
            self._tidy, [finding.text.strip() or finding.quote, finding.reason, *finding.rejected]
        )
        terms = self._draft.lexicon.terms
        rejected = [option for option in dict.fromkeys(options) if option and terms(option) != terms(text)]
        typed = [place for place in places if self.is_typed(place)]
        is_anothers = finding.kind in PERSONS_OWN and not typed
        kind: Kind = "fact" if is_anothers or finding.kind == "code" else finding.kind
        item = self._checker.item(Statement(kind, text, rejected=rejected, reason=reason), (typed or places)[0])
        if is_anothers:
            is_answer = self._draft.conversation.turns[places[0].turn].role == "assistant"
            item.note = FROM_ANSWER if is_answer else FROM_PASTED
        return item

    def _tidy(self, text: str) -> str:
        return self._draft.view.clean(" ".join(text.split()))
