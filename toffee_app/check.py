"""Checks a bundle against the conversations that it came from, with no network."""

from collections.abc import Sequence
from dataclasses import dataclass

from bundles.model import Bundle, Item
from bundles.render import is_named_in, one_line, render
from parsers.model import Conversation, Turn
from pipeline.draft import Draft
from pipeline.llm.findings import LEAST_SUPPORT, PERSONS_OWN
from pipeline.words import share_within, terms_of, words_of
from toffee_app.check_sources import drafts_of, find_sources
from toffee_app.quiz import Quiz, draw_quiz
from toffee_app.sources import Source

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


def check(bundle: Bundle, sources: Sequence[Source] = ()) -> Report:
    """Looks for the bundle's conversations in `sources`, then in the library."""
    conversations = find_sources(bundle, sources)
    drafts = drafts_of(bundle, conversations)
    found = [item for item in _merged(drafts) if item.status == "active"]
    text = render(bundle)
    printed = [item for item in bundle.items if item.selected and item.status == "active"]
    entities = list({item.text: item for item in found if item.kind == "entity"}.values())
    decisions = [item for item in found if item.kind == "decision"]
    missing_decisions = [decision for decision in decisions if not _is_stated(decision, printed, drafts[0])]
    quoted = [item for item in printed if item.origin != "review"]
    by_source = {draft.source.id: _Words(draft, raw) for draft, raw in zip(drafts, conversations, strict=True)}
    unsupported = [Unsupported(item, words) for item in quoted if (words := _lacking(item, by_source))]
    return Report(
        entities=entities,
        missing_entities=[entity for entity in entities if not is_named_in(one_line(entity.text), text)],
        decisions=decisions,
        missing_decisions=missing_decisions,
        items_checked=len(quoted),
        unsupported=unsupported,
        quiz=draw_quiz(drafts, found),
        problems=_problems(bundle, len(decisions), len(missing_decisions), len(unsupported)),
    )


def _merged(drafts: Sequence[Draft]) -> list[Item]:
    from pipeline.merge import merge

    return merge(drafts) if len(drafts) > 1 else drafts[0].items


def _problems(bundle: Bundle, decisions: int, missing: int, unsupported: int) -> list[str]:
    problems = []
    # A model may rightly disagree with the local engine, which is the judge here, about most of them.
    needed = decisions * _LEAST_DECISIONS_KEPT if bundle.engine == "local" else min(decisions, 1)
    if decisions - missing < needed:
        problems.append(f"the bundle lacks {missing} of the source's {decisions} decisions")
    if unsupported:
        problems.append(f"the source does not support {unsupported} of the bundle's items")
    return problems


def _is_stated(decision: Item, printed: Sequence[Item], draft: Draft) -> bool:
    terms = draft.lexicon.terms(decision.text)

    def states(item: Item) -> bool:
        if item.id == decision.id or share_within(terms, draft.lexicon.terms(item.text)) >= _SAME_DECISION:
            return True
        reworded = item.origin in ("model", "review") and item.source == decision.source
        return reworded and any(
            one.turn == other.turn and one.start < other.end and other.start < one.end
            for one in item.passages
            for other in decision.passages
        )

    return any(states(item) for item in printed if item.kind in PERSONS_OWN)


class _Words:
    """The terms of a conversation's turns, with and without its secrets, since a bundle may be either."""

    def __init__(self, draft: Draft, raw: Conversation) -> None:
        self.lexicon = draft.lexicon
        self._versions = (draft.conversation, raw)
        self._by_turn: dict[int, frozenset[str]] = {}

    def of(self, turns: Sequence[int]) -> frozenset[str]:
        if not turns:
            return self._terms([text for each in self._versions for text in (each.title, *each.instructions)])
        return frozenset().union(*(self._of_turn(turn) for turn in turns if 0 <= turn < len(self._versions[0].turns)))

    def _of_turn(self, turn: int) -> frozenset[str]:
        if turn not in self._by_turn:
            self._by_turn[turn] = self._terms([text for each in self._versions for text in _texts(each.turns[turn])])
        return self._by_turn[turn]

    def _terms(self, texts: list[str]) -> frozenset[str]:
        return terms_of(words_of("\n".join(dict.fromkeys(texts))), frozenset())


def _texts(turn: Turn) -> list[str]:
    return [turn.content, *turn.files, *([turn.tool.name, turn.tool.command, *turn.tool.changed] if turn.tool else [])]


def _lacking(item: Item, by_source: dict[str, _Words]) -> list[str]:
    """The words for which an item is unsupported. An excerpt may add joining words; a model may also reword."""
    source = by_source.get(item.source) or next(iter(by_source.values()))
    known = source.of(item.turns)
    lacking: list[str] = []
    for text in (item.text, item.reason, *item.rejected):
        terms = source.lexicon.terms(text)
        if item.origin == "model" and item.kind != "code" and share_within(terms, known) >= LEAST_SUPPORT:
            continue
        lacking += [word for word in words_of(text) if source.lexicon.terms(word) - known]
    return list(dict.fromkeys(lacking))
