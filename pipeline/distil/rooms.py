"""Topic rooms: a broad one from a fixed list, and up to two named by the conversation's own recurring words."""

import tomllib
from collections import Counter
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import numpy as np

from pipeline.distil.keywords import is_joined, keywords, phrases, word_set
from pipeline.distil.model import MAX_ROOMS
from pipeline.distil.reading import Reading
from pipeline.distil.vectors import Vector, summed, unit, weight_of

ELSEWHERE = "general"
_LEAST_LIKENESS = 0.2
_SUBJECTS = 4  # of one conversation, so that its exchanges share rooms
_LEAST_MENTIONS = 3
_TITLE_BOOST = 3
_SEED_BOOST = 0.1
_TELLING_WORDS = 30


@cache
def broad_rooms() -> dict[str, list[str]]:
    rooms = tomllib.loads((files("toffee_assets") / "search" / "rooms.toml").read_text(encoding="utf-8"))
    return {name: seeds.split() for name, seeds in rooms.items()}


@cache
def _room_vectors() -> Vector:
    return unit(np.array([summed(filter(str.isascii, seeds)) for seeds in broad_rooms().values()]))


class Rooms:
    def __init__(self, title: str, readings: Sequence[Reading], stop: frozenset[str]) -> None:
        self._subjects = _subjects(title, readings, stop)
        counts: Counter[str] = Counter()
        for reading in readings:
            counts.update(reading.counts)
        self._overall = _likeness(counts)

    def of(self, reading: Reading) -> list[str]:
        likeness = (_likeness(reading.counts) + self._overall) / 2
        broad = list(broad_rooms())[likeness.argmax()] if likeness.max() >= _LEAST_LIKENESS else None
        own = [name for name in self._subjects if all(word in reading.counts for word in keywords(name))]
        return list(dict.fromkeys([broad, *own] if broad else own))[:MAX_ROOMS] or [ELSEWHERE]


def _likeness(counts: Counter[str]) -> Vector:
    telling = [word for word, _ in counts.most_common(_TELLING_WORDS)]
    # The embeddings know little Chinese or Japanese, so there a room's own words have to be present.
    seeded = [sum(seed in counts for seed in seeds if not seed.isascii()) for seeds in broad_rooms().values()]
    known = [word for word in telling if word.isascii() and word.isalpha()]
    likeness: Vector = _room_vectors() @ unit(summed(known)) * min(1.0, 2 * len(known) / max(len(telling), 1))
    return likeness + _SEED_BOOST * np.array(seeded, dtype=np.float32)


def _subjects(title: str, readings: Sequence[Reading], stop: frozenset[str]) -> list[str]:
    asked = Counter(name for each in readings for sentence in each.prompt for name in _names(sentence.text))
    mentions = asked.copy()
    for reading in readings:
        mentions.update(name for each in reading.answer if not each.is_code for name in _names(each.text))
    titled = set(_names(title))

    def worth(name: str) -> float:
        return float((mentions[name] * (1 + asked[name])) ** 0.5 * weight_of(name) ** 2) * (
            _TITLE_BOOST if name in titled else 1
        )

    names = [name for name in mentions if name in titled or (name in asked and mentions[name] >= _LEAST_MENTIONS)]
    by_singular: dict[str, str] = {}
    for name in sorted((name for name in names if name not in stop), key=worth, reverse=True):
        by_singular.setdefault(name.removesuffix("s"), name)
    return list(by_singular.values())[:_SUBJECTS]


def _names(text: str) -> list[str]:
    stop, general = word_set("stop"), word_set("general")
    return [
        name
        for name in (keywords(text) if text.isascii() else phrases(text))
        if (2 <= len(name) <= 8 if is_joined(name) else 3 <= len(name) <= 20 and not name[0].isdigit())
        and name not in general
        and name not in stop
    ]
