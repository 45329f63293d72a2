"""What can be done with a finished bundle, new or past."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from toffee_app.system.files import write_atomically
from toffee_app.tui.dialogs import Field, Form
from toffee_app.tui.keys import key
from toffee_app.tui.page import Page

if TYPE_CHECKING:
    from textual.binding import BindingType

    from toffee_app.handoff.outgoing import Handoff
    from toffee_app.library.store import Library

_TEXT_SUFFIXES = (".md", ".txt")


class BundlePage(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("bundle.copy", "c", "Copy", "Copy the text, to paste into the next chat", show=True),
        key("bundle.save", "s", "Save", "Save a signed or sealed .toffee file", show=True),
        key("bundle.check", "v", "Check", "Check the bundle against its conversation", show=True),
        key("bundle.rate", "r", "Rate", "Record whether the next chat understood", show=True),
    ]

    def handoff(self) -> Handoff:
        raise NotImplementedError

    def history(self) -> Library | None:
        """Where a bundle is listed once it is handed over."""
        return None

    def action_copy(self) -> None:
        self.toffee.copy(self.handoff(), self.history())

    def action_save(self) -> None:
        save_bundle(self, self.handoff(), self.history())

    def action_check(self) -> None:
        from toffee_app.tui.screens.check import CheckScreen

        self.app.push_screen(CheckScreen(self.handoff().bundle))

    def action_rate(self) -> None:
        from toffee_app.tui.feedback import rate

        rate(self, self.handoff().bundle)


def save_bundle(page: Page, handoff: Handoff, history: Library | None) -> None:
    def accept(name: str, passphrase: str, again: str) -> tuple[Path, str]:
        if passphrase != again:
            raise ValueError("The two passphrases differ.")
        if (path := handoff.destination(name)).suffix.lower() in _TEXT_SUFFIXES and passphrase:
            raise ValueError("Only a .toffee file can be sealed.")
        return path, passphrase

    def write(path: Path, passphrase: str) -> str:
        if path.suffix.lower() in _TEXT_SUFFIXES:
            write_atomically(path, f"{handoff.text}\n".encode())
            handoff.remember(history)
            return f"Saved the text as {path.absolute()}"
        handoff.save(path, passphrase or None, history)
        if passphrase:
            return f"Sealed and saved as {path.absolute()}"
        return f"Signed and saved as {path.absolute()}\n{handoff.unprinted}".strip()

    def save(answer: tuple[Path, str]) -> None:
        path, told = answer[0], partial(page.toffee.tell, lasting=True)
        page.if_writable(path, lambda: page.in_background(f"save {path}", lambda: write(*answer), told))

    fields = [
        Field("File; name it .md for the text alone", handoff.file_name),
        Field("Passphrase, to seal it for another machine", placeholder="none: signed, and readable", secret=True),
        Field("The passphrase again", secret=True),
    ]
    page.ask(Form("Save the bundle", fields, accept), save)
