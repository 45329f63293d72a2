"""Rewording an item."""

from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input, Label, TextArea

from bundles.model import Item
from toffee_app.tui.dialogs import Dialog
from toffee_app.tui.text import single_line, visible


class _Grounds(Input):
    """Once cleared, the right arrow brings its words back."""

    def __init__(self, words: str, id: str) -> None:
        super().__init__(single_line(words), compact=True, id=id)
        self._words = self.value

    def set_aside(self) -> None:
        if self.value and self.value == self._words:
            self.value, self.placeholder = "", f"→ brings back: {self._words}"

    def action_cursor_right(self, select: bool = False) -> None:
        if not self.value:
            self.value = self._words
        super().action_cursor_right(select)


class EditItem(Dialog[dict[str, Any]]):
    """Answers with the fields that changed, as `Review.edit` takes them."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+s", "save"), Binding("enter", "enter", priority=True)]

    def __init__(self, item: Item, title: str = "Edit", *, words_only: bool = False) -> None:
        super().__init__(title)
        self._has_grounds = item.kind == "decision" and not words_only
        self._item = item
        self._is_reworded = False
        self._is_code = item.kind == "code"
        self.set_class(self._is_code, "-code")
        self.hint = f"{'ctrl+s' if self._is_code else 'enter'} save · esc cancel"

    def contents(self) -> ComposeResult:
        item = self._item
        yield TextArea(visible(item.text), compact=True, highlight_cursor_line=False, show_line_numbers=self._is_code)
        if self._has_grounds:
            yield Label("Rejected, separated by semicolons")
            yield _Grounds("; ".join(item.rejected), "rejected")
            yield Label("Reason")
            yield _Grounds(item.reason, "reason")

    def on_mount(self) -> None:
        area = self.query_one(TextArea)
        if not self._is_code:
            area.move_cursor(area.document.end)
        self._before = self._values()

    def on_text_area_changed(self) -> None:
        """The old grounds may not be those of new words, so they are cleared in sight, once."""
        if not self._is_reworded and self.query_one(TextArea).text != self._before["text"]:
            self._is_reworded = True
            for field in self.query(_Grounds):
                field.set_aside()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not (action == "enter" and self._is_code)

    def action_enter(self) -> None:
        self.action_save()

    def action_save(self) -> None:
        values = self._values()
        changes = {name: value for name, value in values.items() if value != self._before[name]}
        changes = values if "text" in changes else changes  # or the review would clear the grounds that are shown
        self.answer(changes or None)

    def _values(self) -> dict[str, Any]:
        values: dict[str, Any] = {str(field.id): field.value for field in self.query(Input)}
        if "rejected" in values:
            values["rejected"] = values["rejected"].split(";")
        return {"text": self.query_one(TextArea).text, **values}
