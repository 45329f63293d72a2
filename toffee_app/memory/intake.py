"""Taking items into a project: repeats merge, the newer choice wins, and taking the same in twice changes nothing."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from bundles.model import Item, Source, item_id
from bundles.redact import redact
from pipeline.stages.decisions.supersede import supersede
from pipeline.text.cues import Lexicon, lexicon_for
from toffee_app.memory.store import Project

_CHOICES = ("decision", "preference")


class Change(NamedTuple):
    added: list[Item]
    superseded: list[Item]

    def summary(self) -> str:
        if not (self.added or self.superseded):
            return "Nothing new to remember."
        return f"Remembered {len(self.added):,} new; {len(self.superseded):,} superseded."


def clean(text: str) -> str:
    return redact(text.encode(errors="replace").decode())[0]


def identity(item: Item) -> str:
    """The same for the same statement, whichever conversation made it."""
    is_exact = item.kind == "code" or item.origin == "tool"
    wording = " ".join(item.text.split()) if is_exact else " ".join(item.text.casefold().split()).rstrip(".!。")
    return item_id("memory", item.kind, wording)


def take_in(project: Project, items: Sequence[Item], sources: Sequence[Source]) -> Change:
    """`items` are in the order in which they were said, within each source."""
    was_active = {item.id for item in project.active}
    for source in sources:
        known = project.sources.get(source.id)
        if known is None or (source.updated or 0) > (known.updated or 0):
            project.sources[source.id] = replace(source, title=clean(source.title))
    incoming = sorted(_prepared(items, set(project.forgotten)), key=project.time_of)
    lexicon = lexicon_for(item.text for item in (*incoming, *project.items) if item.kind != "code")
    for item in incoming:
        known_item = next((other for other in project.items if other.id == item.id), None)
        if known_item and not _is_newer(project, item, known_item):
            continue
        if known_item:
            project.items.remove(known_item)
            item.pinned, item.rejected = item.pinned or known_item.pinned, item.rejected or known_item.rejected
            item.reason = item.reason or known_item.reason
        if item.status == "active":
            _settle_rivals(project, item, lexicon)
        project.items.append(item)
    _adopt_supersessions(project, incoming)
    return Change(
        added=[item for item in project.active if item.id not in was_active],
        superseded=[item for item in project.items if item.id in was_active and item.status != "active"],
    )


def retire(old: Item, new: Item) -> None:
    old.status, old.superseded_by = "superseded", new.id


def _prepared(items: Sequence[Item], forgotten: set[str]) -> list[Item]:
    copies = [
        replace(
            item,
            text=clean(item.text),
            label=clean(item.label),
            reason=clean(item.reason),
            outline=clean(item.outline),
            rejected=[clean(text) for text in item.rejected],
            passages=[],
            score=0.0,
            selected=True,
            abridged=False,
        )
        for item in items
    ]
    new_ids = {item.id: identity(item) for item in copies if item.id}
    latest: dict[str, Item] = {}
    for item in copies:
        item.id, item.superseded_by = identity(item), new_ids.get(item.superseded_by, "")
        if item.id not in forgotten and (item.status == "active" or item.id not in latest):
            latest[item.id] = item
    return list(latest.values())


def _is_newer(project: Project, item: Item, other: Item) -> bool:
    if item.source == other.source:
        return max(item.turns, default=0) > max(other.turns, default=0)
    return project.time_of(item) > project.time_of(other)


def _adopt_supersessions(project: Project, incoming: list[Item]) -> None:
    """What has been replaced where it came from is replaced here too, unless it was said again since."""
    by_id = {item.id: item for item in project.items}
    for item in incoming:
        known, successor = by_id[item.id], by_id.get(item.superseded_by)
        is_replaced = successor and successor is not known and not _is_newer(project, known, successor)
        if successor and is_replaced and known.status == "active" and successor.superseded_by != known.id:
            retire(known, successor)


def _settle_rivals(project: Project, item: Item, lexicon: Lexicon) -> None:
    terms = lexicon.terms(" ".join([item.text, *item.rejected]))
    for other in project.active:
        older, newer = (item, other) if _is_newer(project, other, item) else (other, item)
        if item.kind == other.kind == "code":
            if item.label and item.label == other.label:
                retire(older, newer)
        elif _may_conflict(item, other) and terms & lexicon.terms(" ".join([other.text, *other.rejected])):
            _compare(older, newer, lexicon)
        if item.status != "active":
            return


def _may_conflict(item: Item, other: Item) -> bool:
    # Within one conversation, the pipeline has already settled which choice stands.
    return item.kind in _CHOICES and other.kind in _CHOICES and item.source != other.source


def _compare(older: Item, newer: Item, lexicon: Lexicon) -> None:
    earlier, later = (replace(item, rejected=item.rejected or _refused(item, lexicon)) for item in (older, newer))
    supersede([earlier, later], lexicon, across_chats=True)
    older.label = earlier.label
    if earlier.status != "active":
        retire(older, newer)


def _refused(item: Item, lexicon: Lexicon) -> list[str]:
    """What a preference, or a decision typed by hand, sets itself against."""
    over = lexicon.pattern("<over>").search(item.text)
    return [re.split(r"[,.;](?: |$)| because | for ", item.text[over.end() :].strip())[0]] if over else []
