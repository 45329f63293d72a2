"""Taking out of memory what the person has dropped or hidden in review since it was fed."""

from collections.abc import Callable, Sequence

from bundles.model import Item
from pipeline.text.words import share_within, words_of
from toffee_app.memory.intake import identity
from toffee_app.memory.store import Project

_REWORDED_SHARE = 0.6


def erase_dropped(project: Project, dropped: Sequence[Item]) -> None:
    """They do not count as forgotten, so undoing the drop and feeding again brings them back."""
    held = [*project.items, *project.suggestions]
    project.erase({item.id for item in held if is_dropped(item, dropped)})


def is_dropped(item: Item, dropped: Sequence[Item]) -> bool:
    return any(_repeats(item, other) for other in dropped)


def redact_again(project: Project, source: str, clean: Callable[[str], str]) -> None:
    for item in (*project.items, *project.suggestions):
        if item.source == source:
            item.text, item.reason, item.outline, item.label = map(
                clean, (item.text, item.reason, item.outline, item.label)
            )
            item.rejected = [clean(option) for option in item.rejected]
            old_id, item.id = item.id, identity(item)
            for other in project.items:
                other.superseded_by = item.id if other.superseded_by == old_id else other.superseded_by
    project.items = list({item.id: item for item in project.items}.values())
    if source in project.sources:
        project.sources[source].title = clean(project.sources[source].title)


def _repeats(item: Item, dropped: Item) -> bool:
    if item.source != dropped.source:
        return False
    own, gone = words_of(item.text), words_of(dropped.text)
    if _holds(gone, own):
        return True
    if dropped.kind != "entity" and not set(item.turns) & set(dropped.turns):
        return False
    is_reworded = item.origin == "model" and share_within(frozenset(own), set(gone)) >= _REWORDED_SHARE
    return is_reworded or any(_holds(words_of(text), gone) for text in (item.text, item.reason, *item.rejected))


def _holds(whole: list[str], part: list[str]) -> bool:
    return bool(part) and f" {' '.join(part)} " in f" {' '.join(whole)} "
