"""The footer: as many keys as fit, and always the way to the help."""

from collections.abc import Callable, Iterator
from typing import Any

from rich.cells import cell_len
from textual import events
from textual.app import ComposeResult
from textual.widgets import Footer, Input
from textual.widgets._footer import FooterKey  # not exported

_MARGIN = 1  # on either side of the bar, as in the stylesheet
_SPACING = 3  # inside a key and after it
_ALWAYS = ("help", "back")


class KeyBar(Footer):
    def __init__(self, wanted: Callable[[], dict[str, str]] | None = None) -> None:
        """`wanted` names the screen's actions to show, in order, each with any label that replaces its own."""
        super().__init__(compact=True)
        self._wanted = wanted
        self._fitted_to = 0
        self._made_from: object = None

    async def recompose(self) -> None:
        """Textual asks for this at every change of focus, and making the keys anew is slow."""
        if not self.is_attached:
            return
        active = [(each.binding, each.enabled) for each in self.screen.active_bindings.values()]
        made_from = (active, self._wanted and self._wanted(), self.app.size.width, self._bindings_ready)
        if made_from != self._made_from:
            self._made_from = made_from
            await super().recompose()

    def compose(self) -> ComposeResult:
        keys: list[Any] = list(super().compose())
        if self._wanted:
            wanted = self._wanted()
            keys = [*self._keys_for(wanted), *(key for key in keys if key.action not in wanted)]
        if isinstance(self.screen.focused, Input):
            keys = [key for key in keys if key.key_display != "/"]  # it would be typed
        else:
            keys = [key for key in keys if key.action != "back"]  # the top bar shows it
        self._fitted_to = self.app.size.width
        spare = [key for key in keys if key.action not in _ALWAYS]
        while spare and _width(keys) > self._fitted_to:
            keys.remove(spare.pop())
        yield from keys

    def _keys_for(self, wanted: dict[str, str]) -> Iterator[FooterKey]:
        active = {each.binding.action: each for each in reversed(self.screen.active_bindings.values())}
        for action, label in wanted.items():
            if action in active:
                _, binding, enabled, _ = active[action]
                shown = self.app.get_key_display(binding)
                key = FooterKey(binding.key, shown, label or binding.description, action, not enabled, binding.tooltip)
                yield key.data_bind(compact=Footer.compact)

    def on_resize(self, event: events.Resize) -> None:
        if self._fitted_to != self.app.size.width:
            self.refresh(recompose=True)


def _width(keys: list[Any]) -> int:
    return _MARGIN + sum(cell_len(key.key_display + key.description) + _SPACING for key in keys) - 1
