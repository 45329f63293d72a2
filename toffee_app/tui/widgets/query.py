"""A text field that steers the list below it."""

from typing import Any, ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.widgets import Input

from toffee_app.handoff.export_paths import dropped_paths
from toffee_app.tui.widgets.rows import Rows


class Query(Input):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "submit", "Go"),
        Binding("down", "steer('down')", "Move", key_display="↑↓"),
        Binding("up", "steer('up')", show=False),
        Binding("pagedown", "steer('page_down')", show=False),
        Binding("pageup", "steer('page_up')", show=False),
    ]

    def __init__(self, rows: Rows[Any], placeholder: str, *, takes_paths: bool = False) -> None:
        super().__init__(placeholder=placeholder, compact=True, select_on_focus=False)
        self.cursor_blink = False
        self._rows = rows
        self._takes_paths = takes_paths

    async def action_steer(self, movement: str) -> None:
        await self._rows.run_action(movement)

    def _on_paste(self, event: events.Paste) -> None:
        """A dropped file, or a whole chat, is meant for the app."""
        if paths := dropped_paths(event.text):
            event.prevent_default()
            if self._takes_paths:
                event.stop()
                self.value = str(paths[0])
                self.action_end()
        elif len(event.text.strip().splitlines()) > 1:
            event.prevent_default()
