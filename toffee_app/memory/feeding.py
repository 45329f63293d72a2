"""Into a memory from conversations and bundles, and out of it as a bundle."""

from __future__ import annotations

import time
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from msgspec.structs import replace

from bundles.model import Bundle, Item, Source
from toffee_app.memory import recall, store
from toffee_app.memory.commands import working_commands
from toffee_app.memory.intake import Change, take_in
from toffee_app.memory.selection import lasting

if TYPE_CHECKING:
    from parsers.model import Conversation
    from toffee_app.review.session import Review

_MEMORY = "memory"  # the platform of the source that marks a bundle as an exported memory


def feed(name: str, conversations: Sequence[Conversation]) -> Change:
    """Keeps what lasts of each conversation, with the edits made in review applied."""
    from toffee_app.library.store import Library
    from toffee_app.review.session import Review

    store.checked_name(name)
    library = Library.existing()
    try:
        return feed_reviews(name, [Review([conversation], library) for conversation in conversations])
    finally:
        if library:
            library.close()


def feed_reviews(name: str, reviews: Sequence[Review]) -> Change:
    """As `feed`. Items that were pinned or written in review are always kept, and dropped ones never."""
    drafts = [draft for review in reviews for draft in review.drafts]
    items = [item for review in reviews for item in lasting(review.items)]
    items += [command for draft in drafts for command in working_commands(draft.conversation)]
    return _take_in(name, items, [draft.source for draft in drafts])


def export(name: str) -> Bundle:
    """The whole memory with its history, unsigned. Folders and forgotten items stay behind."""
    project = store.load().find(name)
    shown = recall.fitted(project, "", recall.DEFAULT_BUDGET, "markdown")
    scores = {item.id: item.score for item in shown.items}
    return Bundle(
        title=shown.title,
        created=datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        sources=[Source(id=_MEMORY, platform=_MEMORY, title=project.name), *project.sources.values()],
        items=[replace(item, score=scores.get(item.id, 0.0), selected=item.id in scores) for item in project.items],
    )


def merge(name: str, bundle: Bundle) -> Change:
    """Takes in all of an exported memory, or what lasts of any other bundle. Verify the bundle first."""
    is_memory = any(source.platform == _MEMORY for source in bundle.sources)
    return _take_in(name, bundle.items if is_memory else lasting(bundle.items), bundle.sources)


def _take_in(name: str, items: list[Item], sources: Sequence[Source]) -> Change:
    with store.changing() as stored:
        project = stored.find_or_start(name)
        if project.name == store.PROFILE:
            items = [item for item in items if item.kind == "preference" or item.origin == "review"]
        # A conversation with no date counts from when it was first seen. One that left nothing of its own, since all
        # that it said was known, must not count as new again.
        dated = [
            source if source.updated else replace(source, updated=project.first_seen.setdefault(source.id, _now(n)))
            for n, source in enumerate(sources)
            if source.platform != _MEMORY
        ]
        return take_in(project, items, dated)


def _now(position: int) -> float:
    return time.time() + position / 1000  # keeps the order in which they were given
