"""Checks a bundle against the conversations that it came from, with no network."""

from collections.abc import Sequence
from dataclasses import dataclass

from bundles.model import Bundle, Item
from bundles.render import is_named_in, one_line, render
from parsers.model import Conversation
from pipeline.draft import Draft
from pipeline.merge import merge
from pipeline.summary.checker import PERSONS_OWN
from pipeline.text.words import share_within
from toffee_app.check.quiz import Quiz, draw_quiz
from toffee_app.check.sources import drafts_of, find_sources
from toffee_app.check.words import SourceWords
from toffee_app.handoff.sources import Readable

_LEAST_DECISIONS_KEPT = 0.5
_SAME_DECISION = 0.6  # the share of a decision's terms that a restatement holds


@dataclass(frozen=True)
class Unsupported:
    item: Item
    words: list[str]  # those that its turns lack


@dataclass(frozen=True)
class Report:
    entities: list[Item]  # found afresh in the source, as are the decisions
    missing_entities: list[Item]
    decisions: list[Item]
    missing_decisions: list[Item]
    items_checked: int
    unsupported: list[Unsupported]
    quiz: Quiz
    problems: list[str]

    @property
    def entity_coverage(self) -> float:
        return 1 - len(self.missing_entities) / len(self.entities) if self.entities else 1.0

    @property
    def passed(self) -> bool:
        return not self.problems


def check(bundle: Bundle, sources: Sequence[Readable] = ()) -> Report:
    """Looks for the bundle's conversations in `sources`, then in the library."""
    conversations = find_sources(bundle, sources)
    drafts = drafts_of(bundle, conversations)
    found = [item for item in merge(drafts) if item.status == "active"]
    text = render(bundle)
    printed = [item for item in bundle.items if item.selected and item.status == "active"]
    entities = list({item.text: item for item in found if item.kind == "entity"}.values())
    decisions = [item for item in found if item.kind == "decision"]
    missing_decisions = [decision for decision in decisions if not _is_stated(decision, printed, drafts[0])]
    # What the person wrote in review, and their profile, claim no turn.
    quoted = [item for item in printed if item.origin != "review" and item.source]
    by_source = {draft.source.id: SourceWords(draft, raw) for draft, raw in zip(drafts, conversations, strict=True)}
    first = by_source[drafts[0].source.id]
    lacking = ((item, by_source.get(item.source, first).lacking(item)) for item in quoted)
    unsupported = [Unsupported(item, words) for item, words in lacking if words]
    return Report(
        entities=entities,
        missing_entities=[entity for entity in entities if not is_named_in(one_line(entity.text), text)],
        decisions=decisions,
        missing_decisions=missing_decisions,
        items_checked=len(quoted),
        unsupported=unsupported,
        quiz=draw_quiz(drafts, found, any(map(_held_secrets, drafts, conversations))),
        problems=_problems(bundle, len(decisions), len(missing_decisions), len(unsupported)),
    )


def _held_secrets(draft: Draft, raw: Conversation) -> bool:
    clean = draft.conversation
    is_framed_alike = (clean.title, clean.instructions) == (raw.title, raw.instructions)
    return not is_framed_alike or any(clean.turns[turn] != raw.turns[turn] for turn in draft.turns)


def _problems(bundle: Bundle, decisions: int, missing: int, unsupported: int) -> list[str]:
    problems = []
    # A model may rightly disagree with the local engine, which is the judge here, about most of them.
    needed = decisions * _LEAST_DECISIONS_KEPT if bundle.engine == "local" else min(decisions, 1)
    if decisions - missing < needed:
        problems.append(f"the bundle lacks {missing} of the source's {decisions} decisions")
    elif decisions and not any(item.kind == "decision" and item.selected for item in bundle.items):
        problems.append("the source has decisions, and the bundle states none as decided")
    if unsupported:
        problems.append(f"the source does not support {unsupported} of the bundle's items")
    return problems


def _is_stated(decision: Item, printed: Sequence[Item], draft: Draft) -> bool:
    terms = draft.lexicon.terms(decision.text)

    def states(item: Item) -> bool:
        if item.id == decision.id or share_within(terms, draft.lexicon.terms(item.text)) >= _SAME_DECISION:
            return True
        reworded = item.origin in ("model", "review") and item.source == decision.source
        return reworded and any(one.overlaps(other) for one in item.passages for other in decision.passages)

    return any(states(item) for item in printed if item.kind in PERSONS_OWN)
