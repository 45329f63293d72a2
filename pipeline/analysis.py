"""Findings that several stages share, worked out once for each draft."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from math import log
from typing import TypeVar, TypeVarTuple

from pipeline.draft import Draft

Result = TypeVar("Result")
Subjects = TypeVarTuple("Subjects")


def once(analyse: Callable[[Draft, *Subjects], Result]) -> Callable[[Draft, *Subjects], Result]:
    @wraps(analyse)
    def remembered(draft: Draft, *subjects: *Subjects) -> Result:
        key = (analyse, subjects)
        if key not in draft.analyses:
            draft.analyses[key] = analyse(draft, *subjects)
        result: Result = draft.analyses[key]
        return result

    return remembered


@dataclass
class Usage:
    """In which exchanges each term is used, and by whom."""

    prompts: dict[str, list[int]]
    answers: dict[str, list[int]]
    rarity: dict[str, float]
    in_code: frozenset[str]

    def introduced_by_assistant(self, term: str) -> int | None:
        """The exchange whose answer first used the term, if the person had not used it by then."""
        answers, prompts = self.answers.get(term), self.prompts.get(term)
        return answers[0] if answers and (not prompts or prompts[0] > answers[0]) else None

    def weight(self, terms: frozenset[str] | set[str]) -> float:
        # Rarities are multiples of 1/64, so the sum is exact in whatever order a set yields them.
        return sum([self.rarity.get(term, 1.0) for term in terms])


@once
def usage(draft: Draft) -> Usage:
    prompts: dict[str, list[int]] = defaultdict(list)
    answers: dict[str, list[int]] = defaultdict(list)
    for exchange in draft.exchanges:
        for term in exchange.prompt_terms:
            prompts[term].append(exchange.number)
        for term in exchange.answer_terms:
            answers[term].append(exchange.number)
    counts = Counter(term for unit in draft.units for term in unit.terms)
    total = len(draft.units) + 2
    rarity = {term: max(1, round(64 * log(total / count) / log(total))) / 64 for term, count in counts.items()}
    in_code = frozenset().union(*(unit.terms for unit in draft.units if unit.form == "code"))
    return Usage(dict(prompts), dict(answers), rarity, in_code)
