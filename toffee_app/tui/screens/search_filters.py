"""The dialogs that narrow a search. Each answers with the filters that it changes."""

from collections.abc import Sequence
from typing import Any

from textual.app import ComposeResult
from textual.widgets import Input

from toffee_app.search.filters import Filters, parse_days
from toffee_app.search.searcher import Room
from toffee_app.system.plural import counted
from toffee_app.tui.dialogs import Dialog, Field, Form
from toffee_app.tui.text import platform_name
from toffee_app.tui.widgets.query import Query
from toffee_app.tui.widgets.rows import Line, Rows
from toffee_app.tui.wording import KIND_CHOICES


def described(filters: Filters) -> dict[str, str]:
    """Each filter's name, and its value if it is set."""
    return {
        "platform": platform_name(filters.platform),
        "dates": f"{filters.since or ''}…{filters.until or ''}" if filters.since or filters.until else "",
        "room": filters.room,
        "file": filters.file,
        "kind": KIND_CHOICES[filters.kind][0] if filters.kind else "",
    }


def dates_form(filters: Filters) -> Form[dict[str, Any]]:
    def accept(since: str, until: str) -> dict[str, Any]:
        return {
            "since": parse_days(since)[0] if since.strip() else None,
            "until": parse_days(until)[1] if until.strip() else None,
        }

    fields = [
        Field("From: 2025-03-14, 2025-03, 2025, or an age such as 2w", str(filters.since or ""), "the beginning"),
        Field("Until", str(filters.until or ""), "today"),
    ]
    return Form("Dates", fields, accept)


def file_form(filters: Filters) -> Form[dict[str, Any]]:
    field = Field("A name, the end of a path, or a pattern such as *.sql", filters.file, "any file")
    return Form("File", [field], lambda file: {"file": file.strip()})


class PickRoom(Dialog[dict[str, Any]]):
    HINT = "type to narrow · enter browse · esc cancel"

    def __init__(self, rooms: Sequence[Room]) -> None:
        super().__init__("Rooms: the topics of your conversations")
        self._rooms = rooms
        self._rows = Rows[Room](_describe, row_height=1, empty="No room has that name.")
        self._rows.can_focus = False

    def contents(self) -> ComposeResult:
        yield Query(self._rows, "Room")
        yield self._rows

    def on_mount(self) -> None:
        self._rows.show([Room("", 0, 0), *self._rooms])

    def on_input_changed(self, event: Input.Changed) -> None:
        if typed := event.value.strip().casefold():
            self._rows.show([room for room in self._rooms if typed in room.name])
        else:
            self.on_mount()

    def on_input_submitted(self) -> None:
        self.on_rows_clicked()

    def on_rows_clicked(self) -> None:
        if room := self._rows.current:
            self.answer({"room": room.name})


def _describe(room: Room) -> list[Line]:
    if not room.name:
        return [Line("Every room", "italic")]
    return [Line(room.name, tail=f"{counted(room.exchanges, 'exchange')} in {counted(room.conversations, 'chat')}")]
