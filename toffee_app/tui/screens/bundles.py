"""Past bundles, and .toffee files. Each is verified whenever it is shown."""

from __future__ import annotations

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal

from bundles.errors import PassphraseError
from toffee_app.errors import ToffeeError
from toffee_app.handoff.outgoing import Handoff
from toffee_app.keys import bundle_files
from toffee_app.library.past_bundles import PastBundle
from toffee_app.tui.code import bundle_text
from toffee_app.tui.dialogs import Confirm, Field, Form
from toffee_app.tui.keys import key
from toffee_app.tui.problems import PROBLEMS
from toffee_app.tui.screens.bundle_page import BundlePage
from toffee_app.tui.screens.importing import PickFile
from toffee_app.tui.text import TARGET_NAMES, plain
from toffee_app.tui.theme import MUTED
from toffee_app.tui.widgets.key_bar import KeyBar
from toffee_app.tui.widgets.pager import Pager
from toffee_app.tui.widgets.rows import Line, Rows
from toffee_app.tui.widgets.top_bar import TopBar

if TYPE_CHECKING:
    from textual.binding import BindingType


class BundlesScreen(BundlePage):
    HELP = (
        "Every bundle that you copied or saved. A signature that holds shows that a holder of your key wrote the "
        "bundle and that it has not changed since. A bundle whose signature fails is not shown and cannot be copied."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        key("bundles.open_file", "o", "Open file", "Open a .toffee file", show=True),
        key("bundles.delete", "d,delete", "Delete", "Remove this bundle from the list", show=True),
    ]

    def __init__(self, file: Path | None = None) -> None:
        super().__init__()
        self._file = file
        self._passphrase: str | None = None
        self._opened: Handoff | None = None
        self._bundles = Rows[PastBundle | Path](
            _describe, row_height=2, empty="Bundles that you copy or save are listed here."
        )
        self._text = Pager(id="bundle")

    def compose(self) -> ComposeResult:
        self._bundles.border_title = "Past bundles"
        yield TopBar("bundles")
        yield Horizontal(self._bundles, self._text)
        yield KeyBar()

    def on_mount(self) -> None:
        with self.toffee.explaining():
            self._open_file(self._file)

    def on_rows_moved(self) -> None:
        self._opened = None
        if (row := self._bundles.current) is None:
            self._text.border_title = None
            self._text.show(Text())
        else:
            self.in_background("open", self._opener(row), self._show, self._refuse)

    def handoff(self) -> Handoff:
        if (row := self._bundles.current) is None:
            raise ToffeeError("There is no bundle yet. Review a conversation and copy it.")
        return self._opened or self._opener(row)()

    def action_open_file(self) -> None:
        self.ask(PickFile("Open a .toffee file", Path.cwd()), self._open_file)

    def action_delete(self) -> None:
        if isinstance(row := self._bundles.current, PastBundle):

            def delete(_: bool) -> None:
                self.library.bundles.delete(row.id)
                self._list(self._bundles.cursor)

            self.ask(Confirm("Delete this bundle?", row.title, "Delete"), delete)

    def _open_file(self, path: Path | None) -> None:
        self._file, self._passphrase = path, None
        self._list()
        if path:
            self.in_background("sealed", lambda: path if _is_sealed(path) else None, self._unseal)

    def _unseal(self, path: Path | None) -> None:
        if path is None:
            return

        def accept(passphrase: str) -> str:
            bundle_files.verify(path, passphrase)
            return passphrase

        def show(passphrase: str) -> None:
            self._passphrase = passphrase
            self._list()

        self.ask(Form(f"{path.name} is sealed", [Field("Passphrase", secret=True)], accept), show)

    def _list(self, cursor: int = 0) -> None:
        self._bundles.show([*filter(None, [self._file]), *self.library.bundles.entries()], cursor)

    def _opener(self, row: PastBundle | Path) -> Callable[[], Handoff]:
        if isinstance(row, Path):
            return lambda: Handoff.of(bundle_files.load(row, self._passphrase))
        return lambda: Handoff.of(self.library.bundles.open(row.id))

    def _show(self, handoff: Handoff) -> None:
        self._opened = handoff
        self._text.border_title = "[b $success]✓ The signature holds"
        self._text.show(bundle_text(handoff.text))

    def _refuse(self, reason: str) -> None:
        self._text.border_title = "[b $error]✕ Not verified"
        self._text.show(plain(reason))


def _is_sealed(path: Path) -> bool:
    try:
        bundle_files.verify(path)
    except PROBLEMS as error:
        return isinstance(error, PassphraseError)
    return False


def _describe(row: PastBundle | Path) -> list[Line]:
    if isinstance(row, Path):
        return [Line(row.name, "bold"), Line("a file", MUTED)]
    saved = datetime.fromtimestamp(row.saved).strftime("%Y-%m-%d %H:%M")
    facts = f"{saved} · {TARGET_NAMES.get(row.target, row.target)} · {row.tokens:,} tokens"
    return [Line(row.title, "bold"), Line(facts, MUTED)]
