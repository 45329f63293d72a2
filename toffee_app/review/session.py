"""The review of one or several conversations, free of any interface.

The engine runs once. The reviewed items are always its items with the log of edits replayed over them, so undo
only forgets the last edit, and an edit that fits no item waits in the log until it does.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from bundles.model import KINDS, Bundle, Item, Kind, Passage, Target
from bundles.redact import redact as redact_secrets
from parsers.model import Conversation
from pipeline.run import extract
from pipeline.stages.bundle import Measures, assemble, measure
from toffee_app.errors import ToffeeError
from toffee_app.library.edits import Action, Edit
from toffee_app.review import feedback
from toffee_app.review.replay import Replay, made_id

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
        focus: str = "",
        turns: range | None = None,
        redact: bool = True,
        model: Model | None = None,
        weights: Mapping[str, float] | None = None,
    ) -> None:
        self._library = library
        self.edits = list(edits)
        if library:
            self.edits += [edit for conversation in conversations for edit in library.edits.of(conversation)]
        self.edits.sort(key=lambda edit: edit.id)
        weights = feedback.weights() if weights is None else weights
        self.drafts = [
            extract(conversation, focus=focus, turns=turns, redact=redact, model=model, weights=weights)
            for conversation in conversations
        ]
        self._replay = Replay(conversations, self.drafts, turns, redact)
        self._state = self._replay.run(self.edits)

    @classmethod
    def open(cls, library: Library, conversation_ids: Sequence[str], **options: Any) -> Review:
        return cls([library.get(each) for each in dict.fromkeys(conversation_ids)], library, **options)

    @property
    def items(self) -> list[Item]:
        """Every item that may be written to a bundle, superseded ones included."""
        return self._state.kept

    @property
    def dropped(self) -> list[Item]:
        return self._state.dropped

    @property
    def unmatched(self) -> list[Edit]:
        """Edits whose item or passage is no longer there. They have no effect until it is."""
        return self._state.unmatched

    @property
    def redactions(self) -> list[str]:
        """The kind of each secret that was found."""
        return [kind for draft in self.drafts for kind in draft.redactions]

    def item(self, item_id: str) -> Item:
        if item_id not in self._state.by_id:
            raise ToffeeError(f"This review has no item {item_id!r}.")
        return self._state.by_id[item_id]

    def by_kind(self) -> dict[Kind, list[Item]]:
        """Active items, dropped or not, so that rows stay put: decisions first, then in order of appearance."""
        active = [item for item in self._state.by_id.values() if item.status == "active"]
        sources = [draft.source.id for draft in self.drafts]
        active.sort(key=lambda item: (sources.index(self._replay.owner(item)), item.turns[:1]))
        return {kind: items for kind in KIND_ORDER if (items := [item for item in active if item.kind == kind])}

    def is_dropped(self, item_id: str) -> bool:
        return any(item.id == item_id for item in self.dropped)

    def replaced_by(self, item_id: str) -> list[Item]:
        """The decisions, or earlier versions of code, that the item superseded: the most recent first."""
        chain = [self.item(item_id)]
        for newer in chain:
            chain += [old for old in self._state.by_id.values() if old.superseded_by == newer.id and old not in chain]
        return sorted(chain[1:], key=lambda old: (old.source != chain[0].source, -max(old.turns, default=0)))

    def conversation_of(self, item: Item) -> Conversation:
        """The transcript, with secrets redacted, into which the item's passages point."""
        return next(draft.conversation for draft in self.drafts if draft.source.id == self._replay.owner(item))

    def drop(self, item_id: str) -> None:
        self._change("drop", item_id)

    def restore(self, item_id: str) -> None:
        self._change("restore", item_id)

    def pin(self, item_id: str, pinned: bool = True) -> None:
        """A pinned item goes in before all others, so this also pulls in one that was dropped or did not fit."""
        if pinned and self.item(item_id).status == "superseded":
            raise ToffeeError("This item was superseded. Reinstate it before pinning it.")
        self._change("pin" if pinned else "unpin", item_id)

    def reinstate(self, item_id: str) -> None:
        """Makes a superseded item active again. What replaced it stays until it is dropped."""
        self._change("reinstate", item_id)

    def edit(
        self, item_id: str, text: str | None = None, *, rejected: Sequence[str] | None = None, reason: str | None = None
    ) -> None:
        """None leaves a field as it is."""
        if text is not None and not text.strip():
            raise ToffeeError("An item needs some text. To remove the item, drop it.")
        options = None if rejected is None else [_typed(option) for option in rejected if option.strip()]
        self._change("edit", item_id, text=text and _typed(text), rejected=options, reason=reason and _typed(reason))

    def change_kind(self, item_id: str, kind: Kind) -> None:
        self._change("change kind", item_id, kind=_known(kind))

    def add(self, passage: Passage, kind: Kind = "fact", *, source: str = "", text: str | None = None) -> Item:
        """Makes a pinned item from a passage of the redacted transcript. `source` says which, if there are several."""
        if not source and len(self.drafts) > 1:
            raise ToffeeError("Say which conversation the passage is from.")
        source = source or self.drafts[0].source.id
        anchors = self._replay.anchors.get(source)
        if anchors is None or passage.start < 0 or not anchors.quote(passage).strip():
            raise ToffeeError("Select some text of the conversation first.")
        edit = Edit("add", source, anchors.of_passage(passage, _known(kind)), text=_typed(text or "") or None)
        self._record(edit)
        return self.item(made_id(edit))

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
        self._state = self._replay.run(self.edits)

    def bundle(self, budget: int | str | None = None, target: Target = "markdown") -> Bundle:
        """Unsigned. Items that did not fit have `selected` false."""
        return assemble(self.drafts, [replace(item) for item in self.items], budget=budget, target=target)

    def measures(self, bundle: Bundle) -> Measures:
        return measure(bundle)

    def _change(self, action: Action, item_id: str, **fields: Any) -> None:
        item = self.item(item_id)
        self._record(Edit(action, self._replay.owner(item), self._replay.anchor(item_id), **fields))

    def _record(self, edit: Edit) -> None:
        if self._library:
            edit = replace(edit, id=self._library.edits.add(edit))
        self.edits.append(edit)
        self._state = self._replay.run(self.edits)


def _known(kind: Kind) -> Kind:
    if kind not in KINDS:
        raise ToffeeError(f"An item's kind is one of {', '.join(KINDS)}.")
    return kind


def _typed(text: str) -> str:
    """What the person types is redacted before it is stored. Code keeps its first line's indentation."""
    return redact_secrets(text.strip("\n").rstrip() if "\n" in text else text.strip())[0]
