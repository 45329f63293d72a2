"""Into a memory from conversations and bundles, and out of it as a bundle."""

from __future__ import annotations

import time
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import nullcontext
from datetime import UTC, datetime
from itertools import product
from typing import TYPE_CHECKING

from msgspec.structs import replace

from bundles.model import Bundle, Item, Source
from toffee_app.memory import recall, store
from toffee_app.memory.commands import working_commands
from toffee_app.memory.conflicts import is_statement
from toffee_app.memory.intake import Change, clean, cleaned, take_in
from toffee_app.memory.rivals import claim_of
from toffee_app.memory.selection import lasting, overlaps
from toffee_app.memory.standing import choosing_sentences
from toffee_app.memory.withdrawal import Withdrawal
from toffee_app.memory.written import work_captions

if TYPE_CHECKING:
    from parsers.model import Conversation
    from pipeline.draft import Model
    from toffee_app.review.session import Review

_MEMORY = "memory"  # the platform of the source that marks a bundle as an exported memory


def feed(name: str, conversations: Sequence[Conversation], model: Model | None = None, summary: str = "") -> Change:
    """Keeps what lasts of each conversation, with the edits made in review applied."""
    from toffee_app.library.store import Library
    from toffee_app.review.session import Review

    store.checked_name(name)
    with Library.existing() or nullcontext() as library:
        if summary:
            return feed_reviews(name, [Review(conversations, library, summary=summary)])
        return feed_reviews(name, [Review([conversation], library, model=model) for conversation in conversations])


def feed_reviews(name: str | Callable[[], str], reviews: Sequence[Review]) -> Change:
    """As `feed`. A `name` that is a function is called only if there is something to keep or suggest."""
    for review in reviews:
        withdraw(review)
    items: list[Item] = []
    sources: list[Source] = []
    remarks: list[Item] = []
    reread: set[str] = set()
    times: dict[tuple[str, int], float] = {}
    for review in reviews:
        listed = (item for items in review.by_kind().values() for item in items)
        dismissed = [item for item in listed if review.is_dismissed(item.id)]
        captions = {text for draft in review.drafts for text in work_captions(draft)}
        offered = [item for item in review.items if item.text not in captions or item.confirmed or item.pinned]
        items += (kept := lasting(offered, dismissed))
        settled = [*filter(is_statement, kept), *dismissed]
        # An AI that read to the end knows better than a remark from the middle, unless that names what it turns down.
        is_read = any(draft.model for draft in review.drafts)
        remarks += [
            item
            for item in choosing_sentences(review.items)
            if not overlaps(item, settled) and (not is_read or claim_of(item.text).against)
        ]
        for draft in review.drafts:
            conversation = review.outgoing(draft.source.id)
            if draft.model and draft.turns.start == 0:
                reread.add(draft.source.id)
            items += working_commands(conversation)
            sources.append(replace(draft.source, title=conversation.title))
            times |= {(conversation.id, turn.index): turn.timestamp for turn in conversation.turns if turn.timestamp}
    if callable(name) and not items:
        return Change([], [], [])
    return _take_in(name() if callable(name) else name, items, sources, times, remarks, reread)


def withdraw(review: Review) -> None:
    """Takes out of every memory what an earlier feed drew from words that the review has dropped or hidden."""
    fed = {id for project in store.load().projects for id in project.sources}
    if withdrawals := [each for source in fed & review.views.keys() if (each := Withdrawal(review, source))]:
        with store.changing() as stored:
            for withdrawal, project in product(withdrawals, stored.projects):
                withdrawal.apply(project)


def export(name: str) -> Bundle:
    """The whole memory with its history, unsigned. Folders, suggestions and forgotten items stay behind."""
    project = store.load().find(name)
    shown = recall.recalled(project, "", recall.DEFAULT_BUDGET, "markdown")
    scores = {item.id: item.score for item in shown.items}
    cited = {item.source for item in project.items}
    sources = [source for source in project.sources.values() if source.id in cited]
    return Bundle(
        title=recall.title_of(project),
        created=datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        sources=[Source(id=_MEMORY, platform=_MEMORY, title=project.name), *sources],
        items=[replace(item, score=scores.get(item.id, 0.0), selected=item.id in scores) for item in project.items],
    )


def merge(name: str, bundle: Bundle) -> Change:
    """Takes in all of an exported memory, or what lasts of any other bundle. Verify the bundle first."""
    is_memory = any(source.platform == _MEMORY for source in bundle.sources)
    items = [cleaned(item) for item in (bundle.items if is_memory else lasting(bundle.items))]
    return _take_in(name, items, [replace(source, title=clean(source.title)) for source in bundle.sources], {})


def _take_in(
    name: str,
    items: list[Item],
    sources: Sequence[Source],
    times: Mapping[tuple[str, int], float],
    remarks: Sequence[Item] = (),
    reread: Collection[str] = (),
) -> Change:
    with store.changing() as stored:
        project = stored.find_or_start(name)
        if project.name == store.PROFILE:
            items = [item for item in items if item.kind == "preference" or item.origin == "review"]
        for item in (*items, *remarks):
            if said := times.get((item.source, max(item.turns, default=-1))):
                project.date(item, said)
        # A conversation with no date counts from when it was first seen. One that left nothing of its own, since all
        # that it said was known, must not count as new again.
        dated = [
            source if source.updated else replace(source, updated=project.first_seen.setdefault(source.id, _now(n)))
            for n, source in enumerate(sources)
            if source.platform != _MEMORY
        ]
        return take_in(project, items, dated, remarks, reread)


def _now(position: int) -> float:
    return time.time() + position / 1000  # keeps the order in which they were given
