"""Ranking the exchanges that gave an item of one kind, with a change of mind above what it replaced."""

import sqlite3
from collections.abc import Sequence

from bundles.model import Kind
from pipeline.distil.vectors import embed
from toffee_app.memory.rivals import claim_of, clash
from toffee_app.search import stored_items
from toffee_app.search.places import Place, place_of
from toffee_app.search.query import Query
from toffee_app.search.snapshot import Mask, Snapshot
from toffee_app.search.stored_items import StoredItem

_CHOICES = ("decision", "preference", "fact")
_SURE_BONUS = 0.3  # beside the item's cosine with the query
_CHANGE_SHARE = 0.7  # of a hit's score, which a change of mind that names no rival needs to rise above it
_COMPARED_ITEMS = 20  # of one exchange
_COMPARED_PLACES = 30


def best_of_kind(
    connection: sqlite3.Connection, snapshot: Snapshot, allowed: Mask, places: Sequence[Place], kind: Kind, query: Query
) -> list[Place]:
    """`places` each have an item of the kind. They rank higher where the item itself matches."""
    subject = embed(" ".join(query.words))

    def with_items(place: Place, items: list[StoredItem]) -> Place:
        fits = [
            float(embed(" ".join([item.text, *item.rejected])) @ subject) + _SURE_BONUS * (not item.likely)
            for item in items[:_COMPARED_ITEMS]
        ]
        best_first = [items[at] for at in sorted(range(len(fits)), key=lambda at: -fits[at])]
        return place._replace(score=place.score + max(fits), items=[*best_first, *items[_COMPARED_ITEMS:]])

    stored = stored_items.load(connection, kind, [place.exchange for place in places])
    found = [with_items(place, stored[place.exchange]) for place in places if place.exchange in stored]
    found.sort(key=lambda place: -place.score)
    if not query.words or kind not in _CHOICES:
        return found

    best = found[:_COMPARED_PLACES]
    # A change of mind often does not repeat the words of the query.
    for place in best:
        later = place.items[0].changed_in
        is_wanted = later and allowed[snapshot.row_of(later)] and all(each.exchange != later for each in best)
        if is_wanted and (items := stored_items.load(connection, kind, [later])):
            best.append(with_items(place_of(connection, later, 0.0), items[later]))
    taken = {place.exchange for place in best}
    return [*_newer_first(best), *(place for place in found if place.exchange not in taken)]


def _newer_first(places: list[Place]) -> list[Place]:
    """Each keeps its rank, but for being preceded by whatever overturned it, whose score it shares."""
    ordered: dict[int, Place] = {}
    seen: set[int] = set()

    def put(place: Place, score: float) -> None:
        if place.exchange not in seen:
            seen.add(place.exchange)
            for later in places:
                if later.exchange not in seen and later.is_after(place) and _overturns(later, place):
                    put(later, score)
            ordered[place.exchange] = place._replace(score=score)

    for place in places:
        put(place, place.score)
    return list(ordered.values())


def _overturns(later: Place, earlier: Place) -> bool:
    was, now = earlier.items[0], later.items[0]
    if was.changed_in == later.exchange:
        return True
    claim = claim_of(now.text, now.rejected)
    old = claim_of(was.text, was.rejected)
    is_related = later.conversation == earlier.conversation or bool(old.wanted & claim.wanted)
    is_near = is_related and later.score >= _CHANGE_SHARE * earlier.score
    return (claim.is_change and is_near) or bool(clash(old, claim))
