"""Preferences that are offered for the personal profile: standing rules, and those that recur across projects."""

from typing import NamedTuple

from bundles.model import Item
from pipeline.text.words import likeness
from toffee_app.errors import ToffeeError
from toffee_app.memory import store
from toffee_app.memory.intake import Change, take_in
from toffee_app.memory.rivals import claim_of
from toffee_app.memory.selection import is_personal_rule
from toffee_app.memory.store import PROFILE

_ALIKE = 0.6


class Offer(NamedTuple):
    item: Item
    projects: list[str]


def offers() -> list[Offer]:
    """Those that were neither taken into the profile nor declined, the most widely held first."""
    stored = store.load()
    profile = stored.find(PROFILE)
    groups: list[list[tuple[Item, str]]] = []
    for project in stored.projects:
        for item in project.active if project is profile else (*project.active, *project.suggestions):
            if item.kind != "preference":
                continue
            if group := next((members for members in groups if _are_alike(members[0][0], item)), None):
                group.append((item, project.name))
            else:
                groups.append([(item, project.name)])
    settled = {*profile.forgotten, *(item.id for item in profile.items)}
    found = [
        Offer(members[0][0], sorted({name for _, name in members}))
        for members in groups
        if not any(item.id in settled for item, _ in members)
    ]
    offered = [offer for offer in found if len(offer.projects) > 1 or is_personal_rule(offer.item)]
    return sorted(offered, key=lambda offer: -len(offer.projects))


def accept(item_id: str) -> Change:
    """The line keeps its date and source."""
    with store.changing() as stored:
        item = _offered(item_id)
        home = next(project for project in stored.projects if item in (*project.items, *project.suggestions))
        profile = stored.find_or_start(PROFILE)
        profile.date(item, home.time_of(item))
        if item.source in home.first_seen:
            profile.first_seen[item.source] = home.first_seen[item.source]
        item.likely, item.confirmed = False, True
        if source := home.sources.get(item.source):
            profile.sources[source.id] = source
        return take_in(profile, [item], [])


def decline(item_id: str) -> None:
    item = _offered(item_id)
    with store.changing() as stored:
        stored.find_or_start(PROFILE).forgotten.append(item.id)


def _offered(item_id: str) -> Item:
    found = [offer.item for offer in offers() if item_id and offer.item.id.startswith(item_id)]
    if len(found) != 1:
        raise ToffeeError(f"{item_id!r} is not the id of an offered preference. `toffee memory profile` lists them.")
    return found[0]


def _are_alike(one: Item, other: Item) -> bool:
    # "Tabs, not spaces" is unlike "spaces, not tabs", and "use emoji" unlike "never use emoji".
    first, second = claim_of(one.text), claim_of(other.text)
    if first.wanted or second.wanted:
        return first.values == second.values and likeness(first.wanted, second.wanted) >= _ALIKE
    return likeness(frozenset().union(*first.against), frozenset().union(*second.against)) >= _ALIKE
