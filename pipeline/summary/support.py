"""The sentences of the conversation that a statement rests on."""

from collections import defaultdict

from pipeline.draft import Draft, Unit
from pipeline.scoring.usage import usage

_MOST_UNITS = 3
_LEAST_GAIN = 0.15  # of the statement's weight, for each unit that is cited
_OWN_WORDS_FAVOUR = 1.3


class Support:
    def __init__(self, draft: Draft) -> None:
        used = usage(draft)
        self._draft = draft
        self._rarity = dict(zip(used.ids, used.rarity.tolist(), strict=True))
        self._holders: dict[str, list[int]] = defaultdict(list)
        for unit in draft.units:
            for term in unit.terms:
                self._holders[term].append(unit.number)

    def of(self, statement: str) -> list[Unit]:
        """The best first. Of equals the later counts, since it is the later that stands."""
        wanted = {term for term in self._draft.lexicon.terms(statement) if term in self._rarity}
        whole = sum(self._rarity[term] for term in sorted(wanted))
        found: list[Unit] = []
        while wanted and len(found) < _MOST_UNITS:
            gains: dict[int, float] = defaultdict(float)
            for term in sorted(wanted):
                for number in self._holders[term]:
                    gains[number] += self._rarity[term]
            best = self._draft.units[max(gains, key=lambda number: (self._merit(number, gains[number]), number))]
            if found and gains[best.number] < _LEAST_GAIN * whole:
                break
            found.append(best)
            wanted -= best.terms
        return found

    def _merit(self, number: int, gain: float) -> float:
        unit = self._draft.units[number]
        return gain * (_OWN_WORDS_FAVOUR if unit.speaker == "user" else 1) / (1 + len(unit.terms) / 60)
