"""The library: filter, preview, and choose one conversation or several."""

from collections.abc import Sequence
from typing import ClassVar

from msgspec.structs import replace
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Input

from parsers.model import Conversation
from toffee_app.errors import ToffeeError
from toffee_app.handoff.deleting import delete_conversations
from toffee_app.handoff.export_paths import dropped_paths
from toffee_app.library.catalogue import Catalogue, Entry
from toffee_app.system.plural import counted
from toffee_app.tui.code import prepare_colours
from toffee_app.tui.dialogs import Confirm
from toffee_app.tui.keys import key
from toffee_app.tui.page import Page
from toffee_app.tui.text import platform_name, single_line
from toffee_app.tui.theme import ACCENT, MUTED
from toffee_app.tui.widgets.borders import set_subtitle, set_title
from toffee_app.tui.widgets.key_bar import KeyBar
from toffee_app.tui.widgets.query import Query
from toffee_app.tui.widgets.rows import Line, Rows
from toffee_app.tui.widgets.top_bar import TopBar
from toffee_app.tui.widgets.transcript import Transcript

_PREVIEW_TURNS = 400
_PREVIEW_TURN_CHARS = 1500
_NAMED_IN_QUESTION = 5


class LibraryScreen(Page):
    HELP = (
        "Every conversation that you imported, newest first. Open one to see what would be carried over, or mark "
        "several to make one bundle of them all. The filter looks at titles, platforms and dates; Search looks inside."
    )
    AUTO_FOCUS = "Rows"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("library.review", "enter", "Review", "Review this conversation, or the marked ones together", show=True),
        key("library.filter", "slash", "Filter", "Filter by title, platform or date", show=True),
        key("library.mark", "space", "Mark", "Mark or unmark, to take several at once", show=True),
        key("library.add", "i", "Import", "Import an export or a pasted chat", show=True),
        key("library.read", "o", "Read", "Read the whole conversation", show=True),
        key("library.delete", "d,delete", "Delete", "Delete for good", show=True),
        key("library.split", "S", "Split", "Gemini: start a new conversation at the turn chosen in the preview"),
        key("library.join", "M", "Join", "Gemini: join the marked conversations into one"),
    ]

    def __init__(self, catalogue: Catalogue, at: Sequence[str] = ()) -> None:
        super().__init__()
        self._catalogue = catalogue
        self._at = set(at)
        self._marked: dict[str, Entry] = {}
        self._previewed: Entry | None = None
        self._entries = Rows[Entry](self._describe, row_height=2, empty="No title, platform or date holds those words.")
        self._filter = Query(self._entries, "/ to filter")
        self._preview = Transcript()
        self._frame = Vertical(self._filter, self._entries, classes="pane list")

    def compose(self) -> ComposeResult:
        yield TopBar("library")
        yield Horizontal(self._frame, self._preview)
        yield KeyBar()

    def on_mount(self) -> None:
        entries = self._catalogue.entries
        self._entries.show(entries, next((n for n, entry in enumerate(entries) if entry.id in self._at), 0))

    def on_input_changed(self, event: Input.Changed) -> None:
        self._entries.show(self._catalogue.filter(event.value))

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self._entries.focus()
        if paths := dropped_paths(event.value):  # some terminals type a dropped path, and its slash leads here
            self._filter.clear()
            self.toffee.open_paths(paths)
        else:
            self.action_review()

    def on_rows_moved(self) -> None:
        shown, total = len(self._entries.rows), len(self._catalogue.entries)
        set_title(self._frame, f"{'' if shown == total else f'{shown:,} of '}{counted(total, 'conversation')}")
        set_subtitle(self._frame, f"{len(self._marked):,} marked" if self._marked else "")
        if (entry := self._entries.current) == self._previewed:
            return
        self._previewed = entry
        if entry is None:
            self.workers.cancel_group(self, "preview")
            self._show_preview(None)
        else:
            self.in_background("preview", lambda: self._preview_of(entry), self._show_preview)

    def on_rows_clicked(self) -> None:
        self.action_review()

    def action_review(self) -> None:
        if chosen := self._chosen():
            self.toffee.review([entry.id for entry in chosen])

    def action_read(self) -> None:
        from toffee_app.tui.screens.reading import ReadingScreen

        if entry := self._entries.current:
            self.app.push_screen(ReadingScreen(self.library.get(entry.id)))

    def action_filter(self) -> None:
        self._filter.focus()

    def action_add(self) -> None:
        self.toffee.action_import()

    def action_mark(self) -> None:
        if (entry := self._entries.current) and not self._marked.pop(entry.id, None):
            self._marked[entry.id] = entry
        self._entries.redraw()
        self._entries.action_down()

    def action_back(self) -> None:
        if not self._entries.has_focus:
            self._entries.focus()
        elif self._filter.value:
            self._filter.clear()
        else:
            self._marked.clear()
            self._entries.show(self._entries.rows, self._entries.cursor)

    def action_delete(self) -> None:
        if not (chosen := self._chosen()):
            return
        titles = "\n".join(f"· {single_line(entry.title, 120)}" for entry in chosen[:_NAMED_IN_QUESTION])
        question = f"{titles}\n\nReview edits and past bundles go too. This cannot be undone."

        def delete(_: bool) -> None:
            ids = [entry.id for entry in chosen]
            self.query_one(TopBar).say("Deleting…")
            self.in_background(
                "delete", lambda: delete_conversations(self.library, ids), lambda _: self._changed("Deleted.")
            )

        self.ask(Confirm(f"Delete {counted(len(chosen), 'conversation')}?", question, "Delete"), delete)

    def action_split(self) -> None:
        entry, place = self._entries.current, self._preview.selection
        if entry is None:
            return
        if self.library.can_regroup(entry) and not (place and self._preview.has_focus):
            self._preview.focus()
            self.toffee.tell("Move to where the new conversation begins, and split again.")
            return
        parts = self.library.split(entry.id, place.turn if place else 0)
        self._changed("Split in two.", parts)

    def action_join(self) -> None:
        if len(self._marked) < 2:
            raise ToffeeError("Mark two or more Gemini conversations with the space bar first.")
        self._changed("Joined.", [self.library.join(list(self._marked))])

    def _changed(self, outcome: str, at: Sequence[str] = ()) -> None:
        self.toffee.tell(outcome)
        self.toffee.show_library(at or [entry.id for entry in self._entries.rows[self._entries.cursor :][:50]])

    def _chosen(self) -> list[Entry]:
        return list(self._marked.values()) or ([entry] if (entry := self._entries.current) else [])

    def _preview_of(self, entry: Entry) -> Conversation:
        return self.library.view(_previewed(self.library.get(entry.id))).conversation

    def _show_preview(self, conversation: Conversation | None) -> None:
        set_title(self._preview, conversation.title if conversation else "")
        is_a_guess = conversation is not None and self.library.can_regroup(conversation)
        set_subtitle(self._preview, "misgrouped? S splits, M joins" if is_a_guess else "")
        self._preview.show(conversation)

    def _describe(self, entry: Entry) -> list[Line]:
        size = f"{entry.characters} chars" if entry.characters < 1000 else f"{entry.characters / 1000:,.0f}k chars"
        facts = [platform_name(entry.platform), entry.date, counted(entry.turns, "turn"), size]
        if self.size.width < 100:
            del facts[2]
        lead = "✓ " if entry.id in self._marked else ""
        return [
            Line(entry.title or "Untitled", f"bold {ACCENT}" if lead else "bold", lead, ACCENT),
            Line(" · ".join(filter(None, facts)), MUTED),
        ]


def _previewed(conversation: Conversation) -> Conversation:
    """Enough to recognise it by, however long it is."""
    turns = [
        replace(turn, content=f"{turn.content[:_PREVIEW_TURN_CHARS]}…")
        if len(turn.content) > _PREVIEW_TURN_CHARS
        else turn
        for turn in conversation.turns[:_PREVIEW_TURNS]
    ]
    prepare_colours(turns[:2])
    return replace(conversation, turns=turns)
