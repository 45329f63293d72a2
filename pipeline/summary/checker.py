"""An AI's statement as an item: tied to its turns, marked for what the conversation lacks, and DECIDED only if it is.

A pasted summary and a model's replies both pass through here.
"""

from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from bundles.model import Item, Kind, Passage
from pipeline.draft import Draft, Unit
from pipeline.stages.decisions.links import ASSENT_CUES, links
from pipeline.summary.decisions import read_decision, says_taken_up, spell_out_grounds
from pipeline.summary.statements import Statement
from pipeline.summary.support import Span, Support, names_in
from pipeline.text.cues import Lexicon
from pipeline.text.known import Known

PERSONS_OWN: tuple[Kind, ...] = ("goal", "decision", "preference")
ONLY_SUGGESTED = "suggested; I did not reply"
NOT_BORNE_OUT = "not in the chat's words"
FROM_ANSWER = "the AI's words, not mine"
FROM_PASTED = "from pasted text, not my own words"

_LEAST_OWN = 0.2  # of a claim's weight, in the person's words


class Checker:
    """`lexicon` is that of the statements, which need not be in the conversation's language."""

    def __init__(self, draft: Draft, lexicon: Lexicon) -> None:
        # The summary may itself stand in the turns that follow.
        self.known = Known(replace(draft.conversation, turns=draft.conversation.turns[: draft.turns.stop]), lexicon)
        self._draft = draft
        self._support = Support(draft)
        self._is_same_language = lexicon.languages == draft.lexicon.languages
        self._topics: set[str] = set()
        self._last_word = max((turn.index for turn in draft.packed_turns if turn.role == "user"), default=-1)

    def item(self, statement: Statement, quoted: Passage | None = None) -> Item:
        """`quoted` is the evidence that the AI gave, if any."""
        item = Item(kind=statement.kind, text=statement.text, topic=statement.topic, origin="model")
        item.source, item.rejected, item.reason = self._draft.source.id, statement.rejected, statement.reason
        claims = [statement.text, *statement.rejected, statement.reason]
        item.unsupported = self._lacking(claims, statement.topic)
        spans = self._support.of(" ".join(claims), item.kind in PERSONS_OWN, self._terms_at(quoted))
        item.passages = list(dict.fromkeys([*filter(None, [quoted]), *(span.passage for span in spans)]))
        item.turns = sorted({passage.turn for passage in item.passages})
        if item.kind == "decision":
            read_decision(item)
        if (quoted or (item.kind == "decision" and self._is_same_language)) and self._is_foreign(item.text):
            item.kind, item.note = "fact" if item.kind in PERSONS_OWN else item.kind, NOT_BORNE_OUT
        elif item.kind in ("decision", "preference"):
            self._weigh(item, spans, quoted)
        if item.kind != "decision":
            spell_out_grounds(item)
        return item

    def _lacking(self, claims: Sequence[str], topic: str) -> list[str]:
        """A topic's names are reported once, with its first statement."""
        lacking = [name for claim in claims for name in self.known.lacking(claim)]
        if topic not in self._topics:
            self._topics.add(topic)
            lacking += self.known.lacking(topic, only_marked=True)
        return list(dict.fromkeys(lacking))

    def _is_foreign(self, text: str) -> bool:
        return len(self._draft.lexicon.terms(text)) > 2 and self._support.share(text) < _LEAST_OWN

    def _terms_at(self, quoted: Passage | None) -> frozenset[str]:
        if not quoted:
            return frozenset()
        return self._draft.lexicon.terms(self._draft.conversation.turns[quoted.turn].content)

    def _weigh(self, item: Item, spans: list[Span], quoted: Passage | None) -> None:
        """A claim that the person's own words do not bear out says whose it is."""
        share, names = self._support.share, names_in(item.text)
        is_unsaid = share(item.text, "user", "carried") < _LEAST_OWN
        if not spans:
            return
        if is_unsaid and spans[0].speaker == "pasted" and share(item.text, "assistant") < _LEAST_OWN:
            item.kind, item.note = "fact", FROM_PASTED
            return
        names_only_its_own = share(names, "assistant") and not share(names, "user", "pasted", "carried")
        offers = [span for span in spans if span.speaker == "assistant"]
        is_doubtful = item.kind == "decision" and not quoted and offers and (is_unsaid or names_only_its_own)
        if is_doubtful and not says_taken_up(item.text) and not self._is_taken_up(item.text, offers):
            if all(span.passage.turn > self._last_word for span in offers):
                item.kind, item.note = "fact", ONLY_SUGGESTED
            elif self._support.is_left_at(names, max(span.passage.turn for span in offers)):
                item.kind, item.note = "fact", FROM_ANSWER
            else:
                item.role = "suggestion"

    def _is_taken_up(self, claim: str, spans: list[Span]) -> bool:
        """Whether the person's next message after one of these agrees or picks, and not just to something else."""
        turns, terms = {span.passage.turn for span in spans}, self._draft.lexicon.terms(claim)
        return any(
            self._agrees(reply, terms, earlier.answer)
            for earlier, later in pairwise(self._draft.exchanges)
            if any(unit.turn in turns for unit in earlier.answer)
            for reply in later.said
        )

    def _agrees(self, reply: Unit, claimed: frozenset[str], answer: Sequence[Unit]) -> bool:
        found = links(self._draft)
        if reply in found.picks:
            return any(unit.terms & claimed for unit in (reply, *found.answered[reply]))
        if reply.cues.isdisjoint(ASSENT_CUES):
            return False
        offered = self._draft.lexicon.terms(" ".join(names_in(unit.text) for unit in answer if unit.is_prose))
        return bool(reply.terms & claimed) or reply.terms.isdisjoint(offered)
