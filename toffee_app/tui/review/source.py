"""Beside the list: the conversation and its cuts, at the highlighted item's source, and any piece of work."""

from collections.abc import Sequence
from functools import partial

from rich.text import Text
from textual import events, on
from textual.containers import Vertical

from bundles.model import Item, Passage
from toffee_app.review.session import Review
from toffee_app.tui.code import difference, highlighted
from toffee_app.tui.review.cuts import Cuts
from toffee_app.tui.review.outline import Row
from toffee_app.tui.text import plain
from toffee_app.tui.theme import HEADING
from toffee_app.tui.widgets.borders import set_subtitle, set_title
from toffee_app.tui.widgets.pager import Pager
from toffee_app.tui.widgets.transcript import Fate, Transcript
from toffee_app.tui.wording import ORIGINS

_GLANCE_LINES = 60
_FATES = {
    "kept": "in the hand-off",
    "pinned": "kept by you",
    "cut": "cut from the hand-off",
    "dropped": "dropped: it goes nowhere",
}


class SourcePane(Vertical):
    cuts: Cuts

    def __init__(self) -> None:
        self.transcript = Transcript()
        self.chat = ""  # the id of the conversation that is shown
        self._review: Review | None = None
        self._work = Pager(id="work")
        self._shown: tuple[Item, Item | None] | None = None
        self._origin = ""
        super().__init__(self._work, self.transcript)
        self._work.can_focus = False

    def take(self, review: Review, cuts: Cuts) -> None:
        self._review, self.cuts = review, cuts
        self.redraw()

    def redraw(self) -> None:
        if self.chat:
            self.transcript.shade(partial(self.cuts.shades, self.chat))
        self._explain()

    def is_kept(self, passage: Passage) -> bool:
        return self._fate(passage) in ("kept", "pinned")

    def follow(self, review: Review, row: Row) -> None:
        item = row.item
        self._work.display = bool(item and item.kind == "code") and not self.transcript.has_focus
        if item:
            self._show(review, item.source, item.passages or [Passage(turn, 0, 0) for turn in item.turns])
            if item.kind == "code":
                self._show_work(item, row.successor)
        elif row.place:
            self._show(review, *row.place)
        elif not any(draft.conversation is self.transcript.conversation for draft in review.drafts):
            self._show(review, self.chat or review.drafts[0].source.id, [])
        turns = item.turns if item else []
        place = f"turn{'s' * (len(turns) > 1)} {', '.join(map(str, turns[:4]))} · " if turns else ""
        place = place or ("in no turn · " if item and item.origin == "model" else "")
        self._origin = f"{place}{ORIGINS[item.origin]}" if item else ""
        self._explain()

    @on(events.DescendantFocus)
    @on(events.DescendantBlur)
    @on(Transcript.Moved)
    def _explain(self) -> None:
        passage = self.transcript.selection if self.transcript.has_focus else None
        finding = self.transcript.finding
        hint = _FATES[self._fate(passage)] if passage else "" if finding else self._origin
        set_subtitle(self.transcript, " · ".join(filter(None, [finding, hint])))
        set_title(self.transcript, self._title())

    def _title(self) -> str:
        views = self._review.views if self._review else {}
        if self.chat not in views:
            return ""
        if len(views) > 1:
            return f"Chat {list(views).index(self.chat) + 1}: {views[self.chat].conversation.title}"
        return "The dialogue · dim is cut" if self.transcript.has_focus else "Dim is cut · tab to cut or keep"

    def _fate(self, passage: Passage) -> Fate:
        """The least of what becomes of its parts."""
        excerpts = self._review.excerpts_in(passage, self.chat) if self._review else []
        fates = set(map(self.cuts.fate, excerpts)) or {self.transcript.fate_at(passage.turn, passage.start)}
        order: tuple[Fate, ...] = ("dropped", "cut", "kept", "pinned")
        return min(fates, key=order.index)

    def _show(self, review: Review, chat: str, passages: Sequence[Passage]) -> None:
        conversation = review.views[chat].conversation
        is_new, self.chat = conversation is not self.transcript.conversation, chat
        self.transcript.show(conversation, passages)
        if is_new:
            self.redraw()

    def _show_work(self, item: Item, successor: Item | None) -> None:
        if (item, successor) == self._shown:
            return
        self._shown = item, successor
        set_title(self._work, "Changes since this version" if successor else item.name or "Work")
        self._work.border_subtitle = "enter: in full, with its history"
        if successor:
            self._work.show(difference(item.text, successor.text))
        else:
            self._work.show(highlighted("\n".join(item.text.split("\n")[:_GLANCE_LINES]), item.language))


def in_full(review: Review, item: Item) -> Text:
    """Everything about an item, and each earlier version of a piece of work as a diff."""
    text = highlighted(item.text, item.language) if item.kind == "code" else plain(item.text)
    text.rstrip()
    parts = {"Rejected": "\n".join(item.rejected), "Reason": item.reason, "Outline": item.outline}
    for heading, words in parts.items():
        if words:
            text += Text.assemble("\n\n", (heading, HEADING), "\n", plain(words))
    for old in review.replaced_by(item.id):
        place = f" turn {old.turns[-1]}" if old.turns else " the version before"
        if item.kind == "code":
            change = difference(old.text, review.item(old.superseded_by).text)
            text += Text.assemble("\n\n", (f"Changes since{place}", HEADING), "\n", change)
        else:
            text += Text.assemble("\n\n", (f"Replaces{place}", HEADING), "\n", plain(old.text))
    return text
