"""The ways in, and how to get an export."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.widgets import Static

from toffee_app.handoff import bookmarklet
from toffee_app.handoff.export_paths import downloads_folder, likely_exports
from toffee_app.tui.keys import key
from toffee_app.tui.page import Page
from toffee_app.tui.screens.importing import PasteChat, PickFile
from toffee_app.tui.theme import ACCENT, MUTED
from toffee_app.tui.widgets.key_bar import KeyBar
from toffee_app.tui.widgets.pager import Pager
from toffee_app.tui.widgets.rows import Line, Rows
from toffee_app.tui.widgets.top_bar import TopBar

_GUIDE = {
    "ChatGPT": "Settings › Data controls › Export data",
    "Claude": "Settings › Privacy › Export data",
    "Gemini": "takeout.google.com › My Activity › Gemini Apps",
    "DeepSeek": "Settings › Data › Export data",
    "Grok": "accounts.x.ai › Data › Download account data",
    "Agents": "~/.claude/projects, ~/.codex/sessions, ~/.gemini/tmp",
}


@dataclass
class _Way:
    name: str
    note: str
    take: Callable[[], None]


class StartScreen(Page):
    HELP = (
        "Toffee turns a long AI conversation into a short text that you paste into the next chat. Import an export, "
        "choose a conversation, check what was found, and copy. You can drop a file on any screen, or paste a chat."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        key("start.choose", "enter", "Choose", "Take the highlighted way in", show=True),
        key("start.file", "f", "File", "Choose a file or a folder", show=True),
        key("start.paste", "p", "Paste", "Import a chat that you copied", show=True),
        key("start.bookmarklet", "b", "Bookmark", "Get the bookmark that saves an open chat in one click", show=True),
        key("start.sample", "s", "Sample", "Import the sample conversation", show=True),
    ]

    def compose(self) -> ComposeResult:
        self._ways = Rows[_Way](lambda way: [Line(way.name, "bold", " ", tail=way.note)], row_height=1, id="ways")
        guide = Text("\n").join(Text.assemble((f" {name:10}", "bold"), steps) for name, steps in _GUIDE.items())
        guide.append(
            "\n Give Toffee the zip as it comes. An export can take a week, and a work"
            "\n account may have none, so for one chat use the bookmark or paste.",
            MUTED,
        )
        yield TopBar("Import" if len(self.app.screen_stack) > 2 else "Welcome")
        with Vertical(id="welcome"):
            yield Static(
                Text.assemble(
                    ("Carry an AI conversation into the next chat.\n", f"bold {ACCENT}"),
                    ("Import › review › copy. Nothing leaves this machine unless you ask.", MUTED),
                ),
                id="pitch",
            )
            yield self._ways
            yield (steps := Pager(guide, id="guide"))
        self._ways.border_title = "Start with"
        self._ways.border_subtitle = "or drop a file on this window"
        steps.border_title = "How to get an export"
        yield KeyBar()

    def on_mount(self) -> None:
        self._offer([])
        self.in_background("downloads", lambda: likely_exports(downloads_folder()), self._offer)

    def on_rows_clicked(self) -> None:
        self.action_choose()

    def action_choose(self) -> None:
        if way := self._ways.current:
            way.take()

    def action_file(self) -> None:
        picker = PickFile("Import a file or a folder", downloads_folder(), takes_folders=True)
        self.ask(picker, lambda path: self.toffee.open_paths([path]))

    def action_paste(self) -> None:
        self.ask(PasteChat(), self.toffee.take_paste)

    def action_bookmarklet(self) -> None:
        self.toffee.tell(bookmarklet.open_page(), lasting=True)

    def action_sample(self) -> None:
        from toffee_app.handoff.sources import sample_export

        self.toffee.import_sources([sample_export()])

    def _offer(self, exports: list[Path]) -> None:
        ways = [_Way(path.name, "found in Downloads", partial(self.toffee.open_paths, [path])) for path in exports]
        ways += [
            _Way("Save a chat in one click", "a bookmark for ChatGPT, Claude and Gemini", self.action_bookmarklet),
            _Way("Choose a file", "an export, a saved page or a log", self.action_file),
            _Way("Paste a chat", "select all in the chat, and copy", self.action_paste),
            _Way("Try the sample", "no export needed", self.action_sample),
        ]
        self._ways.styles.height = len(ways) + 2
        self._ways.show(ways, self._ways.cursor and self._ways.cursor + len(exports))
