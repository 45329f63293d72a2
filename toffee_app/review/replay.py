"""Replays a log of review edits over the items that the engine found."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from bundles.model import Item, item_id
from parsers.fences import code_blocks
from parsers.model import Conversation
from pipeline.draft import Draft
from pipeline.merge import merge
from pipeline.text.words import words_of
from toffee_app.library.edits import Anchor, Edit
from toffee_app.review.anchors import Anchors

_ENDORSING = ("pin", "edit", "change kind")
# Kinds that the person may keep after the engine lets go of them. Decisions, code and open items go out of date.
_LASTING = ("goal", "preference", "fact", "entity", "dead_end")


@dataclass
class Reviewed:
    by_id: dict[str, Item]
    kept: list[Item]
    dropped: list[Item]
    unmatched: list[Edit]


class Replay:
    def __init__(
        self, conversations: Sequence[Conversation], drafts: Sequence[Draft], turns: range | None, redacted: bool
    ) -> None:
        self.anchors = {
            draft.source.id: Anchors(conversation, draft.conversation, draft.items, redacted)
            for conversation, draft in zip(conversations, drafts, strict=True)
        }
        self._turns = turns
        self._own = {item.id: item for draft in drafts for item in draft.items}
        self._owners = {item.id: draft.source.id for draft in drafts for item in draft.items}
        self._found = {item.id: item for item in merge(drafts)}
        self._top_score = max((item.score for item in self._found.values()), default=0) or 1.0
        self._made: dict[str, Anchor] = {}
        self._targets: dict[tuple[str, Anchor], Item | None] = {}

    def owner(self, item: Item) -> str:
        """The id of the conversation that the item was drawn from."""
        return self._owners.get(item.id, item.source)

    def anchor(self, target_id: str) -> Anchor:
        if target_id in self._made:
            return self._made[target_id]
        item = self._own.get(target_id) or self._found[target_id]
        return self.anchors[self.owner(item)].of_item(item)

    def run(self, edits: Sequence[Edit]) -> Reviewed:
        items = dict(self._found)
        dropped: set[str] = set()
        unmatched = []
        for edit in edits:
            target = self._target(edit)
            brings_in = edit.action == "add" or (edit.action in _ENDORSING and not edit.anchor.added)
            if target is None or not (target.id in items or brings_in):
                if not self._has_no_bearing(edit):
                    unmatched.append(edit)
                continue
            items[target.id] = _changed(items.get(target.id, target), edit, self._top_score)
            if edit.action == "drop":
                dropped.add(target.id)
            elif edit.action in ("restore", "pin", "add"):
                dropped.discard(target.id)
        return Reviewed(items, _kept(items, dropped), [items[each] for each in items if each in dropped], unmatched)

    def _is_outside(self, edit: Edit) -> bool:
        turn = self.anchors[edit.source].turn(edit.anchor)
        return self._turns is not None and turn is not None and turn not in self._turns

    def _has_no_bearing(self, edit: Edit) -> bool:
        """An edit to turns outside the range, or to an item that merging left out, is not a failure to match."""
        return self._is_outside(edit) or (not edit.anchor.added and bool(self.anchors[edit.source].item(edit.anchor)))

    def _target(self, edit: Edit) -> Item | None:
        key = (edit.source, edit.anchor)
        if key not in self._targets:
            self._targets[key] = (None if edit.anchor.added else self._found_item(edit)) or self._made_item(edit)
        return self._targets[key]

    def _found_item(self, edit: Edit) -> Item | None:
        item = self.anchors[edit.source].item(edit.anchor)
        if item is None:
            return None
        if item.id in self._found:
            return self._found[item.id]
        # It was merged into another conversation's repeat of it, which inherits the edit.
        repeats = (other for other in self._found.values() if other.kind == item.kind and other.status == "active")
        return next((other for other in repeats if words_of(other.text) == words_of(item.text)), None)

    def _made_item(self, edit: Edit) -> Item | None:
        """An item that the person added, or a lasting one that the engine no longer finds in its passage."""
        anchor = edit.anchor
        passage = self.anchors[edit.source].passage(anchor)
        if passage is None or self._is_outside(edit) or not (anchor.added or anchor.kind in _LASTING):
            return None
        item = Item(
            id=made_id(edit),
            kind=anchor.kind,
            text=anchor.text.strip("\n").rstrip(),
            reason=anchor.reason,
            label=anchor.label,
            source=edit.source,
            turns=[passage.turn],
            passages=[passage],
            origin=anchor.origin,
        )
        if item.kind == "code" and len(blocks := code_blocks(item.text)) == 1:
            item = replace(item, text=blocks[0].code, language=blocks[0].language, label=blocks[0].title)
        self._made[item.id] = anchor
        return item


def made_id(edit: Edit) -> str:
    anchor = edit.anchor
    return item_id(f"{edit.source}\n{anchor.turn}\n{anchor.repeat}\n{anchor.start}", anchor.kind, anchor.text)


def _changed(item: Item, edit: Edit, top_score: float) -> Item:
    if edit.action in ("pin", "unpin"):
        return replace(item, pinned=edit.action == "pin")
    if edit.action in ("drop", "restore"):
        return item
    # What the person took the trouble to put right belongs in the text.
    item = replace(item, score=top_score, pinned=item.pinned or edit.action == "add")
    if edit.action == "reinstate":
        return replace(item, status="active", superseded_by="")
    if edit.kind and edit.kind != item.kind:
        # Labels, languages and outlines mean something only within a kind.
        item = replace(item, kind=edit.kind, label="", language="", outline="")
    if edit.text is not None:
        # The outline would bring the old words back if the item did not fit.
        item = replace(item, text=edit.text, origin="review", outline="")
    if edit.rejected is not None:
        item = replace(item, rejected=edit.rejected)
    if edit.reason is not None:
        item = replace(item, reason=edit.reason)
    return item


def _kept(items: dict[str, Item], dropped: set[str]) -> list[Item]:
    """What a dropped item superseded goes with it, unless something newer superseded both."""
    if not dropped:
        return list(items.values())
    kept = []
    for item in items.values():
        successors = _successors(item, items)
        if item.id in dropped or (successors and successors[-1] in dropped):
            continue
        successor = next((each for each in successors if each not in dropped), item.superseded_by)
        kept.append(item if successor == item.superseded_by else replace(item, superseded_by=successor))
    return kept


def _successors(item: Item, items: dict[str, Item]) -> list[str]:
    chain: dict[str, None] = {}
    while item.superseded_by in items and item.superseded_by not in chain:
        item = items[item.superseded_by]
        chain[item.id] = None
    return list(chain)
