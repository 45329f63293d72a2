"""Preferences that recur across projects, offered for the personal profile."""

from typing import NamedTuple

from bundles.model import Item
from pipeline.text.cues import Lexicon, lexicon_for
from pipeline.text.words import likeness, words_of
from toffee_app.errors import ToffeeError
from toffee_app.memory import projects, store
from toffee_app.memory.intake import Change
from toffee_app.memory.store import PROFILE

_ALIKE = 0.6
_EMPHASIS = "always never prefer"


class Offer(NamedTuple):
    item: Item
    projects: list[str]


class _Wording(NamedTuple):
    terms: frozenset[str]
    is_negative: bool

    def is_like(self, other: "_Wording") -> bool:
        return self.is_negative == other.is_negative and likeness(self.terms, other.terms) >= _ALIKE


def offers() -> list[Offer]:
    """Preferences that two or more projects hold, and that were neither taken into the profile nor declined."""
    stored = store.load()
    profile = stored.find(PROFILE)
    held = [(item, project.name) for project in stored.projects for item in project.active if item.kind == "preference"]
    lexicon = lexicon_for(item.text for item, _ in held)
    groups: list[tuple[_Wording, list[tuple[Item, str]]]] = []
    for item, name in held:
        wording = _wording(item, lexicon)
        if group := next((members for first, members in groups if first.is_like(wording)), None):
            group.append((item, name))
        else:
            groups.append((wording, [(item, name)]))
    settled = {*profile.forgotten, *(item.id for item in profile.items)}
    found = [
        Offer(members[0][0], sorted({name for _, name in members}))
        for _, members in groups
        if not any(item.id in settled for item, _ in members)
    ]
    return sorted((offer for offer in found if len(offer.projects) > 1), key=lambda offer: -len(offer.projects))


def accept(item_id: str) -> Change:
    return projects.add(PROFILE, _offered(item_id).text, "preference")


def decline(item_id: str) -> None:
    item = _offered(item_id)
    with store.changing() as stored:
        stored.find_or_start(PROFILE).forgotten.append(item.id)


def _offered(item_id: str) -> Item:
    found = [offer.item for offer in offers() if item_id and offer.item.id.startswith(item_id)]
    if len(found) != 1:
        raise ToffeeError(f"{item_id!r} is not the id of an offered preference. `toffee memory profile` lists them.")
    return found[0]


def _wording(item: Item, lexicon: Lexicon) -> _Wording:
    # Only what is wanted counts: "tabs, not spaces" is unlike "spaces, not tabs".
    wanted = lexicon.pattern("<over>").split(item.text)[0]
    return _Wording(lexicon.terms(wanted) - lexicon.terms(_EMPHASIS), "negation" in lexicon.cues(words_of(wanted)))
