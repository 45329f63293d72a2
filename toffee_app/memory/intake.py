"""Taking items into a project: repeats merge, the newer choice wins, and taking the same in twice changes nothing."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from bundles.model import Item, Source, item_id
from bundles.redact import redact
from toffee_app.memory.conflicts import clash_between
from toffee_app.memory.rivals import claim_of
from toffee_app.memory.schemas import name_of
from toffee_app.memory.store import Project
from toffee_app.system.plural import counted

_MOST_SUGGESTIONS = 100  # sessions feed a memory unattended, so the oldest make way
_REDACTION = re.compile(r"\[REDACTED:[^\]\n]{1,60}\]")


class Change(NamedTuple):
    added: list[Item]
    superseded: list[Item]
    suggested: list[Item]

    @property
    def redactions(self) -> int:
        return redactions_in([*self.added, *self.suggested])

    def summary(self) -> str:
        changed = f"Remembered {len(self.added):,} new; {len(self.superseded):,} superseded."
        parts = [changed if self.added or self.superseded else "Nothing new to remember."]
        if self.suggested:
            parts.append(f"{counted(len(self.suggested), 'suggestion')} to accept or dismiss.")
        if self.redactions:
            parts.append(f"{counted(self.redactions, 'secret')} redacted.")
        return " ".join(parts)


def redactions_in(items: Sequence[Item]) -> int:
    return sum(len(_REDACTION.findall(text)) for item in items for text in (item.text, item.reason, *item.rejected))


def clean(text: str) -> str:
    return redact(text.encode(errors="replace").decode())[0]


def cleaned(item: Item, clean: Callable[[str], str] = clean) -> Item:
    """For an item that did not come through a conversation's redacted view."""
    fields = {name: clean(getattr(item, name)) for name in ("text", "label", "name", "note", "reason", "outline")}
    return replace(item, rejected=[clean(text) for text in item.rejected], **fields)


def identity(item: Item) -> str:
    """The same for the same statement, whichever conversation made it."""
    is_exact = item.kind == "code" or item.origin == "tool"
    wording = " ".join(item.text.split()) if is_exact else " ".join(item.text.casefold().split()).rstrip(".!。")
    return item_id("memory", item.kind, wording)


def take_in(
    project: Project,
    items: Sequence[Item],
    sources: Sequence[Source],
    remarks: Sequence[Item] = (),
    reread: Collection[str] = (),
) -> Change:
    """`items` are redacted. Those marked `likely` become suggestions, in place of what their sources gave before.

    One of the `remarks` is suggested only if it overturns a standing line, which then shows the conflict.
    `reread` are the sources that an AI has just read from the start.
    """
    was_active, was_suggested = {item.id for item in project.active}, {item.id for item in project.suggestions}
    for source in sources:
        known = project.sources.get(source.id)
        if known is None or (source.updated or 0) >= (known.updated or 0):
            project.sources[source.id] = source
    incoming = sorted(_prepared(items, set(project.forgotten)), key=project.order_of)
    sure = [item for item in incoming if not item.likely]
    outdated = _outdated(project, incoming, reread)
    project.erase({item.id for item in outdated})
    for item in sure:
        _admit(project, item)
    _adopt_supersessions(project, sure)
    offered = [*outdated, *(item for item in incoming if item.likely)]
    offered += [item for item in _prepared(remarks, set(project.forgotten)) if _overturns(project, item)]
    _suggest(project, offered, {source.id for source in sources})
    return Change(
        added=[item for item in project.active if item.id not in was_active],
        superseded=[item for item in project.items if item.id in was_active and item.status != "active"],
        suggested=[item for item in project.suggestions if item.id not in was_suggested],
    )


def retire(old: Item, new: Item) -> None:
    old.status, old.superseded_by = "superseded", new.id


def _prepared(items: Sequence[Item], forgotten: set[str]) -> list[Item]:
    copies = [replace(item, passages=[], score=0.0, selected=True, abridged=False, topic="", order=0) for item in items]
    new_ids = {item.id: identity(item) for item in copies if item.id}
    latest: dict[str, Item] = {}
    for item in sorted(copies, key=lambda item: (item.status == "active", not item.likely)):
        item.id, item.superseded_by = identity(item), new_ids.get(item.superseded_by, "")
        if item.id not in forgotten:
            latest[item.id] = item
    return list(latest.values())


def _outdated(project: Project, incoming: list[Item], reread: Collection[str]) -> list[Item]:
    """What an earlier summary said and the new one does not waits again, since the chat may have reversed it."""
    repeated = {item.id for item in incoming}
    return [
        replace(item, likely=True)
        for item in project.active
        if item.origin == "model"
        and item.source in reread
        and not (item.id in repeated or item.confirmed or item.pinned)
    ]


def _admit(project: Project, item: Item) -> None:
    if known := next((other for other in project.items if other.id == item.id), None):
        known.confirmed = known.confirmed or item.confirmed
        if not project.is_newer(item, known):
            return
        project.items.remove(known)
        item.pinned, item.confirmed = item.pinned or known.pinned, known.confirmed
        item.rejected, item.reason = item.rejected or known.rejected, item.reason or known.reason
    for other in project.active:
        if item.status != "active":
            break
        older, newer = (item, other) if project.is_newer(other, item) else (other, item)
        is_later_version = item.kind == other.kind == "code" and name_of(item) == name_of(other) != ""
        if is_later_version or clash_between(project, older, newer) == "replaces":
            retire(older, newer)
    project.items.append(item)


def _adopt_supersessions(project: Project, incoming: list[Item]) -> None:
    """What has been replaced where it came from is replaced here too, unless it was said again since."""
    by_id = {item.id: item for item in project.items}
    for item in incoming:
        known, successor = by_id[item.id], by_id.get(item.superseded_by)
        is_replaced = successor and successor is not known and not project.is_newer(known, successor)
        if successor and is_replaced and known.status == "active" and successor.superseded_by != known.id:
            retire(known, successor)


def _overturns(project: Project, remark: Item) -> bool:
    wanted = ("replaces", "conflicts") if claim_of(remark.text).is_change else ("replaces",)
    return any(clash_between(project, item, remark) in wanted for item in project.active)


def _suggest(project: Project, offered: list[Item], sources: set[str]) -> None:
    # A conversation that has gone on may have reopened what was sure when it was last fed.
    doubted = {(item.id, item.source) for item in offered}
    project.items = [
        item
        for item in project.items
        if (item.id, item.source) not in doubted or item.confirmed or item.pinned or item.status != "active"
    ]
    standing = {item.id for item in project.active}
    waiting = [*(item for item in project.suggestions if item.source not in sources), *offered]
    latest = {item.id: item for item in sorted(waiting, key=project.order_of) if item.id not in standing}
    kept = sorted(latest.values(), key=project.order_of)[-_MOST_SUGGESTIONS:]
    project.suggestions = [
        item
        for item in kept
        if not any(clash_between(project, item, later) == "replaces" for later in (*project.active, *kept))
    ]
