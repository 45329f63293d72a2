"""Taking out of memory what the person has dropped or hidden in review since it was fed."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from bundles.model import Item
from pipeline.redacted import texts_of
from pipeline.text.words import words_of
from toffee_app.memory.intake import cleaned, identity
from toffee_app.memory.store import Project

if TYPE_CHECKING:
    from toffee_app.review.session import Review


class Withdrawal:
    """For one conversation of a review. False if nothing of it is dropped or hidden."""

    def __init__(self, review: Review, source: str) -> None:
        self._source, self._view = source, review.views[source]
        outgoing, turns = review.outgoing(source), self._view.conversation.turns
        self._title = outgoing.title
        self._dropped = [
            (at.turn, words_of(turns[at.turn].content[at.start : at.end])) for at in review.withheld(source)
        ]
        # Words that the conversation holds only in what was dropped, by which a model's rewording is known too.
        self._orphans = {word for _, words in self._dropped for word in words}
        for text in texts_of(outgoing) if self._dropped else ():
            self._orphans.difference_update(words_of(text))

    def __bool__(self) -> bool:
        return bool(self._dropped or self._view.corrections.hidden)

    def apply(self, project: Project) -> None:
        """What is erased does not count as forgotten, so undoing the drop and feeding again brings it back."""
        if self._source not in project.sources:
            return
        project.sources[self._source].title = self._title
        if self._view.corrections.hidden:
            _redact_again(project, self._source, self._view.clean)
        project.erase({item.id for item in (*project.items, *project.suggestions) if self._repeats(item)})

    def _repeats(self, item: Item) -> bool:
        if item.source != self._source:
            return False
        own = words_of(" ".join([item.text, item.reason, *item.rejected]))
        here = (words for turn, words in self._dropped if turn in item.turns)
        is_quoted = any(_holds(words, words_of(item.text)) or _holds(own, words) for words in here)
        return is_quoted or not self._orphans.isdisjoint(own)


def _redact_again(project: Project, source: str, clean: Callable[[str], str]) -> None:
    new_ids = {}
    for items in (project.items, project.suggestions):
        for at, old in enumerate(items):
            if old.source == source:
                items[at] = cleaned(old, clean)
                items[at].id = new_ids[old.id] = identity(items[at])
        items[:] = {item.id: item for item in items}.values()
    for item in project.items:
        item.superseded_by = new_ids.get(item.superseded_by, item.superseded_by)


def _holds(whole: list[str], part: list[str]) -> bool:
    return bool(part) and f" {' '.join(part)} " in f" {' '.join(whole)} "
