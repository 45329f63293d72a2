"""Search: hits as one types, each beside its verbatim turn."""

from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical
from textual.timer import Timer
from textual.widgets import Static

from bundles.model import Passage
from parsers.model import Conversation
from toffee_app.errors import ToffeeError
from toffee_app.library.catalogue import Entry
from toffee_app.review.passages import passage_of_snippet
from toffee_app.search.filters import Filters
from toffee_app.search.hits import Hit
from toffee_app.search.searcher import Searcher
from toffee_app.system.plural import counted
from toffee_app.tui.code import prepare_colours
from toffee_app.tui.dialogs import Choose
from toffee_app.tui.keys import key
from toffee_app.tui.page import Page
from toffee_app.tui.screens.reading import ReadingScreen
from toffee_app.tui.screens.search_filters import PickRoom, dates_form, described, file_form
from toffee_app.tui.text import clickable, platform_name, single_line
from toffee_app.tui.theme import ACCENT, GOOD, MUTED
from toffee_app.tui.widgets.borders import set_subtitle, set_title
from toffee_app.tui.widgets.key_bar import KeyBar
from toffee_app.tui.widgets.query import Query
from toffee_app.tui.widgets.rows import Line, Rows
from toffee_app.tui.widgets.top_bar import TopBar
from toffee_app.tui.widgets.transcript import Transcript
from toffee_app.tui.wording import KIND_CHOICES

_HITS = 30
_TYPING_PAUSE = 0.15
_ITEMS_SHOWN = 2


class SearchScreen(Page):
    HELP = (
        "Searches every prompt and answer, by words and by meaning. Ask as you would ask a person: “what did I decide "
        "about auth?” With no words, it lists the newest exchanges that pass the filters. Enter leaves the search "
        "field for the list, where the letter keys work."
    )
    AUTO_FOCUS = "Query"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("search.open", "enter", "Open", "Read the conversation at this turn", show=True),
        key("search.words", "slash", "Words", "Go to the search field"),
        key("search.bundle", "b", "Bundle", "Review the marked conversations, or all about these words", show=True),
        key("search.platform", "p", "Platform", "Only one platform", show=True),
        key("search.dates", "d", "Dates", "Only some dates", show=True),
        key("search.room", "r", "Rooms", "Browse the topic rooms", show=True),
        key("search.file", "f", "File", "Only exchanges that touch a file", show=True),
        key("search.kind", "t", "Kind", "Only exchanges that gave a decision, or another kind of item", show=True),
        key("search.mark", "space", "Mark", "Mark this hit's conversation for a bundle", show=True),
        key("search.clear", "x", "Clear filters", "Remove every filter"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._filters = Filters()
        self._marked: list[str] = []
        self._pause: Timer | None = None
        self._pending = 0
        self._hits = Rows[Hit](self._describe, empty="Searching…")
        self._words = Query(self._hits, "What are you looking for?")
        self._frame = Vertical(self._words, self._hits, classes="pane")
        self._source = Transcript()

    def compose(self) -> ComposeResult:
        yield TopBar("search")
        yield Static(id="choices")
        yield Horizontal(self._frame, self._source)
        yield KeyBar()

    def on_mount(self) -> None:
        self._searcher = Searcher(self.library)
        self.query_one("#choices").auto_links = False
        self._narrow({})
        if not self.toffee.index.is_running:
            self.toffee.start_indexing()
        self._watch_index()
        self.set_interval(1, self._watch_index)

    def on_input_changed(self) -> None:
        if self._pause:
            self._pause.stop()
        self._pause = self.set_timer(_TYPING_PAUSE, self._search)

    def on_input_submitted(self) -> None:
        self._hits.focus()
        self._search()

    def on_rows_moved(self) -> None:
        set_subtitle(self._frame, f"{len(self._marked)} marked" if self._marked else "")
        if hit := self._hits.current:
            self.in_background("source", lambda: self._place_of(hit), lambda place: self._show_source(*place))
        else:
            self.workers.cancel_group(self, "source")
            self._show_source(None, [])

    def on_rows_clicked(self) -> None:
        self.action_open()

    def action_open(self) -> None:
        if hit := self._hits.current:
            self.app.push_screen(ReadingScreen(*self._place_of(hit)))

    def action_words(self) -> None:
        self._words.focus()

    def action_mark(self) -> None:
        if hit := self._hits.current:
            (self._marked.remove if hit.conversation in self._marked else self._marked.append)(hit.conversation)
            self._hits.show(self._hits.rows, self._hits.cursor + 1)

    def action_bundle(self) -> None:
        words, filters = self._words.value, self._filters

        def about() -> list[str]:
            if not (entries := self._searcher.about(words, filters=filters)):
                raise ToffeeError("No conversation is mainly about that. Mark the ones you want with the space bar.")
            return [entry.id for entry in entries]

        if self._marked:
            self.toffee.review(list(self._marked))
        else:
            self.in_background("about", about, self.toffee.review)

    def action_platform(self) -> None:
        options = {"": ("Every platform", "")} | {
            each: (platform_name(each), "") for each in self._searcher.platforms()
        }
        self.ask(Choose("Platform", options, self._filters.platform), lambda name: self._narrow({"platform": name}))

    def action_dates(self) -> None:
        self.ask(dates_form(self._filters), self._narrow)

    def action_room(self) -> None:
        self.in_background(
            "rooms",
            partial(self._searcher.rooms, everything=True),
            lambda rooms: self.ask(PickRoom(rooms), self._narrow),
        )

    def action_file(self) -> None:
        self.ask(file_form(self._filters), self._narrow)

    def action_kind(self) -> None:
        options = {"": ("Every kind", "")} | {str(kind): names for kind, names in KIND_CHOICES.items()}
        self.ask(Choose("Kind", options, self._filters.kind), lambda kind: self._narrow({"kind": kind or None}))

    def action_clear(self) -> None:
        self._narrow(vars(Filters()))

    def _narrow(self, changes: dict[str, Any]) -> None:
        self._filters = replace(self._filters, **changes)
        chips = [
            clickable(f"{name}: {single_line(value) or 'any'}", f"bold {ACCENT}" if value else MUTED, f"screen.{name}")
            for name, value in described(self._filters).items()
        ]
        self.query_one("#choices", Static).update(Text("   ").join(chips))
        self._search()

    def _search(self) -> None:
        if self._pause:
            self._pause.stop()
        words, filters = self._words.value, self._filters
        self.in_background("search", lambda: self._searcher.search(words, filters, _HITS), self._show_hits)

    def _show_hits(self, hits: list[Hit]) -> None:
        best = "Best " if len(hits) == _HITS else ""
        self._frame.border_title = f"{best}{counted(len(hits), 'hit')}" if self._words.value.strip() else "Newest"
        self._hits.empty = "Nothing found." if self._filters == Filters() else "Nothing found. x clears the filters."
        self._hits.show(hits)

    def _watch_index(self) -> None:
        if self.is_active and (self._pending or self.toffee.index.is_running):
            self.in_background("pending", self._searcher.pending, self._show_pending)

    def _show_pending(self, pending: int) -> None:
        has_finished = self._pending and not pending
        self._pending = pending
        failure = self.toffee.index.failure
        status = f"Indexing stopped: {failure}" if failure else f"Indexing: {pending:,} to go"
        self.query_one(TopBar).say(status if pending else "")
        if has_finished and self._hits.cursor == 0:
            self._search()

    def _place_of(self, hit: Hit) -> tuple[Conversation, list[Passage]]:
        shown = self._source.conversation
        conversation = shown if shown and shown.id == hit.conversation else self.library.get(hit.conversation)
        prepare_colours(conversation.turns[hit.turn : hit.turn + 2])
        return conversation, [passage_of_snippet(conversation.turns[hit.turn], hit.snippet)]

    def _show_source(self, conversation: Conversation | None, passages: list[Passage]) -> None:
        set_title(self._source, conversation.title if conversation else "")
        self._source.show(conversation, passages)

    def _describe(self, hit: Hit) -> list[Line]:
        day = Entry(hit.conversation, hit.title, hit.platform, hit.time, 0, 0).date
        facts = [platform_name(hit.platform), day, " ".join(f"#{room}" for room in hit.rooms)]
        lines = [Line(hit.title, "bold", "✓ " if hit.conversation in self._marked else "", ACCENT)]
        for item in hit.items[:_ITEMS_SHOWN]:
            lead, colour = ("● ", GOOD) if item.status == "active" else ("↳ was: ", MUTED)
            if item.likely and item.status == "active":
                lead, colour = "? ", ACCENT
            lines.append(Line(item.text, "", lead, colour, limit=2))
        if not hit.items:
            lines.append(Line(hit.snippet, limit=3))
        return [*lines, Line(" · ".join(filter(None, facts)), MUTED), Line()]
