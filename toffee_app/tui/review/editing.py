"""Rewording an item."""

from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input, Label, TextArea

from bundles.model import Item
from toffee_app.tui.dialogs import Dialog
from toffee_app.tui.text import single_line, visible


class EditItem(Dialog[dict[str, Any]]):
    """Answers with the fields that changed, as `Review.edit` takes them."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+s", "save"), Binding("enter", "enter", priority=True)]

    def __init__(self, item: Item, title: str = "Edit", *, words_only: bool = False) -> None:
        super().__init__(title)
        self._has_grounds = item.kind == "decision" and not words_only
        self._item = item
        self._is_code = item.kind == "code"
        self.set_class(self._is_code, "-code")
        self.hint = f"{'ctrl+s' if self._is_code else 'enter'} save · esc cancel"

    def contents(self) -> ComposeResult:
        item = self._item
        yield TextArea(visible(item.text), compact=True, highlight_cursor_line=False, show_line_numbers=self._is_code)
        if self._has_grounds:
            yield Label("Rejected, separated by semicolons")
            yield Input(single_line("; ".join(item.rejected)), compact=True, id="rejected")
            yield Label("Reason")
            yield Input(single_line(item.reason), compact=True, id="reason")

    def on_mount(self) -> None:
        area = self.query_one(TextArea)
        if not self._is_code:
            area.move_cursor(area.document.end)
        self._before = self._values()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not (action == "enter" and self._is_code)

    def action_enter(self) -> None:
        self.action_save()

    def action_save(self) -> None:
        changes = {name: value for name, value in self._values().items() if value != self._before[name]}
        self.answer(changes or None)

    def _values(self) -> dict[str, Any]:
        values: dict[str, Any] = {str(field.id): field.value for field in self.query(Input)}
        if "rejected" in values:
            values["rejected"] = values["rejected"].split(";")
        return {"text": self.query_one(TextArea).text, **values}
