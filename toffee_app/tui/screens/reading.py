"""One conversation, word for word."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType

from bundles.model import Passage
from parsers.model import Conversation
from toffee_app.tui.keys import key
from toffee_app.tui.page import Page
from toffee_app.tui.widgets.borders import set_subtitle
from toffee_app.tui.widgets.find_bar import FIND, FindBar
from toffee_app.tui.widgets.key_bar import KeyBar
from toffee_app.tui.widgets.top_bar import TopBar
from toffee_app.tui.widgets.transcript import Transcript


class ReadingScreen(Page):
    HELP = "The conversation as it was imported."
    BINDINGS: ClassVar[list[BindingType]] = [
        key("reading.review", "enter", "Review", "Review this conversation", show=True),
        FIND,
    ]

    def __init__(self, conversation: Conversation, passages: Sequence[Passage] = ()) -> None:
        super().__init__()
        self._conversation = conversation
        self._passages = passages

    def compose(self) -> ComposeResult:
        yield TopBar("Read", self._conversation.title)
        yield (transcript := Transcript())
        yield FindBar(transcript)
        yield KeyBar()

    def on_mount(self) -> None:
        self.query_one(Transcript).show(self._conversation, self._passages)

    def on_transcript_moved(self) -> None:
        transcript = self.query_one(Transcript)
        set_subtitle(transcript, transcript.finding)

    def action_back(self) -> None:
        if (transcript := self.query_one(Transcript)).finding:
            transcript.find("")
        else:
            super().action_back()

    def action_find(self) -> None:
        self.query_one(FindBar).open()

    def action_review(self) -> None:
        self.toffee.review([self._conversation.id])
