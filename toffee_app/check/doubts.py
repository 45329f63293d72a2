"""Decisions whose subject a later turn reopens. Only a reader can say which of them were reversed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bundles.model import Item
from pipeline.draft import Exchange
from pipeline.stages.decisions.links import ASSENT_CUES
from pipeline.stages.decisions.reopening import reopened_by
from pipeline.text.words import share_within
from toffee_app.check.sources import Chat
from toffee_app.check.words import Wording

_COMMON_SHARE = 0.3  # a term that more of the prompts use names the whole work, and no one subject
_LEAST_COMMON = 3
_MOST_SENTENCES = 2
_NAMING_SHARE = 0.5  # of a choice's terms


@dataclass(frozen=True)
class Doubt:
    chat: Chat
    decision: Item
    turn: int
    words: str  # the person's, in that turn
    went_on_with: str  # a rejected option that the chat ends with, in place of the choice


def doubts(chat: Chat, items: Sequence[Item]) -> Iterator[Doubt]:
    lexicon, exchanges = chat.draft.lexicon, chat.draft.exchanges
    uses = Counter(term for exchange in exchanges for term in exchange.said_terms)
    common = {term for term, count in uses.items() if count > max(_LEAST_COMMON, _COMMON_SHARE * len(exchanges))}
    for item in items:
        if item.kind != "decision" or item.role or not item.turns:
            continue
        turned_down = lexicon.terms(" ".join(item.rejected))
        named = lexicon.terms(lexicon.pattern("<choosing>").sub(" ", item.text))
        subject = named - turned_down - common or named
        rivals = turned_down - named - common
        later = [exchange for exchange in exchanges if exchange.said and exchange.said[0].turn > max(item.turns)]
        onward = [*_cited_in_passing(item, subject, exchanges), *later]
        option, turning = _taken_up(chat, item, subject, onward)
        if reopening := turning or reopened_by(subject, rivals, later) or _left_behind(subject, onward):
            yield Doubt(chat, item, *_telling_words(reopening, subject | rivals), "" if item.confirmed else option)


def _cited_in_passing(decision: Item, subject: frozenset[str], exchanges: Sequence[Exchange]) -> list[Exchange]:
    """An AI's statement cites the last turn that shares its words, which may be the one that reverses it."""
    if decision.origin != "model":
        return []
    cited = [each for each in exchanges if each.said and each.said[0].turn == max(decision.turns)]
    naming = [unit for each in cited for unit in each.said if share_within(subject, unit.terms) >= _NAMING_SHARE]
    if not naming or any(unit.cues & ASSENT_CUES for unit in naming):
        return []
    earlier = (each for each in exchanges if each.number < cited[0].number)
    return cited if any(share_within(subject, each.answer_terms) >= _NAMING_SHARE for each in earlier) else []


def _taken_up(
    chat: Chat, decision: Item, subject: frozenset[str], later: list[Exchange]
) -> tuple[str, Exchange | None]:
    """A rejected option that several answers name after their last word of the choice, and where that began."""
    # Unless the person raises the choice again, the chat may only have moved to another subject.
    raised = next((each for each in reversed(later) if share_within(subject, each.said_terms) >= _NAMING_SHARE), None)
    if raised is None:
        return "", None
    for option in decision.rejected:
        own = chat.draft.lexicon.terms(option)
        last = max((each.number for each in later if each.answer_terms & (subject - own)), default=-1)
        naming = [
            unit
            for exchange in later
            if exchange.number > last and exchange.number >= raised.number
            for unit in exchange.answer
            if own and own <= unit.terms and Wording([unit.text]).holds(option)
        ]
        if len({unit.exchange for unit in naming}) > 1 and not all("negation" in unit.cues for unit in naming):
            return option, raised
    return "", None


def _left_behind(subject: frozenset[str], later: list[Exchange]) -> Exchange | None:
    """The person names the choice again, in whatever words, and no answer speaks of it from then on."""
    for exchange in reversed(later):
        if share_within(subject, exchange.answer_terms) >= _NAMING_SHARE:
            break
        if any(share_within(subject, unit.terms) >= _NAMING_SHARE for unit in exchange.said):
            return exchange
    return None


def _telling_words(exchange: Exchange, terms: frozenset[str]) -> tuple[int, str]:
    best = max(exchange.said, key=lambda unit: len(unit.terms & terms))
    said = [unit for unit in exchange.said if unit.turn == best.turn and unit.number >= best.number]
    return best.turn, " ".join(unit.text for unit in said[:_MOST_SENTENCES])
