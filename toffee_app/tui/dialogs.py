"""Small questions. Each returns None when it is cancelled."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Generic, TypeVar, cast

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Button, Input, Label, Static

from toffee_app.tui.problems import PROBLEMS, explanation
from toffee_app.tui.text import plain, single_line
from toffee_app.tui.widgets.pager import Pager
from toffee_app.tui.widgets.rows import Line, Rows
from toffee_app.tui.wrapping import wrap

if TYPE_CHECKING:
    from toffee_app.tui.shell import Shell

Answer = TypeVar("Answer")

_READER_WIDTH = 96  # as in the stylesheet


class Dialog(ModalScreen[Answer | None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "cancel", "Cancel")]
    HINT = "esc cancel"

    def __init__(self, title: str) -> None:
        super().__init__()
        self._title = title
        self.hint = self.HINT

    @property
    def toffee(self) -> "Shell":
        return cast("Shell", self.app)

    def compose(self) -> ComposeResult:
        with Vertical(id="dialog") as frame:
            frame.border_title = plain(single_line(self._title))
            frame.border_subtitle = self.hint
            yield from self.contents()

    def contents(self) -> ComposeResult:
        raise NotImplementedError

    def answer(self, answer: Answer | None) -> None:
        if self.is_active:  # a repeated key may arrive after the dialog has closed
            self.dismiss(answer)

    def action_cancel(self) -> None:
        self.answer(None)


class Confirm(Dialog[bool]):
    """The focus starts on Cancel, so that a stray Enter does no harm."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "agree"),
        Binding("n", "cancel"),
        Binding("left,right", "app.focus_next"),
    ]
    AUTO_FOCUS = "#cancel"
    HINT = "y yes · esc cancel"

    def __init__(self, title: str, message: str, verb: str) -> None:
        super().__init__(title)
        self._message = message
        self._verb = verb

    def contents(self) -> ComposeResult:
        yield Static(plain(self._message), id="message")
        with Horizontal(classes="buttons"):
            yield Button(self._verb, id="agree", compact=True, action="screen.agree")
            yield Button("Cancel", id="cancel", compact=True, action="screen.cancel")

    def action_agree(self) -> None:
        self.answer(True)


class Choose(Dialog[Answer], Generic[Answer]):
    """`options` maps each answer to its name and a short note."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "choose"),
        *(Binding(str(number + 1), f"choose({number})") for number in range(9)),
    ]
    HINT = "enter choose · esc cancel"

    def __init__(self, title: str, options: Mapping[Answer, tuple[str, str]], current: Answer | None = None) -> None:
        super().__init__(title)
        self._options = options
        self._answers = list(options)
        self._start = self._answers.index(current) if current is not None and current in options else 0
        self._rows = Rows(self._describe, row_height=1)

    def contents(self) -> ComposeResult:
        self._rows.styles.height = min(len(self._answers), 14)
        yield self._rows

    def on_mount(self) -> None:
        self._rows.show(range(len(self._answers)), self._start)

    def on_rows_clicked(self) -> None:
        self.action_choose()

    def action_choose(self, number: int | None = None) -> None:
        if (number := self._rows.cursor if number is None else number) < len(self._answers):
            self.answer(self._answers[number])

    def _describe(self, number: int) -> list[Line]:
        name, note = self._options[self._answers[number]]
        return [Line(name, lead=f"{number + 1} " if number < 9 else "  ", tail=single_line(note))]


@dataclass
class Field:
    label: str
    value: str = ""
    placeholder: str = ""
    secret: bool = False


class Form(Dialog[Answer], Generic[Answer]):
    """`accept` turns the fields' values into the answer. If it objects, the form stays open and says why."""

    HINT = "enter accept · esc cancel"
    AUTO_FOCUS = "Input"

    def __init__(self, title: str, fields: list[Field], accept: Callable[..., Answer]) -> None:
        super().__init__(title)
        self._fields = fields
        self._accept = accept

    def contents(self) -> ComposeResult:
        with VerticalScroll(classes="fields", can_focus=False):
            for field in self._fields:
                yield Label(plain(field.label))
                yield Input(single_line(field.value), field.placeholder, password=field.secret, compact=True)
        yield Static(id="objection")

    def on_input_submitted(self) -> None:
        try:
            self.answer(self._accept(*(field.value for field in self.query(Input))))
        except (*PROBLEMS, ValueError) as error:
            objection = self.query_one("#objection", Static)
            objection.update(plain(explanation(error)))
            objection.display = True


class Paste(Dialog[str]):
    """Waits for pasted text."""

    HINT = "enter read the clipboard · esc cancel"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter,ctrl+v", "read_clipboard")]

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        if event.text.strip():
            self.answer(event.text)

    def action_read_clipboard(self) -> None:
        from toffee_app.handoff import clipboard

        self.answer(clipboard.paste())


class Reader(Dialog[None]):
    """Something long to read."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("q,enter,question_mark", "cancel")]
    HINT = "↑↓ scroll · esc close"

    def __init__(self, title: str, text: Text) -> None:
        super().__init__(title)
        self._text = text

    def contents(self) -> ComposeResult:
        yield Pager(self._text)

    def on_resize(self) -> None:
        width = min(self.size.width * 96 // 100, _READER_WIDTH) - 6
        self.query_one("#dialog").styles.height = len(list(wrap(self._text.plain, width))) + 2
