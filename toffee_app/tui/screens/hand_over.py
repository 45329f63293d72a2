"""The exact text, for a target and a budget."""

from typing import ClassVar

from msgspec.structs import replace
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.widgets import Static

from bundles.model import TARGETS, Bundle
from toffee_app.handoff.outgoing import Handoff
from toffee_app.handoff.packing import Packing
from toffee_app.library.store import Library
from toffee_app.tui.budget import budget_form
from toffee_app.tui.code import bundle_text
from toffee_app.tui.keys import key
from toffee_app.tui.screens.bundle_page import BundlePage
from toffee_app.tui.text import TARGET_NAMES, clickable, plain
from toffee_app.tui.theme import ACCENT, MUTED
from toffee_app.tui.widgets.key_bar import KeyBar
from toffee_app.tui.widgets.meter import Meter
from toffee_app.tui.widgets.pager import Pager
from toffee_app.tui.widgets.top_bar import TopBar


class HandOverScreen(BundlePage):
    HELP = (
        "This is exactly what will be copied. Paste it as the first message of the next chat. The target changes only "
        "the layout, to the one that each vendor advises. What you copy or save is listed under Bundles."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        key("hand_over.next_target", "t,right", "Target", "Lay the text out for the next target", show=True),
        key("hand_over.previous_target", "left", "Previous target", "Lay the text out for the previous target"),
        key("hand_over.budget", "b", "Budget", "Change the token budget", show=True),
        key("hand_over.profile", "p", "Profile", "Include your personal profile, or leave it out", show=True),
    ]

    def __init__(self, packing: Packing, handoff: Handoff) -> None:
        super().__init__()
        self._packing = packing
        self._handoff = handoff

    def compose(self) -> ComposeResult:
        yield TopBar("Hand over", self._handoff.bundle.title)
        yield Static(id="choices")
        yield Pager()
        yield Pager(id="warnings")
        yield Meter()
        yield KeyBar()

    def on_mount(self) -> None:
        self.query_one(Pager).border_title = "The exact text"
        self.query_one("#choices").auto_links = False
        self._show(self._handoff)

    def handoff(self) -> Handoff:
        return self._handoff

    def history(self) -> Library:
        return self.library

    def action_check(self) -> None:
        from toffee_app.tui.screens.check import CheckScreen

        def added() -> Bundle:
            self._show(self._packing.handoff())
            return self._handoff.bundle

        self.app.push_screen(CheckScreen(self._handoff.bundle, self._packing.review, added))

    def action_next_target(self) -> None:
        self.action_target(TARGETS.index(self._packing.choices.target) + 1)

    def action_previous_target(self) -> None:
        self.action_target(TARGETS.index(self._packing.choices.target) - 1)

    def action_target(self, number: int) -> None:
        self._show(self._packing.change(target=TARGETS[number % len(TARGETS)]))
        self.toffee.settings = replace(
            self.toffee.settings, target=self._packing.choices.target
        )  # until the app closes

    def action_budget(self) -> None:
        self.ask(budget_form(self._packing), self._show)

    def action_profile(self) -> None:
        self._show(self._packing.change(profile=not self._packing.choices.profile))

    def _show(self, handoff: Handoff) -> None:
        self._handoff = handoff
        choices = Text("For ", MUTED)
        for number, target in enumerate(TARGETS):
            look = f"bold reverse {ACCENT}" if target == self._packing.choices.target else ""
            choices += clickable(f" {TARGET_NAMES[target]} ", look, f"screen.target({number})")
        choices += clickable(f"   Budget {self._packing.choices.budget or 'auto'}", "", "screen.budget")
        choices += clickable(f"  Profile {'on' if self._packing.choices.profile else 'off'}", "", "screen.profile")
        self.query_one("#choices", Static).update(choices)
        self.query_one(Pager).show(bundle_text(handoff.text))
        self.query_one(Meter).show(handoff)
        notice = self.query_one("#warnings", Pager)
        lacking = handoff.figures.work_left_out
        warnings = [*([f"Work left out: {', '.join(lacking)}."] if lacking else []), *handoff.warnings]
        notice.show(plain("\n".join(warnings), ACCENT))
        notice.display = bool(warnings)
