"""The questions that steer a whole hand-off."""

from pathlib import Path
from typing import Any, ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from toffee_app.errors import ToffeeError
from toffee_app.handoff.export_paths import typed_path
from toffee_app.handoff.packing import Packing
from toffee_app.handoff.turn_ranges import turn_range, typed_turns
from toffee_app.tui.dialogs import Field, Form, Paste
from toffee_app.tui.theme import MUTED


def next_step_form(current: str) -> Form[str]:
    field = Field("It steers what is kept, and closes the hand-off", current, "such as: write the tests")
    return Form("What do you want to do next?", [field], str.strip)


def turns_as_typed(turns: range | slice | None) -> str:
    return "" if turns is None else ":".join("" if end is None else str(end) for end in (turns.start, turns.stop))


def narrowing_form(packing: Packing) -> Form[dict[str, Any]]:
    """Answers with the choices that changed."""
    choices, conversations = packing.choices, [draft.conversation for draft in packing.review.drafts]

    def accept(emphasis: str, typed: str = "") -> dict[str, Any]:
        turns = typed_turns(typed) if typed.strip() else None
        turn_range(conversations, turns)  # refuses an empty range while the form is still open
        chosen = {"emphasis": emphasis.strip(), "turns": turns}
        return {name: value for name, value in chosen.items() if value != getattr(choices, name)}

    fields = [Field("Favour what bears on", choices.emphasis, "everything")]
    if len(conversations) == 1:
        label = f"Only turns A:B, which stops before B; the last is {len(conversations[0].turns) - 1}"
        fields.append(Field(label, turns_as_typed(choices.turns), "all"))
    return Form("Focus and turns", fields, accept)


def transcript_form(offered: str) -> Form[tuple[Path | None]]:
    def accept(typed: str) -> tuple[Path | None]:
        if not typed.strip():
            return (None,)
        path = typed_path(typed).absolute()
        path = path / Path(offered).name if path.is_dir() else path
        if not path.parent.is_dir():
            raise ToffeeError(f"There is no folder {path.parent}.")
        return (path if path.suffix else path.with_suffix(".md"),)

    field = Field("A file for the whole redacted chat, less what you drop", offered, "none")
    return Form("A transcript to attach", [field], accept)


class AwaitSummary(Paste):
    """Answers with the pasted summary, or with nothing to take the present one away."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("x", "remove")]

    def __init__(self, has_summary: bool) -> None:
        super().__init__("Ask the old chat")
        self._has_summary = has_summary

    def contents(self) -> ComposeResult:
        yield Static(
            Text.assemble(
                "A request for a summary is now on your clipboard.\n\n",
                "1. Paste it into the old chat, and send it.\n2. Copy the answer.\n3. Paste the answer here.\n\n",
                (
                    "Toffee checks its names and numbers against the chat, and adds the latest work word for word.",
                    MUTED,
                ),
                "\n\nx takes the present summary away." * self._has_summary,
            )
        )

    def action_remove(self) -> None:
        if self._has_summary:
            self.answer("")
