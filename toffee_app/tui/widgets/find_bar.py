"""Finding words in a transcript, as they are typed."""

from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.widgets import Input

from toffee_app.tui.keys import key
from toffee_app.tui.widgets.transcript import Transcript

FIND = key("find.find", "slash", "Find", "Find words; then n and N go to the next and the previous match", show=True)


class FindBar(Input):
    """Shown only while it has the focus. Enter leaves the cursor on the match, and the matches marked."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "go", "Go"),
        Binding("down", "step(1)", "Next, previous", key_display="↓↑"),
        Binding("up", "step(-1)", show=False),
        Binding("escape", "cancel", "Cancel"),
    ]

    def __init__(self, transcript: Transcript) -> None:
        super().__init__(placeholder="Find in the conversation", compact=True)
        self.cursor_blink = False
        self.display = False
        self._transcript = transcript

    def open(self) -> None:
        self._came_from = self.screen.focused
        self.display = True
        self.screen.set_focus(self)  # at once, so that the next key is typed here
        self._transcript.find(self.value)

    def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()
        self._transcript.find(event.value)

    def on_blur(self) -> None:
        self.display = False

    def action_step(self, direction: int) -> None:
        self._transcript.step_to_match(direction)

    def action_go(self) -> None:
        self._transcript.find(self.value)
        if self._transcript.matches:
            self.screen.set_focus(self._transcript)
        else:
            self.action_cancel()

    def action_cancel(self) -> None:
        self._transcript.find("")
        self.screen.set_focus(self._came_from)
