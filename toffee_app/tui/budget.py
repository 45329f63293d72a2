"""Asking for a budget."""

from toffee_app.handoff.outgoing import Handoff
from toffee_app.handoff.packing import Packing
from toffee_app.tui.dialogs import Field, Form


def budget_form(packing: Packing) -> Form[Handoff]:
    label = "Tokens, such as 4000, or a share of the chat, such as 25%"
    field = Field(label, str(packing.choices.budget or ""), "automatic")
    return Form("Budget", [field], lambda typed: packing.change(budget=typed.strip() or None))
