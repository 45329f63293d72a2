"""Replays a log of review edits over the items that the engine found."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from bundles.model import Item, Passage, item_id
from parsers.fences import code_blocks
from parsers.model import Conversation
from pipeline.draft import Draft
from pipeline.merge import as_reopened, merge
from pipeline.stages.decisions.reopening import reopened_by
from pipeline.stages.decisions.sure import subject_of
from pipeline.text.words import words_of
from toffee_app.library.edits import Anchor, Edit
from toffee_app.review.anchors import Anchors
from toffee_app.review.withheld import Withheld, standing_drops

_ENDORSING = ("pin", "edit", "change kind", "confirm")
_VOUCHED_SCORE = 3.5  # what the person took the trouble to put right belongs in the text


@dataclass
class Reviewed:
    by_id: dict[str, Item]
    kept: list[Item]
    dropped: dict[str, Item]
    dismissed: set[str]
    unmatched: list[Edit]
    withheld: dict[str, Withheld]  # by source

    @cached_property
    def superseded(self) -> list[Item]:
        return [item for item in self.by_id.values() if item.superseded_by]


class Replay:
    def __init__(self, conversations: Sequence[Conversation], drafts: Sequence[Draft]) -> None:
        self._originals = {draft.source.id: (each, draft) for each, draft in zip(conversations, drafts, strict=True)}
        self.anchors = {name: Anchors(each, draft.view, draft.items) for name, (each, draft) in self._originals.items()}
        self._own = {item.id: item for draft in drafts for item in draft.items}
        self._found = {item.id: item for item in merge(drafts)}
        self._excerpts: dict[tuple[str, int], list[Item]] = defaultdict(list)
        for item in self._found.values():
            if item.excerpt:
                self._excerpts[item.source, item.turns[0]].append(item)
        self._made: dict[str, Anchor] = {}
        self._targets: dict[tuple[str, Anchor], list[Item]] = {}
        self._withheld: tuple[list[Edit], dict[str, Withheld]] | None = None

    def anchor(self, target: Item) -> Anchor:
        if target.id in self._made:
            return self._made[target.id]
        return self.anchors[target.source].of_item(self._own.get(target.id) or self._found[target.id])

    def excerpts_in(self, source: str, passage: Passage) -> list[Item]:
        return [item for item in self._excerpts.get((source, passage.turn), ()) if item.passages[0].overlaps(passage)]

    def withheld_by(self, source: str, drops: Sequence[Edit]) -> Withheld:
        """Words dropped from one conversation go from the others that are packed with it."""
        original, draft = self._originals[source]
        return Withheld(original, draft.view, drops)

    def targets(self, edit: Edit) -> list[Item]:
        key = (edit.source, replace(edit.anchor, others=()))
        if key not in self._targets:
            passage = self.anchors[edit.source].passage(edit.anchor)
            excerpts = self.excerpts_in(edit.source, passage) if passage else []
            if edit.anchor.dialogue:
                self._targets[key] = excerpts
            else:
                item = (None if edit.anchor.added else self._found_item(edit)) or self._made_item(edit)
                self._targets[key] = [item] if item else []
        return self._targets[key]

    def run(self, edits: Sequence[Edit]) -> Reviewed:
        items = dict(self._found)
        dismissed: set[str] = set()
        vouched: dict[str, Edit] = {}
        unmatched = []
        for edit in self._less_lifted_pins(edits):
            if edit.action in ("next", "summary"):
                continue
            brings_in = edit.action == "add" or (edit.action in _ENDORSING and not edit.anchor.added)
            targets = [target for target in self.targets(edit) if target.id in items or brings_in]
            if not targets and not self._has_no_bearing(edit):
                unmatched.append(edit)
            for target in targets:
                items[target.id] = _changed(items.get(target.id, target), edit)
                if items[target.id].confirmed and edit.action not in ("drop", "restore", "dismiss", "unpin"):
                    vouched[target.id] = edit
                if edit.action == "dismiss":
                    dismissed.add(target.id)
                elif edit.action in ("restore", "pin", "add", "confirm"):
                    dismissed.discard(target.id)
        items |= {
            each: as_reopened(items[each]) for each, edit in vouched.items() if self._has_lapsed(items[each], edit)
        }
        drops = standing_drops(edits)
        if self._withheld is None or self._withheld[0] != drops:
            self._withheld = drops, {source: self.withheld_by(source, drops) for source in self._originals}
        withheld = self._withheld[1]
        named = {target.id for drop in drops for target in self.targets(drop)}
        cleaned = {each: None if each in named else withheld[item.source].item(item) for each, item in items.items()}
        dropped = {each: items[each] for each, item in cleaned.items() if item is None}
        left = {each: cleaned[each] or item for each, item in items.items()}
        return Reviewed(
            items, _kept(left, {*dropped, *dismissed, *self._reworded(items)}), dropped, dismissed, unmatched, withheld
        )

    def _less_lifted_pins(self, edits: Sequence[Edit]) -> list[Edit]:
        """A pin vouches for its item only while it holds. Once lifted, it has merely brought the item back."""
        lifted: set[str] = set()
        kept = []
        for edit in reversed(edits):
            ids = {target.id for target in self.targets(edit)} if edit.action in ("pin", "unpin") else set()
            if edit.action == "unpin":
                lifted |= ids
            is_lifted = edit.action == "pin" and ids and ids <= lifted
            kept.append(replace(edit, action="restore") if is_lifted else edit)
        return kept[::-1]

    def _has_lapsed(self, item: Item, edit: Edit) -> bool:
        """The person vouched for a decision, and the conversation then went on and reopened it."""
        original, draft = self._originals[item.source]
        if item.kind != "decision" or not item.confirmed or edit.seen == original.turns[-1].key:
            return False
        seen = self.anchors[item.source].turn(Anchor(item.kind, "", turn=edit.seen))
        after = max(item.turns, default=0) if seen is None else seen
        later = [exchange for exchange in draft.exchanges if exchange.said and exchange.said[0].turn > after]
        # An edit that does not say how much it saw gives way only to a plain change of mind.
        later = [exchange for exchange in later if seen is not None or "change" in exchange.cues]
        return bool(reopened_by(subject_of(draft.lexicon, item.text), frozenset(), later))

    def _reworded(self, items: dict[str, Item]) -> set[str]:
        """The excerpts whose statement the person has put in other words, which the old ones would contradict."""
        return {
            excerpt.id
            for item in items.values()
            if item.origin == "review" and not item.excerpt and item.kind not in ("code", "entity") and not item.order
            for passage in item.passages[:1]
            for excerpt in self.excerpts_in(item.source, passage)
            if not items[excerpt.id].pinned
        }

    def _is_outside(self, edit: Edit) -> bool:
        turn = self.anchors[edit.source].turn(edit.anchor)
        return turn is not None and turn not in self._originals[edit.source][1].turns

    def _has_no_bearing(self, edit: Edit) -> bool:
        """An edit outside the range, to an item that merging left out, or that needs only its words, did not fail."""
        anchors = self.anchors[edit.source]
        is_idle = edit.action in ("drop", "restore", "dismiss", "unpin", "unconfirm") and anchors.passage(edit.anchor)
        return bool(is_idle) or self._is_outside(edit) or (not edit.anchor.added and bool(anchors.item(edit.anchor)))

    def _found_item(self, edit: Edit) -> Item | None:
        item = self.anchors[edit.source].item(edit.anchor)
        if item is None:
            return None
        if item.id in self._found:
            return self._found[item.id]
        # It was merged into another conversation's repeat of it, which inherits the edit.
        repeats = (other for other in self._found.values() if other.kind == item.kind and other.status == "active")
        return next(
            (other for other in repeats if not other.excerpt and words_of(other.text) == words_of(item.text)), None
        )

    def _made_item(self, edit: Edit) -> Item | None:
        """An item that the person added or wrote, or vouched for and the engine no longer finds in its passage."""
        anchor = edit.anchor
        passage = self.anchors[edit.source].passage(anchor)
        is_written = anchor.added and not anchor.turn
        if (passage is None and not is_written) or self._is_outside(edit):
            return None
        item = Item(
            id=made_id(edit),
            kind=anchor.kind,
            text=anchor.text.strip("\n").rstrip(),
            reason=anchor.reason,
            label=anchor.label,
            source=edit.source,
            turns=[passage.turn] if passage else [],
            passages=[passage] if passage else [],
            origin=anchor.origin,
        )
        if item.kind == "code" and len(blocks := code_blocks(item.text)) == 1:
            item = replace(item, text=blocks[0].code, language=blocks[0].language, name=blocks[0].title)
        self._made[item.id] = anchor
        return replace(item, label="")


def made_id(edit: Edit) -> str:
    anchor = edit.anchor
    return item_id(f"{edit.source}\n{anchor.turn}\n{anchor.repeat}\n{anchor.start}", anchor.kind, anchor.text)


def _changed(item: Item, edit: Edit) -> Item:
    if edit.action in ("drop", "restore", "dismiss"):
        return item
    if edit.action == "unpin":
        return replace(item, pinned=False)
    if edit.action == "unconfirm":
        return replace(item, confirmed=False, likely=True)
    item = replace(item, pinned=item.pinned or edit.action in ("pin", "add"), score=max(item.score, _VOUCHED_SCORE))
    if not item.excerpt and item.kind not in ("code", "entity"):
        item = replace(item, likely=False, confirmed=True, unsupported=[] if edit.action != "pin" else item.unsupported)
    if edit.action == "reinstate":
        return replace(item, status="active", superseded_by="")
    if edit.kind and edit.kind != item.kind:
        # What else an item is means something only within its kind.
        kept = {
            name: getattr(item, name)
            for name in ("id", "text", "source", "turns", "passages", "origin", "score", "pinned")
        }
        item = Item(kind=edit.kind, confirmed=True, **kept)
    if edit.text is not None and edit.text != item.text:
        # The outline would bring the old words back, and the old grounds may not be those of the new choice.
        item = replace(item, text=edit.text, origin="review", outline="", reason="", rejected=[])
    if edit.rejected is not None:
        item = replace(item, rejected=edit.rejected)
    if edit.reason is not None:
        item = replace(item, reason=edit.reason)
    return item


def _kept(items: dict[str, Item], gone: set[str]) -> list[Item]:
    """What an item that is gone superseded goes with it, unless something newer superseded both."""
    kept = []
    for item in items.values():
        successors = _successors(item, items) if item.superseded_by else []
        if item.id in gone or (successors and successors[-1] in gone):
            continue
        successor = next((each for each in successors if each not in gone), item.superseded_by)
        kept.append(item if successor == item.superseded_by else replace(item, superseded_by=successor))
    return kept


def _successors(item: Item, items: dict[str, Item]) -> list[str]:
    chain: dict[str, None] = {}
    while item.superseded_by in items and item.superseded_by not in chain:
        item = items[item.superseded_by]
        chain[item.id] = None
    return list(chain)
