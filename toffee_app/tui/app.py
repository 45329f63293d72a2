"""The app: its screens, its themes, and the keys that work everywhere. A screen's module loads when it is opened."""

from __future__ import annotations

import asyncio
import logging
import time
from collections.abc import Iterable, Sequence
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, ClassVar

from textual import events
from textual.app import SystemCommand
from textual.binding import BindingType
from textual.filter import LineFilter, NoColor
from textual.reactive import Reactive
from textual.screen import ModalScreen, Screen

from toffee_app.handoff.bookmarklet import captures
from toffee_app.library.store import Library
from toffee_app.settings import Settings
from toffee_app.tui import theme
from toffee_app.tui.dialogs import Paste
from toffee_app.tui.keys import explained_keys, key
from toffee_app.tui.screens.library import LibraryScreen
from toffee_app.tui.shell import Shell
from toffee_app.tui.widgets.top_bar import SECTIONS

if TYPE_CHECKING:
    from parsers.copied.split import Split
    from toffee_app.library.importing import Importable, ImportReport

Opening = Path | BinaryIO | str | None  # a file, piped bytes, or a conversation's id

_NO_COLOUR = (NoColor(),)
_DOWNLOADS_INTERVAL = 0.7
_WARMING_DELAY = 0.2
_INDEXING_DELAY = 2  # seconds in which the screen that the person is waiting for has the processor


class ToffeeApp(Shell):
    TITLE = "Toffee"
    CSS_PATH = str(files("toffee_assets") / "toffee.tcss")
    # As defaults, since assigning one has the stylesheet parsed again.
    ansi_theme_dark = Reactive(theme.DARK_PALETTE, init=False)
    ansi_theme_light = Reactive(theme.LIGHT_PALETTE, init=False)
    BINDINGS: ClassVar[list[BindingType]] = [
        key("app.library", "1", "Library", "Browse your conversations"),
        key("app.search", "2", "Search", "Search everything that was said"),
        key("app.memory", "3", "Memory", "Project memory and your profile"),
        key("app.bundles", "4", "Bundles", "The bundles that you handed over"),
        key("app.import", "i", "Import", "Import an export or a pasted chat"),
        key("app.weights", "w", "Ranking", "See or reset what Toffee has learned from you"),
        key("app.light_or_dark", "ctrl+t", "Light or dark", "Switch between the light and the dark theme"),
        key("app.help", "question_mark,f1", "Help", "Explain this screen and list its keys", show=True),
        key("app.quit", "q", "Quit", "Quit; every edit is already saved", show=True),
    ]

    def __init__(self, library: Library, chosen: Settings | None = None, opening: Opening = None) -> None:
        super().__init__(library, chosen)
        self._opening = opening
        self._captured_until = time.time()
        self._notices = _Notices(self)
        self.animation_level = "none"
        self.register_theme(theme.DARK)
        self.register_theme(theme.LIGHT)
        self.theme = self.settings.theme if self.settings.theme in self.available_themes else theme.DARK.name

    async def on_mount(self) -> None:
        logging.getLogger("toffee").addHandler(self._notices)
        self.set_keymap(self.settings.keys)
        if self.theme != self.settings.theme:
            self.tell(f"There is no theme {self.settings.theme!r}. Choose one in the palette (ctrl+p).", "warning")
        self.watch(self, "theme", lambda name: self.remember(theme=name), init=False)
        if isinstance(opening := self._opening, str):
            self.push_screen(_LibraryLater(opening))
            self.review([opening])
        else:
            await self.push_screen(self._home())
            self.set_timer(_WARMING_DELAY, self.warm_up)
        if isinstance(opening, str) or isinstance(self.screen, LibraryScreen):
            self.set_timer(_INDEXING_DELAY, self.start_indexing)
        if isinstance(opening, Path):
            self.open_paths([opening])
        elif opening and not isinstance(opening, str):
            self.import_sources([opening])
        self.set_interval(_DOWNLOADS_INTERVAL, self._look_in_downloads)

    def on_unmount(self) -> None:
        logging.getLogger("toffee").removeHandler(self._notices)
        self.index.stop()

    def warm_up(self) -> None:
        """Loads the engine while the person chooses a conversation."""

        def load() -> None:
            from parsers.model import Conversation, Turn
            from toffee_app.handoff.packing import Packing

            turns = [Turn("user", "Which one?", 0), Turn("assistant", "This one.", 1)]
            Packing([Conversation("", "", "", turns)], None, weights={}).handoff()

        self.run_worker(load, thread=True, exit_on_error=False)  # a review will meet any fault again, and explain it

    def get_line_filters(self) -> Sequence[LineFilter]:
        """Textual's own answer to NO_COLOR is shades of grey, which still replace the terminal's colours."""
        return _NO_COLOUR if self.no_color else super().get_line_filters()

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        for binding, action in explained_keys(screen):
            explained = f"{binding.tooltip} ({self.get_key_display(binding)})"
            yield SystemCommand(binding.description, explained, partial(self.run_action, action))
        yield SystemCommand("Theme", "Choose among all the themes", self.action_change_theme)

    def on_app_blur(self, event: events.AppBlur) -> None:
        """Or a review that opens while the person is in the browser would have no footer, and take no keys."""
        event.prevent_default()

    def on_paste(self, event: events.Paste) -> None:
        if not isinstance(self.screen, ModalScreen):
            self.take_paste(event.text)

    def take_paste(self, text: str) -> None:
        """A dropped file arrives as its pasted path. Anything else should be a chat."""
        from io import BytesIO

        from toffee_app.handoff.export_paths import dropped_paths

        self.clear_notifications()  # about the last attempt
        if paths := dropped_paths(text):
            self.open_paths(paths)
        elif "\n" in text.strip() or "\r" in text.strip() or text.lstrip().startswith(("{", "[")):
            self.import_sources([BytesIO(text.encode(errors="replace"))])
        else:
            self.tell("That is neither a file nor a chat. Drop an export here, or paste a whole chat.", "warning")

    def open_paths(self, paths: Sequence[Path]) -> None:
        if paths[0].suffix.lower() == ".toffee":
            from toffee_app.tui.screens.bundles import BundlesScreen

            self._go(BundlesScreen(paths[0]))
        else:
            self.import_sources(paths)

    def import_sources(self, sources: Sequence[Importable]) -> None:
        from toffee_app.tui.screens.importing import Importing

        self.imported += [source for source in sources if isinstance(source, Path)]
        self.push_screen(Importing(self.library, sources), self._imported)

    def review(self, conversation_ids: Sequence[str]) -> None:
        from toffee_app.tui.screens.review import ReviewScreen

        self.push_screen(ReviewScreen(conversation_ids))

    def show_library(self, at: Sequence[str] = ()) -> None:
        """Reads the library again, and goes to the newest of these conversations."""
        self._go(None)
        self.switch_screen(self._home(at))

    def action_library(self) -> None:
        self._go(None)

    def action_search(self) -> None:
        from toffee_app.tui.screens.search import SearchScreen

        self._go(SearchScreen())

    def action_memory(self) -> None:
        from toffee_app.tui.screens.memory import MemoryScreen

        self._go(MemoryScreen())

    def action_bundles(self) -> None:
        from toffee_app.tui.screens.bundles import BundlesScreen

        self._go(BundlesScreen())

    def action_import(self) -> None:
        from toffee_app.tui.screens.start import StartScreen

        if not isinstance(self.screen, StartScreen):
            self.push_screen(StartScreen())

    def action_weights(self) -> None:
        from toffee_app.tui.feedback import Weights

        self.push_screen(Weights())

    def action_light_or_dark(self) -> None:
        self.theme = (theme.LIGHT if self.current_theme.dark else theme.DARK).name

    def action_help(self) -> None:
        from toffee_app.tui.help import help_for

        self.clear_notifications()  # they would cover it
        self.push_screen(help_for(self.screen))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not (action in SECTIONS and isinstance(self.screen, ModalScreen))

    async def _look_in_downloads(self) -> None:
        """Opens what the bookmark has saved since the app began. An open question is left to be answered first."""
        found = await asyncio.to_thread(captures)
        new = [path for path, saved in found.items() if self._captured_until < saved <= time.time()]
        if new and (isinstance(self.screen, Paste) or not isinstance(self.screen, ModalScreen)):
            self._captured_until = found[new[-1]]
            self.clear_notifications()
            self.import_sources(new)

    def _home(self, at: Sequence[str] = ()) -> Screen[None]:
        if (catalogue := self.library.catalogue()).entries:
            return LibraryScreen(catalogue, at)
        from toffee_app.tui.screens.start import StartScreen

        return StartScreen()

    def _go(self, section: Screen[None] | None) -> None:
        while len(self.screen_stack) > 2:
            self.pop_screen()
        if section:
            self.push_screen(section)

    def _imported(self, report: ImportReport | Split | None) -> None:
        from parsers.copied.split import Split
        from toffee_app.tui.screens.speakers import SpeakersScreen

        if isinstance(report, Split):
            self.push_screen(SpeakersScreen(report))
            return
        if report is None or not report.ids:
            return
        self.show_library(report.ids)
        self.set_timer(_INDEXING_DELAY, self.start_indexing)
        if len(set(report.ids)) == 1 and not report.cancelled:
            self.review(report.ids[:1])
        else:
            self.tell(report.summary())


class _LibraryLater(Screen[None]):
    """Lies under a review that was opened by name, so that a large library is read only if the person goes back."""

    def __init__(self, conversation_id: str) -> None:
        super().__init__()
        self._conversation_id = conversation_id

    def on_screen_resume(self) -> None:
        if isinstance(app := self.app, Shell) and app.screen is self:
            with app.explaining():
                app.show_library([self._conversation_id])


class _Notices(logging.Handler):
    """Shows what the library code would have said on stderr."""

    def __init__(self, app: ToffeeApp) -> None:
        super().__init__(logging.WARNING)
        self._app = app

    def emit(self, record: logging.LogRecord) -> None:
        if record.name != "toffee.keys":  # where the signing key is kept: nothing failed, and copying is no time for it
            self._app.call_later(self._app.tell, record.getMessage(), "warning")
