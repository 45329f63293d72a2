"""How each unit's terms are used in the rest of the conversation: what is new, what recurs, and who takes it up."""

from functools import cached_property
from itertools import chain

import numpy as np

from pipeline.draft import Draft, once


class Usage:
    """One entry for each term of each unit, in parallel arrays."""

    def __init__(self, draft: Draft) -> None:
        units = draft.units
        terms = list(chain.from_iterable(unit.terms for unit in units))
        self.ids = {term: number for number, term in enumerate(dict.fromkeys(terms))}
        self.term = np.fromiter(map(self.ids.__getitem__, terms), np.int64, len(terms))
        self.unit = np.repeat(np.arange(len(units)), [len(unit.terms) for unit in units])
        self.exchange = np.array([unit.exchange for unit in units], np.int64)[self.unit]
        self.said = np.array([unit.speaker == "user" for unit in units])[self.unit]
        self.answered = np.array([unit.speaker == "assistant" for unit in units])[self.unit]
        self.units, self.exchanges = len(units), len(draft.exchanges)
        self.counts = np.bincount(self.term, minlength=len(self.ids))
        # In 256ths, so that a sum is exact in whatever order a set yields its terms.
        self.rarity = np.ceil(256 * np.log((self.units + 2) / self.counts) / np.log(self.units + 2)) / 256

    @cached_property
    def mass(self) -> np.ndarray:
        """For each unit, the summed rarity of its terms."""
        return np.bincount(self.unit, self.rarity[self.term], self.units)

    def share(self, values: np.ndarray) -> np.ndarray:
        """For each unit, the mean of a value over its terms, the rare ones counting more."""
        shares: np.ndarray = np.bincount(self.unit, self.rarity[self.term] * values, self.units) / (self.mass + 1e-9)
        return shares

    def latest(self, values: np.ndarray, among: np.ndarray | slice = slice(None)) -> np.ndarray:
        """For each entry, the highest value that its term has among some entries, or -1."""
        highest = np.full(len(self.ids), -1, np.int64)
        np.maximum.at(highest, self.term[among], values[among])
        found: np.ndarray = highest[self.term]
        return found

    def occurs(self, among: np.ndarray, offset: int) -> np.ndarray:
        """For each entry, whether its term is among some entries of the exchange that many further on."""
        keys = self.term * (self.exchanges + 2) + self.exchange
        return np.isin(keys + offset, keys[among])

    def columns(self) -> dict[str, np.ndarray]:
        first_unit = self.units - self.latest(self.units - self.unit)
        is_new = first_unit == self.unit
        first_said = self.exchanges - self.latest(self.exchanges - self.exchange, self.said)
        last_said, last_used = self.latest(self.exchange, self.said), self.latest(self.exchange)
        _, distinct = np.unique(self.term * (self.exchanges + 2) + self.exchange, return_index=True)
        spread = np.bincount(self.term[distinct], minlength=len(self.ids))[self.term]
        first_exchange = self.exchanges - self.latest(self.exchanges - self.exchange)
        values = {
            "new": is_new,
            "new_here": first_exchange == self.exchange,
            "new_and_recurs": is_new & (last_used > self.exchange),
            "never_again": self.latest(self.unit) == self.unit,
            "ends_here": last_used == self.exchange,
            "only_here": self.counts[self.term] == 1,
            "said_before": first_said < self.exchange,
            "said_later": last_said > self.exchange,
            "taken_up": (first_said > self.exchange) & (last_said >= 0),
            "in_first_prompt": first_said == 0,
            "in_last_prompt": last_said == self.exchanges - 1,
            "in_last_exchange": last_used == self.exchanges - 1,
            "last_use": (last_used + 1) / self.exchanges,
            "spread": spread / self.exchanges,
            "in_prompt": self.occurs(self.said, 0),
            "in_next_prompt": self.occurs(self.said, 1),
            "in_answer": self.occurs(self.answered, 0),
            "in_next_answer": self.occurs(self.answered, 1),
            "in_previous_answer": self.occurs(self.answered, -1),
        }
        return {name: self.share(value) for name, value in values.items()} | {"mass": self.mass}


@once
def usage(draft: Draft) -> Usage:
    return Usage(draft)
