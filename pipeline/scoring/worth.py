"""The one scorer of worth: the chance that the next chat needs a unit."""

import numpy as np

from pipeline.draft import Draft
from pipeline.scoring import scorer
from pipeline.scoring.features import features, mean_by
from pipeline.stages.code.versions import linked_works
from pipeline.text.words import likeness, share_within

_LOOK_AHEAD = 8  # later works that one is compared with
_OF_WORKS = (
    *("in_work", "replaced", "versions", "named", "changed", "commissioned", "work_chars", "symbols"),
    *("works_left", "like_later", "within_later", "last_part_left"),
)
_AVERAGED = {f"work_{name}": name for name in ("ends_here", "said_later", "last_use")}
WORK_FEATURES = (*_OF_WORKS, *_AVERAGED)


def worth(draft: Draft) -> np.ndarray:
    return scorer.load("worth").predict(worth_features(draft)) if draft.units else np.zeros(0)


def worth_features(draft: Draft) -> dict[str, np.ndarray]:
    columns = features(draft)
    table = np.zeros((len(draft.units), len(_OF_WORKS)))
    group = np.arange(len(draft.units))
    latest = [work for work in linked_works(draft) if not work.replaced_by]
    places = {work: place for place, work in enumerate(latest)}
    parts = {part for work in latest for part in work.parts}
    # A block inside a drafted text is described as itself, so code comes last.
    for work in sorted(linked_works(draft), key=lambda work: work.is_code):
        if work in parts and work not in places:
            continue
        place = places.get(work, len(latest))
        later = [other for other in latest[place + 1 : place + 1 + _LOOK_AHEAD] if other.is_code == work.is_code]
        rows = [unit.number for part in work.parts for unit in part.units]
        group[rows] = rows[0]
        table[rows] = (
            *(1, work not in places, work.versions, bool(work.name), bool(work.changed_in), work.commissioned),
            *(len(work.text), len(work.symbols)),
            len(latest) - place,
            max((likeness(work.terms, other.terms) for other in later), default=0),
            max((share_within(work.terms, other.terms) for other in later), default=0),
            len(draft.exchanges) - max(part.exchange.number for part in work.parts),
        )
    means = {mean: mean_by(group, columns[name], columns["chars"]) for mean, name in _AVERAGED.items()}
    return columns | dict(zip(_OF_WORKS, table.T, strict=True)) | means
