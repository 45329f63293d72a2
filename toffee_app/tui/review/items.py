"""The list of items beside their source, and the keys that change them."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.containers import Horizontal

from toffee_app.errors import ToffeeError
from toffee_app.tui.dialogs import Choose, Reader
from toffee_app.tui.keys import key
from toffee_app.tui.page import Page
from toffee_app.tui.review.outline import DROPPED, Outline, Row
from toffee_app.tui.review.source import SourcePane, in_full
from toffee_app.tui.text import single_line
from toffee_app.tui.widgets.borders import set_subtitle
from toffee_app.tui.widgets.find_bar import FindBar
from toffee_app.tui.widgets.rows import Rows
from toffee_app.tui.wording import KIND_CHOICES

if TYPE_CHECKING:
    from textual.binding import BindingType

    from bundles.model import Item, Kind
    from toffee_app.review.session import Review


class ItemsPage(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("review.drop", "d,delete", "Drop", "Leave this item out, or bring it back", show=True),
        key("review.pin", "p", "Pin", "Pin, so that it goes in first; pulls in what was left out", show=True),
        key("review.edit", "e", "Edit", "Reword this item", show=True),
        key("review.kind", "t", "Kind", "Change this item's kind", show=True),
        key("review.add", "a", "Add", "Make an item from a passage that was missed", show=True),
        key("review.undo", "u,ctrl+z", "Undo", "Take back the last edit", show=True),
        key("find.find", "slash", "Find", "Find words; then n and N go to the next and the previous match"),
        key("review.open", "enter,space", "Open", "Unfold a section, or see an item in full with its history"),
        key("review.next_source", "n", "Next source", "Show the next turn that this item draws on"),
        key("review.next_section", "right_square_bracket", "Next section", "Go to the next section"),
        key("review.previous_section", "left_square_bracket", "Previous section", "Go to the previous section"),
    ]

    review: Review
    outline: Outline

    def __init__(self) -> None:
        super().__init__()
        self.rows = Rows[Row](lambda row: row.lines, empty="Reading the conversation…")
        self.source = SourcePane()
        self.is_ready = False  # `review` and `outline` are set once the engine has run

    def panes(self) -> ComposeResult:
        self.rows.border_title = "What carries over"
        yield Horizontal(self.rows, self.source)
        yield FindBar(self.source.transcript)

    def refit(self) -> None:
        """The items have changed, so the bundle must be made again."""
        raise NotImplementedError

    def rebuild(self, at: str = "") -> None:
        """The cursor goes to the row with this key, or stays on the row that it was on."""
        at = at or (self.rows.current.key if self.rows.current else "")
        rows = self.outline.rows()
        first_item = next((n for n, row in enumerate(rows) if row.item), 0)
        fallback = self.rows.cursor if self.rows.rows else first_item
        self.rows.show(rows, next((n for n, row in enumerate(rows) if row.key == at), fallback))

    def on_rows_moved(self) -> None:
        if not self.is_ready:
            return
        row = self.rows.current
        hint = "enter folds and unfolds" if row and row.folds else "drop to forget it" if row and row.edit else ""
        set_subtitle(self.rows, row.standing.meaning if row and row.standing else hint)
        self.source.follow(self.review, row)

    def on_rows_clicked(self) -> None:
        self.action_open()

    def action_open(self) -> None:
        row = self.rows.current
        if self.source.transcript.has_focus:
            self.action_add()
        elif row and row.folds:
            self.outline.toggle(row.key)
            self.rebuild()
        elif row and row.item:
            title = row.item.label if row.item.kind == "code" else KIND_CHOICES[row.item.kind][0]
            self.app.push_screen(Reader(title, in_full(self.review, row.item)))

    def action_drop(self) -> None:
        if (row := self.rows.current) and row.edit:
            self.review.discard(row.edit)
        elif row and row.standing is DROPPED:
            self.review.restore(self._item().id)
        else:
            self.review.drop(self._item().id)
        self._changed()

    def action_pin(self) -> None:
        item = self._item()
        if item.status == "superseded":
            self.review.reinstate(item.id)
            self.outline.reveal(item)
            self.toffee.tell("Reinstated. Drop what replaced it if that no longer holds.")
            self._changed(item.id)
        else:
            self.review.pin(item.id, not item.pinned or self.review.is_dropped(item.id))
            self._changed()

    def action_edit(self) -> None:
        from toffee_app.tui.review.editing import EditItem

        item = self._item()

        def save(changes: dict[str, object]) -> None:
            self.review.edit(item.id, **changes)  # type: ignore[arg-type]
            self._changed()

        self.ask(EditItem(item), save)

    def action_kind(self) -> None:
        item = self._item()

        def change(kind: Kind) -> None:
            if kind != item.kind:
                self.review.change_kind(item.id, kind)
                self.outline.reveal(self.review.item(item.id))
                self._changed(item.id)

        self.ask(Choose("Change the kind", KIND_CHOICES, item.kind), change)

    def action_add(self) -> None:
        transcript = self.source.transcript
        passage, conversation = transcript.selection, transcript.conversation
        if not (transcript.has_focus and passage and conversation):
            transcript.focus()
            return
        source = next(draft.source.id for draft in self.review.drafts if draft.conversation is conversation)
        words = next(turn for turn in conversation.turns if turn.index == passage.turn).content[passage.start :]

        def add(kind: Kind) -> None:
            item = self.review.add(passage, kind, source=source)
            self.outline.reveal(item)
            self.set_focus(self.rows)
            self._changed(item.id)

        likely: Kind = "code" if words.lstrip().startswith("```") else "fact"
        self.ask(Choose(f"Add “{single_line(words[: passage.end - passage.start], 44)}” as", KIND_CHOICES, likely), add)

    def action_undo(self) -> None:
        before = {item.id: item for item in self.review.items}
        edit = self.review.undo()
        self.toffee.tell(f"Undid {edit.describe()}" if edit else "There is nothing to undo.")
        after = {item.id: item for item in self.review.items}
        self._changed(next((each for each in before | after if before.get(each) != after.get(each)), ""))

    def action_find(self) -> None:
        self.query_one(FindBar).open()

    def action_next_source(self) -> None:
        self.source.transcript.turn_to_next_passage()

    def action_next_section(self) -> None:
        self.rows.move_to_top(next((n for n in self._headings() if n > self.rows.cursor), len(self.rows.rows)))

    def action_previous_section(self) -> None:
        self.rows.move_to_top(max((n for n in self._headings() if n < self.rows.cursor), default=0))

    def _headings(self) -> list[int]:
        return [n for n, row in enumerate(self.rows.rows) if row.folds and not row.key.endswith(" more")]

    def _item(self) -> Item:
        if (row := self.rows.current) is None or row.item is None:
            raise ToffeeError("Move to an item first.")
        return row.item

    def _changed(self, at: str = "") -> None:
        self.rebuild(at)
        self.refit()
