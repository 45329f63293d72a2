"""Key bindings. Each has an id, by which the settings remap it, and a sentence for the help and the palette."""

from textual.binding import Binding
from textual.screen import Screen


def key(binding_id: str, keys: str, label: str, explanation: str = "", *, show: bool = False) -> Binding:
    """`review.drop` runs `action_drop`. One with no explanation is a movement, which needs no listing."""
    return Binding(keys, binding_id.rpartition(".")[2], label, show=show, tooltip=explanation, id=binding_id)


def explained_keys(screen: Screen[object]) -> list[tuple[Binding, str]]:
    """What can be done on a screen, wherever the focus is: the binding, and the action to run on the app."""
    found: dict[str | None, tuple[Binding, str]] = {}
    focused = screen.focused
    try:
        screen.set_reactive(Screen.focused, None)  # a text field hides the letter keys
        active = list(screen.active_bindings.values())
    finally:
        screen.set_reactive(Screen.focused, focused)
    for node, binding, enabled, _ in active:
        if enabled and binding.id and binding.tooltip:
            found.setdefault(binding.id, (binding, f"{'screen' if node is screen else 'app'}.{binding.action}"))
    return list(found.values())
