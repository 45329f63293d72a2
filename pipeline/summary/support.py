"""The words of the conversation that a statement rests on."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from bundles.model import Passage
from parsers.agents.steps import ASK_USER
from parsers.model import Turn
from pipeline.draft import Draft

_MOST_CITED = 3
_LEAST_GAIN = 0.12  # of the statement's weight, for each passage that is cited
_MOST_WEIGHED = 45.0  # a long statement draws on many passages, and each holds little of it
_OWN_CLAIM_FAVOUR = 2.5  # for the person's words, where the statement is of their choice or wish
_LONG_TERMS = 200
_COMMONEST = 500  # of a term's passages, only this many of the latest are weighed
# A summary's own way of speaking, which is no trace of the conversation.
_NARRATION = """ask asked request said told want wanted suggested answer answered reply replies user assistant chat
conversation pending wait next last latest earlier yet never still decided rejected reason confirmed"""


class Span(NamedTuple):
    passage: Passage
    speaker: str  # "user" for whatever the person said or chose
    terms: frozenset[str]


class Support:
    def __init__(self, draft: Draft) -> None:
        self._lexicon = draft.lexicon
        self._narration = draft.lexicon.terms(_NARRATION)
        self._spans = sorted(_spans(draft), key=lambda span: (span.passage.turn, span.passage.start))
        self._holders: dict[str, list[int]] = defaultdict(list)
        for number, span in enumerate(self._spans):
            for term in span.terms:
                self._holders[term].append(number)

    def of(self, statement: str, is_persons_own: bool = False, beside: frozenset[str] = frozenset()) -> list[Span]:
        """The best first; of equals the later, since it is the later that stands. `beside` is accounted for already."""
        weights = self._weights(statement)
        whole = min(sum(weights.values()), _MOST_WEIGHED)
        wanted = {term: weight for term, weight in weights.items() if term in self._holders and term not in beside}
        names = self._lexicon.terms(names_in(statement))
        found: list[Span] = []
        while len(found) + bool(beside) < _MOST_CITED:
            # One word in common is chance, unless it is a name or all that the statement has.
            gains = {
                number: gain
                for number, terms in self._shared(wanted).items()
                if (gain := sum(map(wanted.__getitem__, terms))) >= _LEAST_GAIN * whole
                if len(terms) > 1 or terms[0] in names or gain * 2 > whole
            }
            if not gains:
                break
            found.append(self._best(gains, _OWN_CLAIM_FAVOUR if is_persons_own else 1))
            wanted = {term: weight for term, weight in wanted.items() if term not in found[-1].terms}
        return found

    def share(self, statement: str, *speakers: str) -> float:
        """How much of the statement those speakers' words hold, or anyone's, its rare terms counting more."""
        weights = self._weights(statement)
        held = (
            weight
            for term, weight in weights.items()
            if any(not speakers or self._spans[number].speaker in speakers for number in self._holders.get(term, ()))
        )
        return sum(held) / (sum(weights.values()) or 1)

    def is_left_at(self, names: str, turn: int) -> bool:
        """Whether the conversation has some of these names, and no turn after that one has any."""
        holders = [self._holders[term] for term in self._lexicon.terms(names) if term in self._holders]
        return bool(holders) and all(self._spans[numbers[-1]].passage.turn <= turn for numbers in holders)

    def _weights(self, statement: str) -> dict[str, float]:
        """A term that the conversation lacks is mostly rewording, and weighs like a common one."""
        terms = sorted(self._lexicon.terms(statement) - self._narration)
        return {
            term: math.log(1 + len(self._spans) / len(self._holders[term])) if term in self._holders else 1.0
            for term in terms
        }

    def _shared(self, wanted: dict[str, float]) -> dict[int, list[str]]:
        shared = defaultdict(list)
        for term in wanted:
            for number in self._holders[term][-_COMMONEST:]:
                shared[number].append(term)
        return shared

    def _best(self, gains: dict[int, float], favour: float) -> Span:
        def merit(number: int) -> tuple[float, int]:
            span = self._spans[number]
            return gains[number] / (1 + len(span.terms) / _LONG_TERMS) * (
                favour if span.speaker == "user" else 1
            ), number

        return self._spans[max(gains, key=merit)]


def is_persons(turn: Turn) -> bool:
    """An agent can ask through a tool, whose result is the question and then the person's answer."""
    return turn.role == "user" or bool(turn.tool and turn.tool.name == ASK_USER and "\n" in turn.content.strip())


def names_in(statement: str) -> str:
    """Roughly: its words with a capital or a digit, but for the first."""
    return " ".join(word for word in statement.split()[1:] if word != word.lower() or re.search(r"\d", word))


def _spans(draft: Draft) -> Iterator[Span]:
    """Besides the units: the items of a pasted bundle, an agent's commands, and the answers to its questions."""
    yield from (Span(unit.passage, unit.speaker, unit.terms) for unit in draft.units)
    for item in draft.found:
        if item.origin == "carried":
            yield Span(item.passages[0], "carried", draft.lexicon.terms(" ".join([item.text, *item.rejected])))
    for turn in draft.packed_turns:
        if turn.tool and is_persons(turn):
            yield Span(Passage(turn.index, 0, len(turn.content)), "user", draft.lexicon.terms(turn.content))
        elif turn.tool:
            did = " ".join([turn.tool.command, *turn.tool.changed])
            yield Span(Passage(turn.index, 0, 0), "tool", draft.lexicon.terms(did))
