"""What can be done with a finished bundle, new or past."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from toffee_app.tui.dialogs import Confirm, Field, Form
from toffee_app.tui.keys import key
from toffee_app.tui.page import Page

if TYPE_CHECKING:
    from textual.binding import BindingType

    from toffee_app.handoff.outgoing import Handoff
    from toffee_app.library.store import Library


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
        return handoff.destination(name), passphrase

    def save(path: Path, passphrase: str) -> None:
        page.in_background(
            f"save {path}",
            lambda: handoff.save(path, passphrase or None, history),
            lambda _: page.toffee.tell(f"{'Sealed' if passphrase else 'Signed'} and saved as {path.absolute()}"),
        )

    def confirm(answer: tuple[Path, str]) -> None:
        if answer[0].exists():
            page.ask(Confirm("Replace the file?", f"{answer[0]} exists.", "Replace"), lambda _: save(*answer))
        else:
            save(*answer)

    fields = [
        Field("File", handoff.file_name),
        Field("Passphrase, to seal it for another machine", placeholder="none: signed, and readable", secret=True),
        Field("The passphrase again", secret=True),
    ]
    page.ask(Form("Save the bundle", fields, accept), confirm)
