"""The keys of the conversation's pane. Those of the list do the like for the passage under the cursor."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult

from toffee_app.errors import ToffeeError
from toffee_app.tui.dialogs import Choose
from toffee_app.tui.keys import key
from toffee_app.tui.review.items import ItemsPage
from toffee_app.tui.text import single_line
from toffee_app.tui.widgets.find_bar import FIND, FindBar
from toffee_app.tui.wording import KIND_CHOICES

if TYPE_CHECKING:
    from textual.binding import BindingType

    from bundles.model import Item, Kind, Passage


class DialoguePage(ItemsPage):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("review.add", "a", "Add", "Make an item from a passage that was missed"),
        FIND,
    ]

    @property
    def passage(self) -> Passage | None:
        """What is selected in the conversation, if that pane has the focus."""
        return self.source.transcript.selection if self.focused is self.source.transcript else None

    def panes(self) -> ComposeResult:
        yield from super().panes()
        yield FindBar(self.source.transcript)

    def words(self, passage: Passage) -> str:
        return self.review.views[self.source.chat].conversation.turns[passage.turn].content[passage.start : passage.end]

    def action_find(self) -> None:
        self.query_one(FindBar).open()

    def action_open(self) -> None:
        if self.passage:
            self.action_add()
        else:
            super().action_open()

    def action_add(self) -> None:
        if (passage := self.passage) is None:
            self.set_focus(self.source.transcript)
            return
        words, chat = self.words(passage), self.source.chat
        likely: Kind = "code" if words.lstrip().startswith("```") else "fact"
        self.ask(
            Choose(f"Add “{single_line(words, 44)}” as", KIND_CHOICES, likely),
            lambda kind: self.show_item(self.review.add(passage, kind, source=chat)),
        )

    def action_leave_out(self) -> None:
        if (passage := self.passage) is None:
            super().action_leave_out()
        elif not self.source.is_kept(passage):
            self.action_pin()
        elif all(map(self.source.cuts.is_work, self._excerpts(passage))):
            raise ToffeeError("This goes in as the latest work. To leave it out, dismiss it in the list.")
        else:
            self.review.change_passage("dismiss", passage, self.source.chat)
            self.changed()

    def action_pin(self) -> None:
        if (passage := self.passage) is None:
            super().action_pin()
        elif self._excerpts(passage):
            self.review.change_passage("pin", passage, self.source.chat)
            self.changed()
        else:
            raise ToffeeError("This is not part of the dialogue that is being packed.")

    def action_drop(self) -> None:
        if (passage := self.passage) is None:
            super().action_drop()
            return
        excerpts = self._excerpts(passage)
        if excerpts and all(self.review.is_dropped(each.id) for each in excerpts):
            for excerpt in excerpts:
                if self.review.is_dropped(excerpt.id):  # one drop may have taken several
                    self.review.restore(excerpt.id)
        else:
            self.review.change_passage("drop", passage, self.source.chat)
            self.withdraw()
        self.changed()

    def action_next_section(self) -> None:
        if self.passage:
            self.source.transcript.step_to_cut(1)
        else:
            super().action_next_section()

    def action_previous_section(self) -> None:
        if self.passage:
            self.source.transcript.step_to_cut(-1)
        else:
            super().action_previous_section()

    def _excerpts(self, passage: Passage) -> list[Item]:
        return self.review.excerpts_in(passage, self.source.chat)
