"""What the model reports, and the checks that a finding must pass to become an item."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from bundles.model import Item, Kind, Passage
from bundles.redact import redact
from pipeline.draft import Draft, Unit
from pipeline.llm.call import Label, Phrase
from pipeline.llm.chunks import Piece, is_persons
from pipeline.llm.names import KnownNames, names_in
from pipeline.text.quotes import Quotable
from pipeline.text.words import share_within

PERSONS_OWN: tuple[Kind, ...] = ("goal", "decision", "preference")
LEAST_SUPPORT = 0.5  # the share of an item's terms that its turns must hold

_WORTH = {"goal": 1.0, "decision": 1.0, "preference": 0.9, "open": 0.8, "dead_end": 0.7, "fact": 0.5, "code": 1.0}
_MOST_SUPPORTING_TURNS = 2
_MOST_TEXT_CHARS = 1000
_MOST_CAPTION_CHARS = 100
_LEAST_DRAFT_CHARS = 80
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
        self._spoken = [piece.turn for piece in sent if piece.role in ("user", "assistant")]
        self._names = KnownNames("\n".join(self._sent.values()), draft.lexicon)
        self._carried = [item for item in draft.found if item.origin == "carried" and item.kind != "entity"]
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
        item = self._work(finding, places) if finding.kind == "code" else self._statement(finding, places)
        item.source, item.origin, item.score = self._draft.source.id, "model", _WORTH[finding.kind]
        return item

    def carried(self, finding: Finding) -> Item | None:
        """The item of a pasted bundle that a finding repeats. It was read back already, and stays unverified."""
        places = self._places(finding)
        holders = [
            item
            for place in places
            for item in self._carried
            if any(place.overlaps(passage) for passage in item.passages)
        ]
        is_also_said = any(place.overlaps(unit.passage) for place in places for unit in self._units[place.turn])
        return holders[0] if holders and not is_also_said else None

    def is_typed(self, place: Passage) -> bool:
        """By the person, and not inside something that they pasted as a block or a quotation."""
        turn = self._draft.conversation.turns[place.turn]
        if turn.role != "user":
            return is_persons(turn)
        around = [unit for unit in self._units[place.turn] if place.overlaps(unit.passage)]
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

    def _work(self, finding: Finding, places: list[Passage]) -> Item:
        """The block that holds the quote, or that the quote introduces. Failing both, the quoted answer is a draft."""
        turn = self._draft.conversation.turns[places[0].turn]
        blocks = [unit.block for unit in self._units[turn.index] if unit.block and unit.form == "code"]
        holding = [block for block in blocks if any(block.start <= place.start < block.end for place in places)]
        block = holding[-1] if holding else next((block for block in blocks if block.start >= places[0].end), None)
        caption = _tidy(finding.text)
        if len(caption) > _MOST_CAPTION_CHARS or caption == _tidy(finding.quote) or self._names.invented(caption):
            caption = ""
        if block:
            passage = Passage(turn.index, block.start, block.end)
            return Item(kind="code", text=block.text, name=caption, turns=[turn.index], passages=[passage])
        if turn.role != "assistant" or len(turn.content) < _LEAST_DRAFT_CHARS:
            raise Unfounded("pointing at no code or draft")
        return Item(kind="code", text=turn.content, name=caption, turns=[turn.index], passages=places[-1:])

    def _statement(self, finding: Finding, places: list[Passage]) -> Item:
        if finding.kind in PERSONS_OWN and not (places := [place for place in places if self.is_typed(place)]):
            raise Unfounded("not resting on your own words")
        text, reason, *rejected = map(_tidy, [finding.text or finding.quote, finding.reason, *finding.rejected])
        if finding.kind == "dead_end" and reason:
            text = f"{text.removesuffix('.')} ({reason})"
        if finding.kind != "decision":
            reason, rejected = "", []
        if not text or len(text) > _MOST_TEXT_CHARS or "```" in text:
            raise Unfounded("empty, or retyping a passage")
        if self._names.invented(text):
            raise Unfounded("with a name or number that the conversation lacks")
        chosen = self._draft.lexicon.terms(text)
        rejected = [option for option in rejected if self._draft.lexicon.terms(option) != chosen]
        turns = self._supporting_turns(finding, [text, reason, *rejected])
        known = frozenset().union(*(self._terms[turn] for turn in turns))

        def is_supported(words: str) -> bool:
            terms = self._draft.lexicon.terms(words)
            return not terms or (share_within(terms, known) >= LEAST_SUPPORT and not self._names.invented(words))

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

    def _supporting_turns(self, finding: Finding, claims: list[str]) -> list[int]:
        """The quoted turn, and those that supply the claims' names and substance, such as the offer behind a "yes"."""
        lexicon, quoted = self._draft.lexicon, finding.turn
        candidates = list(self._terms)
        if finding.kind in ("decision", "preference"):
            # Else an attachment could dictate one, and any word of the person's would serve as its quote.
            candidates = [turn for turn in self._spoken if turn <= quoted + 1]
        names = lexicon.terms(" ".join(name for claim in claims for name in names_in(claim, lexicon)))
        turns, known = [quoted], self._terms[quoted]
        for _ in range(_MOST_SUPPORTING_TURNS):
            weak = [terms for terms in map(lexicon.terms, claims) if share_within(terms, known) < LEAST_SUPPORT]
            missing = names.union(*weak) - known
            best = max(candidates, key=lambda turn: (len(missing & self._terms[turn]), -abs(turn - quoted)))
            if missing & self._terms[best]:
                turns.append(best)
                known |= self._terms[best]
        return sorted(turns)


def _tidy(text: str) -> str:
    return redact(" ".join(text.split()))[0]
