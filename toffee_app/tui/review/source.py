"""Beside the list: the highlighted item's source and, for a piece of work, the work itself."""

from rich.text import Text
from textual import events, on
from textual.containers import Vertical

from bundles.model import Item, Passage
from parsers.model import Conversation
from toffee_app.review.session import Review
from toffee_app.tui.code import difference, highlighted
from toffee_app.tui.review.outline import Row
from toffee_app.tui.text import plain
from toffee_app.tui.theme import HEADING
from toffee_app.tui.widgets.borders import set_subtitle, set_title
from toffee_app.tui.widgets.pager import Pager
from toffee_app.tui.widgets.transcript import Transcript
from toffee_app.tui.wording import ORIGINS

_GLANCE_LINES = 60
_PICKING = "enter adds · shift+↓ takes more"


class SourcePane(Vertical):
    def __init__(self) -> None:
        self.transcript = Transcript()
        self._work = Pager(id="work")
        self._shown: tuple[Item, Item | None] | None = None
        self._origin = ""
        super().__init__(self._work, self.transcript)
        self._work.can_focus = False

    def follow(self, review: Review, row: Row | None) -> None:
        item = row.item if row else None
        self._work.display = bool(item and item.kind == "code")
        if row and item:
            turns = [Passage(turn, 0, 0) for turn in item.turns]
            self._show(review, review.conversation_of(item), item.passages or turns)
            if item.kind == "code":
                self._show_work(item, row.successor)
        elif row and row.place:
            conversation = next(draft.conversation for draft in review.drafts if draft.source.id == row.place[0])
            self._show(review, conversation, [row.place[1]])
        elif not any(draft.conversation is self.transcript.conversation for draft in review.drafts):
            self._show(review, review.drafts[0].conversation, [])
        turns_named = ", ".join(map(str, item.turns[:4])) if item else ""
        place = f"turn {turns_named} · " if turns_named else ""
        if item and len(item.turns) > 1:
            place = f"turns {turns_named} · "
        self._origin = f"{place}{ORIGINS[item.origin]}" if item else ""
        self._explain()

    @on(events.DescendantFocus)
    @on(events.DescendantBlur)
    @on(Transcript.Found)
    def _explain(self) -> None:
        hint = _PICKING if self.transcript.has_focus else self._origin
        set_subtitle(self.transcript, self.transcript.finding or hint)

    def _show(self, review: Review, conversation: Conversation, passages: list[Passage]) -> None:
        number = next(n for n, draft in enumerate(review.drafts, 1) if draft.conversation is conversation)
        title = f"Chat {number}: {conversation.title}" if len(review.drafts) > 1 else "Source"
        has_more = len({passage.turn for passage in passages}) > 1
        set_title(self.transcript, f"{title} · n shows the next turn" if has_more else title)
        self.transcript.show(conversation, passages)

    def _show_work(self, item: Item, successor: Item | None) -> None:
        if (item, successor) == self._shown:
            return
        self._shown = item, successor
        set_title(self._work, "Changes since this version" if successor else item.label or "Work")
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
