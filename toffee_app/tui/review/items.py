"""The list of items beside their source, and the keys that change them."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.containers import Horizontal

from toffee_app.errors import ToffeeError
from toffee_app.tui.dialogs import Choose, Field, Form, Reader
from toffee_app.tui.keys import key
from toffee_app.tui.page import Page
from toffee_app.tui.review.outline import DISMISSED, DROPPED, INCLUDED, LIKELY, Outline, Row, Standing
from toffee_app.tui.review.source import SourcePane, in_full
from toffee_app.tui.widgets.borders import set_subtitle
from toffee_app.tui.widgets.rows import Rows
from toffee_app.tui.wording import KIND_CHOICES

if TYPE_CHECKING:
    from textual.binding import BindingType

    from bundles.model import Item, Kind
    from toffee_app.review.session import Review

_WRITTEN_KINDS: tuple[Kind, ...] = ("fact", "goal", "decision", "preference", "open", "dead_end")


class ItemsPage(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("review.confirm", "y", "Confirm", "Confirm this item, so that the hand-off states it"),
        key("review.leave_out", "x", "Dismiss", "Dismiss this item or cut this passage, or bring it back"),
        key("review.drop", "d,delete", "Drop", "Keep these words out of everything that leaves, or bring them back"),
        key("review.pin", "p", "Pin", "Pin, so that it goes in first; pulls in what was left out"),
        key("review.edit", "e", "Edit", "Reword this item"),
        key("review.kind", "t", "Kind", "Change this item's kind"),
        key("review.write", "o", "Own note", "Type a note, a goal or a decision of your own"),
        key("review.undo", "u,ctrl+z", "Undo", "Take back the last edit"),
        key("review.open", "enter,space", "Open", "Unfold a section, or see an item in full with its history"),
        key("review.next_source", "full_stop", "Next source", "Show the next turn that this item draws on"),
        key("review.next_section", "right_square_bracket", "Next section", "Go to the next section, or cut"),
        key("review.previous_section", "left_square_bracket", "Previous section", "Go to the previous section, or cut"),
    ]

    review: Review

    def __init__(self) -> None:
        super().__init__()
        self.rows = Rows[Row](lambda row: row.lines, empty="Reading the conversation…")
        self.source = SourcePane()
        self.outline = Outline()
        self.is_ready = False  # `review` is set, and the engine is not running

    def panes(self) -> ComposeResult:
        self.rows.border_title = "What carries over"
        yield Horizontal(self.rows, self.source)

    def refit(self) -> None:
        """The items have changed, so the bundle must be made again."""
        raise NotImplementedError

    def rebuild(self, at: str = "") -> None:
        """The cursor goes to the row with this key, or stays on the row that it was on."""
        at = at or (self.rows.current.key if self.rows.current else "")
        rows = self.outline.rows()
        first = next((n for n, row in enumerate(rows) if not row.folds), 0)
        fallback = self.rows.cursor if self.rows.rows else first
        self.rows.show(rows, next((n for n, row in enumerate(rows) if row.key == at), fallback))

    def changed(self, at: str = "") -> None:
        self.rebuild(at)
        self.source.redraw()
        self.refit()

    def withdraw(self) -> None:
        """What was dropped or hidden also leaves any memory that this chat has fed."""
        from toffee_app.memory import feeding

        with self.toffee.explaining():
            feeding.withdraw(self.review)

    def on_rows_moved(self) -> None:
        if self.is_ready and (row := self.rows.current):
            set_subtitle(self.rows, self.hint(row))
            self.source.follow(self.review, row)

    def hint(self, row: Row) -> str:
        if row.standing:
            return row.standing.meaning
        return "enter folds and unfolds" if row.folds else "drop to forget it" if row.edit else "enter goes into it"

    def on_rows_clicked(self) -> None:
        if self.is_ready:
            self.action_open()

    def action_open(self) -> None:
        row = self.rows.current
        if row and row.folds:
            self.outline.toggle(row.key)
            self.rebuild()
        elif row and row.item:
            title = row.item.name if row.item.kind == "code" else KIND_CHOICES[row.item.kind][0]
            self.app.push_screen(Reader(title or "Work", in_full(self.review, row.item)))
        else:
            self.set_focus(self.source.transcript)

    def action_confirm(self) -> None:
        item = self._item()
        if item.kind in ("code", "entity") or item.status == "superseded":
            self.action_pin()
            return
        takes_back = item.confirmed and self.outline.standing(item) not in (DISMISSED, DROPPED)
        onward = self._next_guess(after=(LIKELY, INCLUDED))  # the list opens on what is sure
        self.review.confirm(item.id, not takes_back)
        self.changed(onward)

    def action_leave_out(self) -> None:
        item, onward = self._item(), self._next_guess()
        if self.outline.standing(item) in (DISMISSED, DROPPED):
            self.review.restore(item.id)
        else:
            self.review.dismiss(item.id)
        self.changed(onward)

    def action_drop(self) -> None:
        if (row := self.rows.current) and row.edit:
            self.review.discard(row.edit)
        elif row and row.standing is DROPPED:
            self.review.restore(self._item().id)
        else:
            self.review.drop(self._item().id)
            self.withdraw()
        self.changed()

    def action_pin(self) -> None:
        item = self._item()
        if item.status == "superseded":
            self.review.reinstate(item.id)
            self.outline.reveal(item)
            self.toffee.tell("Reinstated. Dismiss what replaced it if that no longer holds.")
            self.changed(item.id)
        else:
            self.review.pin(item.id, not item.pinned or self.outline.standing(item) in (DISMISSED, DROPPED))
            self.changed()

    def action_edit(self) -> None:
        from toffee_app.tui.review.editing import EditItem

        item = self._item()

        def save(changes: dict[str, object]) -> None:
            self.review.edit(item.id, **changes)  # type: ignore[arg-type]
            self.changed()

        self.ask(EditItem(item), save)

    def action_kind(self) -> None:
        item = self._item()

        def change(kind: Kind) -> None:
            if kind != item.kind:
                self.review.change_kind(item.id, kind)
                self.show_item(self.review.item(item.id))

        self.ask(Choose("Change the kind", KIND_CHOICES, item.kind), change)

    def action_write(self) -> None:
        def write(kind: Kind) -> None:
            field = Field(kinds[kind][1].capitalize())
            self.ask(Form("In your own words", [field], lambda text: self.review.write(text, kind)), self.show_item)

        kinds = {kind: KIND_CHOICES[kind] for kind in _WRITTEN_KINDS}
        kinds["fact"] = ("Note", "anything that the next chat should know")
        self.ask(Choose("Write your own", kinds), write)

    def show_item(self, item: Item) -> None:
        self.outline.reveal(item)
        self.set_focus(self.rows)
        self.changed(item.id)

    def action_undo(self) -> None:
        self.undo_edit()

    def undo_edit(self) -> None:
        before = {item.id: item for item in self.review.items if not item.excerpt}
        edit = self.review.undo()
        self.toffee.tell(f"Undid {edit.describe()}" if edit else "There is nothing to undo.")
        after = {item.id: item for item in self.review.items if not item.excerpt}
        self.changed(next((each for each in before | after if before.get(each) != after.get(each)), ""))

    def action_next_source(self) -> None:
        self.source.transcript.turn_to_next_passage()

    def action_next_section(self) -> None:
        self.rows.move_to_top(next((n for n in self._headings() if n > self.rows.cursor), len(self.rows.rows)))

    def action_previous_section(self) -> None:
        self.rows.move_to_top(max((n for n in self._headings() if n < self.rows.cursor), default=0))

    def _headings(self) -> list[int]:
        return [n for n, row in enumerate(self.rows.rows) if row.folds and not row.key.endswith(" more")]

    def _next_guess(self, after: tuple[Standing, ...] = (LIKELY,)) -> str:
        """Settling one guess leads on to the next, so that the list takes one key a row."""
        here, *below = self.rows.rows[self.rows.cursor :]
        return next((row.key for row in below if row.standing is LIKELY), "") if here.standing in after else ""

    def _item(self) -> Item:
        if not self.rows.has_focus:
            raise ToffeeError("That key is for the list. Tab goes back to it.")
        if (row := self.rows.current) is None or row.item is None:
            raise ToffeeError("Move to an item first.")
        return row.item
