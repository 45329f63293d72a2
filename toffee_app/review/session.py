"""The review of one or several conversations, free of any interface.

The engine runs once. The reviewed items are always its items with the log of edits replayed over them, so undo
only forgets the last edit, and an edit that fits no item waits in the log until it does.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from msgspec.structs import replace

from bundles.model import KINDS, Bundle, Item, Kind, Passage, Target
from parsers.model import Conversation
from pipeline.merge import oldest_first
from pipeline.redacted import Redacted
from pipeline.stages.bundle import assemble
from toffee_app.errors import ToffeeError
from toffee_app.library.edits import Action, Anchor, Edit
from toffee_app.review import feedback
from toffee_app.review.reading import Reading, checked_summary, current_text, saved_edits
from toffee_app.review.replay import Replay, made_id
from toffee_app.review.withheld import standing_drops

if TYPE_CHECKING:
    from pipeline.draft import Model
    from toffee_app.library.store import Library

KIND_ORDER: tuple[Kind, ...] = ("decision", *(kind for kind in KINDS if kind != "decision"))


class Review:
    """An item keeps its id through every edit. With a library, each edit is saved before its method returns."""

    def __init__(
        self,
        conversations: Sequence[Conversation],
        library: Library | None = None,
        *,
        edits: Sequence[Edit] = (),
        turns: range | None = None,
        redact: bool = True,
        model: Model | None = None,
        summary: str = "",
        weights: Mapping[str, float] | None = None,
    ) -> None:
        if summary and len(conversations) > 1:
            raise ToffeeError("A summary belongs to one conversation, not to several.")
        self._library = library
        self._conversations = {conversation.id: conversation for conversation in conversations}
        saved = [edit for conversation in conversations if library for edit in saved_edits(conversation, library)]
        self.edits = sorted([*edits, *saved], key=lambda edit: edit.id)
        self._reading = Reading(
            turns, redact, model, summary, feedback.weights(library) if weights is None else weights
        )
        self.reread()

    @classmethod
    def open(cls, library: Library, conversation_ids: Sequence[str], **options: Any) -> Review:
        return cls([library.get(each) for each in dict.fromkeys(conversation_ids)], library, **options)

    def reread(self) -> None:
        """Runs the engine again, as is needed after the library's corrections to redaction change."""
        conversations = list(self._conversations.values())
        self.drafts = [self._reading.draft(each, self._library, self.edits) for each in conversations]
        self._replay = Replay(conversations, self.drafts)
        self._state = self._replay.run(self.edits)

    @property
    def items(self) -> list[Item]:
        """Every item that is neither dropped nor dismissed: excerpts, candidates and superseded ones too."""
        return self._state.kept

    @property
    def dropped(self) -> list[Item]:
        return list(self._state.dropped.values())

    @property
    def unmatched(self) -> list[Edit]:
        """Edits whose item or passage is no longer there. They have no effect until it is."""
        return self._state.unmatched

    @property
    def views(self) -> dict[str, Redacted]:
        """By source: the redacted conversation into which passages point, dropped words and all."""
        return {draft.source.id: draft.view for draft in self.drafts}

    @property
    def redactions(self) -> list[str]:
        """The kind of each secret that was found."""
        return [kind for view in self.views.values() for kind in {s.value: s.kind for s in view.redactions}.values()]

    @property
    def next_step(self) -> str:
        return current_text("next", self._newest, self.edits)

    def outgoing(self, source: str) -> Conversation:
        """What may leave of a conversation: redacted, and less what was dropped."""
        return self._state.withheld[source].conversation()

    def withheld(self, source: str) -> list[Passage]:
        return self._state.withheld[source].passages

    def item(self, item_id: str) -> Item:
        if item_id not in self._state.by_id:
            raise ToffeeError(f"This review has no item {item_id!r}.")
        return self._state.by_id[item_id]

    def by_kind(self) -> dict[Kind, list[Item]]:
        """Active statements, dropped or not, so that rows stay put: what is sure first, then the likeliest."""
        sources = list(self._conversations)
        first_seen = {item.id: item for draft in self.drafts for item in draft.items if item.likely}

        def position(item: Item) -> tuple[float, ...]:
            if candidate := first_seen.get(item.id):
                return 1, -candidate.score
            return 0, sources.index(item.source), item.order, *item.turns[:1]

        active = sorted((i for i in self._state.by_id.values() if i.status == "active" and not i.excerpt), key=position)
        return {kind: items for kind in KIND_ORDER if (items := [item for item in active if item.kind == kind])}

    def is_dropped(self, item_id: str) -> bool:
        return item_id in self._state.dropped

    def is_dismissed(self, item_id: str) -> bool:
        return item_id in self._state.dismissed

    def excerpts_in(self, passage: Passage, source: str = "") -> list[Item]:
        return [self.item(each.id) for each in self._replay.excerpts_in(self._source(source), passage)]

    def replaced_by(self, item_id: str) -> list[Item]:
        """The decisions, or earlier versions of code, that the item superseded: the most recent first."""
        chain = [self.item(item_id)]
        for newer in chain:
            chain += [old for old in self._state.superseded if old.superseded_by == newer.id and old not in chain]
        return sorted(chain[1:], key=lambda old: (old.source != chain[0].source, -max(old.turns, default=0)))

    def conversation_of(self, item: Item) -> Conversation:
        """The transcript, with secrets redacted, into which the item's passages point."""
        return self.views[item.source].conversation

    def confirm(self, item_id: str, confirmed: bool = True) -> None:
        """A confirmed candidate is printed as a claim, and a confirmed statement loses its warning."""
        self._change("confirm" if confirmed else "unconfirm", item_id)

    def dismiss(self, item_id: str) -> None:
        """Leaves the item out. Its words may stay in the dialogue and the transcript."""
        self._change("dismiss", item_id)

    def drop(self, item_id: str) -> None:
        """Takes the item's words out of everything that leaves Toffee."""
        item = self.item(item_id)
        anchors = self._replay.anchors[item.source]
        versions = [old for old in self.replaced_by(item_id) if old.kind == "code" and old.source == item.source]
        passages = [] if item.kind == "entity" else [passage for each in (item, *versions) for passage in each.passages]
        others = tuple(anchors.of_passage(passage, "code") for passage in passages) if len(passages) > 1 else ()
        self._record(Edit("drop", item.source, replace(self._replay.anchor(item), others=others)))

    def restore(self, item_id: str) -> None:
        """Takes back a drop or a dismissal."""
        self._change("restore", item_id)

    def pin(self, item_id: str, pinned: bool = True) -> None:
        """A pinned item goes in before all others, so this also pulls in one that was left out or did not fit."""
        item = self.item(item_id)
        if pinned and item.status == "superseded":
            raise ToffeeError("This item was superseded. Reinstate it before pinning it.")
        self._change("pin" if pinned else "unpin", item_id)

    def change_passage(self, action: Literal["pin", "dismiss", "drop"], passage: Passage, source: str = "") -> None:
        """Keeps, cuts or drops a passage of the dialogue."""
        source = self._source(source)
        anchor = replace(self._anchor(passage, "fact", source), added=False, dialogue=True)
        if action == "pin":
            anchor = self._taking_back(anchor, self.excerpts_in(passage, source))
        self._record(Edit(action, source, anchor))

    def reinstate(self, item_id: str) -> None:
        """Makes a superseded item active again. What replaced it stays until it is dropped."""
        self._change("reinstate", item_id)

    def edit(
        self, item_id: str, text: str | None = None, *, rejected: Sequence[str] | None = None, reason: str | None = None
    ) -> None:
        """None leaves a field as it is, except that new words clear the old grounds."""
        if text is not None and not text.strip():
            raise ToffeeError("An item needs some text. To remove the item, drop it.")
        typed = partial(self._typed, self.item(item_id).source)
        options = None if rejected is None else [typed(option) for option in rejected if option.strip()]
        self._change("edit", item_id, text=text and typed(text), rejected=options, reason=reason and typed(reason))

    def change_kind(self, item_id: str, kind: Kind) -> None:
        self._change("change kind", item_id, kind=_known(kind))

    def add(self, passage: Passage, kind: Kind = "fact", *, source: str = "", text: str | None = None) -> Item:
        """Makes a pinned item from a passage of the redacted transcript. `source` says which, if there are several."""
        source = self._source(source)
        edit = Edit("add", source, self._anchor(passage, kind, source), text=self._typed(source, text or "") or None)
        self._record(edit)
        return self.item(made_id(edit))

    def write(self, text: str, kind: Kind = "fact") -> Item:
        """Makes a pinned item, such as a note or a goal, of the person's own words."""
        if not text.strip():
            raise ToffeeError("Type some text first.")
        source = self._newest.id
        self._record(edit := Edit("add", source, Anchor(_known(kind), self._typed(source, text), added=True)))
        return self.item(made_id(edit))

    def set_next_step(self, text: str) -> None:
        """What the person wants to do next: it steers the cuts and closes the hand-off. Empty clears it."""
        self._set("next", text)

    def set_summary(self, text: str) -> None:
        """The old chat's own summary, to check and complete. Empty goes back to the local engine."""
        if len(self.drafts) > 1:
            raise ToffeeError("A summary belongs to one conversation, not to several.")
        if text.strip():
            checked_summary(text)  # before it is saved
        self._reading = dataclasses.replace(self._reading, summary="", model=None)
        self._set("summary", text)

    def undo(self) -> Edit | None:
        """Takes back the latest edit, even one from before a restart, and returns it."""
        if not self.edits:
            return None
        self.discard(edit := self.edits[-1])
        return edit

    def discard(self, edit: Edit) -> None:
        """Forgets one edit for good, such as one that no longer matches."""
        if self._library:
            self._library.edits.remove(edit)
        self.edits = [other for other in self.edits if other is not edit]
        self._follow(edit)

    def bundle(self, budget: int | str | None = None, target: Target = "markdown", **options: str) -> Bundle:
        """Unsigned. Items that did not fit have `selected` false. The options are those of `assemble`."""
        options["next_step"] = self._typed(self._newest.id, options.get("next_step") or self.next_step)
        drafts = [
            dataclasses.replace(draft, source=replace(draft.source, title=self._state.withheld[draft.source.id].title))
            for draft in self.drafts
        ]
        return assemble(drafts, self.items, budget=budget, target=target, **options)

    @property
    def _newest(self) -> Conversation:
        return self._conversations[oldest_first(self.drafts)[-1].source.id]

    def _source(self, source: str) -> str:
        if not source and len(self.drafts) > 1:
            raise ToffeeError("Say which conversation the passage is from.")
        return source or self.drafts[0].source.id

    def _anchor(self, passage: Passage, kind: Kind, source: str) -> Anchor:
        anchors = self._replay.anchors.get(source)
        if anchors is None or passage.start < 0 or not anchors.quote(passage).strip():
            raise ToffeeError("Select some text of the conversation first.")
        return anchors.of_passage(passage, _known(kind))

    def _typed(self, source: str, text: str) -> str:
        """What the person types is redacted before it is stored. Code keeps its first line's indentation."""
        return text and self.views[source].clean(text.strip("\n").rstrip() if "\n" in text else text.strip())

    def _taking_back(self, anchor: Anchor, items: Sequence[Item]) -> Anchor:
        """The anchor, with each drop that took one of the items among its others, so that one undo drops them again."""
        drops = [
            drop.anchor
            for item in items
            if self.is_dropped(item.id)
            for drop in standing_drops(self.edits)
            if any(target.id == item.id for target in self._replay.targets(drop))
            or self._replay.withheld_by(item.source, [drop]).item(item) is None
        ]
        own = next((drop for drop in drops if replace(drop, others=()) == anchor), anchor)
        return replace(own, others=(*own.others, *(drop for drop in dict.fromkeys(drops) if drop != own)))

    def _set(self, action: Action, text: str) -> None:
        self._record(Edit(action, self._newest.id, Anchor("goal", ""), text=self._typed(self._newest.id, text)))

    def _change(self, action: Action, item_id: str, **fields: Any) -> None:
        item = self.item(item_id)
        anchor = self._replay.anchor(item)
        if action in ("restore", "pin", "confirm"):
            anchor = self._taking_back(anchor, [item])
        self._record(Edit(action, item.source, anchor, **fields))

    def _record(self, edit: Edit) -> None:
        edit = replace(edit, seen=self._conversations[edit.source].turns[-1].key)
        if self._library:
            edit = replace(edit, id=self._library.edits.add(edit))
        self.edits.append(edit)
        self._follow(edit)

    def _follow(self, edit: Edit) -> None:
        if edit.action == "summary":
            self.reread()
        else:
            self._state = self._replay.run(self.edits)


def _known(kind: Kind) -> Kind:
    if kind not in KINDS:
        raise ToffeeError(f"An item's kind is one of {', '.join(KINDS)}.")
    return kind
