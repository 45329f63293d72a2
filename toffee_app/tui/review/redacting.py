"""Putting redaction right: hiding a value that was missed, and restoring one that is no secret."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from toffee_app.errors import ToffeeError
from toffee_app.tui.dialogs import Confirm, Field, Form
from toffee_app.tui.keys import key
from toffee_app.tui.review.dialogue import DialoguePage
from toffee_app.tui.review.outline import Row, secret_key
from toffee_app.tui.review.secrets import Secret, likeliest_secret
from toffee_app.tui.text import single_line

if TYPE_CHECKING:
    from textual.binding import BindingType

_HINTS = {
    "redacted": "r shows and restores it",
    "doubtful": "y redacts it · x: not a secret",
    "restored": "r redacts it",
}
_QUOTED_CHARS = 300


class RedactingPage(DialoguePage):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("review.redact", "r", "Redact", "Hide a secret that was missed, or restore a value that is none"),
    ]

    def __init__(self) -> None:
        super().__init__()
        # They are not in the review's log, so each notes how long the log was, and how to take it back.
        self._corrections: list[tuple[int, Callable[[], object]]] = []

    def reread(self, at: str = "") -> None:
        """The engine must run again."""
        raise NotImplementedError

    def hint(self, row: Row) -> str:
        return _HINTS[row.secret.state] if row.secret else super().hint(row)

    def action_redact(self) -> None:
        if (secret := self._secret()) is None:
            self._ask_for_value()
        elif secret.state == "redacted":
            question = f"{single_line(secret.value, _QUOTED_CHARS)}\n\nIt will be in clear wherever this chat has it."
            self.ask(Confirm("Restore this value?", question, "Restore"), lambda _: self._settle(secret, hide=False))
        else:
            self._settle(secret, hide=True)

    def action_confirm(self) -> None:
        if (secret := self._secret()) and secret.state == "doubtful":
            self._settle(secret, hide=True)
        else:
            super().action_confirm()

    def action_leave_out(self) -> None:
        if (secret := self._secret()) and secret.state == "doubtful":
            self._settle(secret, hide=False)
        else:
            super().action_leave_out()

    def action_undo(self) -> None:
        if self._corrections and self._corrections[-1][0] >= len(self.review.edits):
            self._corrections.pop()[1]()
            self.toffee.tell("Undid the change to redaction.")
            self.reread()
        else:
            super().action_undo()

    def _secret(self) -> Secret | None:
        return self.rows.current.secret if self.rows.has_focus and self.rows.current else None

    def _settle(self, secret: Secret, hide: bool) -> None:
        self._correct(secret.source, secret.value, hide)
        self.reread("" if secret.state == "doubtful" else secret_key(secret.source, secret.value))

    def _ask_for_value(self) -> None:
        chat, passage = self.source.chat, self.passage
        offered = self.source.transcript.match_text or (likeliest_secret(self.words(passage)) if passage else "")

        def hide(typed: str) -> str:
            if not (value := typed.strip()):
                raise ToffeeError("Type the value as it stands in the conversation.")
            self._correct(chat, value, hide=True)
            return value

        def show(value: str) -> None:
            self.outline.open("secrets")
            self.set_focus(self.rows)
            self.reread(secret_key(chat, value))

        self.ask(Form("Redact", [Field("The value to hide, wherever this chat has it", offered)], hide), show)

    def _correct(self, chat: str, value: str, hide: bool) -> None:
        library, before = self.library, self.library.corrections(chat)
        (library.hide if hide else library.restore)(chat, value)
        back = library.hide if value in before.hidden else library.restore if value in before.restored else None
        self._corrections.append((len(self.review.edits), partial(back or library.uncorrect, chat, value)))
        self.withdraw()
