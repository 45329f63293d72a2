"""Labels on a pane's border."""

from textual.content import Content
from textual.widget import Widget

from toffee_app.tui.text import single_line


def set_title(pane: Widget, text: str) -> None:
    """Setting a label repaints the whole pane, so one that has not changed is left alone."""
    if (pane.border_title or "") != (label := Content(single_line(text))).markup:
        pane.border_title = label if text else None


def set_subtitle(pane: Widget, text: str) -> None:
    if (pane.border_subtitle or "") != (label := Content(single_line(text))).markup:
        pane.border_subtitle = label if text else None
