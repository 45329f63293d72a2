"""Help for the screen that is open, made from its bindings, so that it shows remapped keys too."""

from typing import Any

from rich.text import Text
from textual.screen import Screen

from toffee_app import settings
from toffee_app.tui.dialogs import Reader
from toffee_app.tui.keys import explained_keys
from toffee_app.tui.text import plain
from toffee_app.tui.theme import HEADING, MUTED

_MOVING = (("↑ ↓ j k", "Move; g and G go to the ends"), ("tab", "The next pane"), ("^p", "Find any action by name"))


def help_for(screen: Screen[Any]) -> Reader:
    here: list[tuple[str, str]] = []
    everywhere = list(_MOVING)
    for binding, _ in explained_keys(screen):
        keys = everywhere if str(binding.id).startswith("app.") else here
        keys.append((screen.app.get_key_display(binding), binding.tooltip))
    text = Text(f"{screen.HELP}\n")
    for heading, keys in (("Here", here), ("Everywhere", everywhere)):
        text.append(f"\n{heading}\n", HEADING)
        for name, explanation in keys:
            text += Text.assemble(plain(f"  {name:9}", "bold"), explanation, "\n")
    return Reader("Help", text + plain(f"\nSettings: {settings.path()}", MUTED))
