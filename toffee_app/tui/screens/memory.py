"""Project memory and the personal profile."""

from pathlib import Path
from typing import Any, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal

from bundles.model import Item, Kind
from toffee_app.errors import ToffeeError
from toffee_app.handoff import clipboard
from toffee_app.handoff.outgoing import Handoff
from toffee_app.memory import feeding, profile, projects, recall
from toffee_app.memory.intake import Change
from toffee_app.memory.store import PROFILE, Project
from toffee_app.tui.code import highlighted
from toffee_app.tui.dialogs import Choose, Confirm, Field, Form, Reader
from toffee_app.tui.keys import key
from toffee_app.tui.page import Page
from toffee_app.tui.review.editing import EditItem
from toffee_app.tui.screens.bundle_page import save_bundle
from toffee_app.tui.screens.importing import PickFile
from toffee_app.tui.screens.memory_dialogs import merge_file, name_form
from toffee_app.tui.screens.memory_rows import MemoryRow, memory_rows, project_lines
from toffee_app.tui.text import single_line
from toffee_app.tui.widgets.borders import set_subtitle, set_title
from toffee_app.tui.widgets.key_bar import KeyBar
from toffee_app.tui.widgets.rows import Rows
from toffee_app.tui.widgets.top_bar import TopBar
from toffee_app.tui.wording import KIND_CHOICES, headline

_EMPTY_PROFILE = (
    "Your profile holds how you like to work, and any bundle can include it. Press a to add a preference. "
    "To start a project's memory, press m in a review, or n here."
)


class MemoryScreen(Page):
    HELP = (
        "A memory keeps what stays useful in a project: decisions, preferences, constraints, schemas and commands "
        "that worked. Feed it from a review, or by hand. What is not sure waits as a suggestion, and stays out "
        "until you accept it. Any bundle can include your profile."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        key("memory.open", "enter", "Open", "Go to the items, see one in full, or accept a suggestion"),
        key("memory.accept", "y", "Accept", "Accept this suggestion, or make this line win its conflict", show=True),
        key("memory.add", "a", "Add", "Add an item by hand", show=True),
        key("memory.edit", "e", "Edit", "Reword this item, or rename this memory", show=True),
        key(
            "memory.pin",
            "p",
            "Pin",
            "Pin this item, or keep it beside the one that replaced or contradicts it",
            show=True,
        ),
        key(
            "memory.forget", "d,delete", "Forget", "Forget this item or this memory, or dismiss a suggestion", show=True
        ),
        key("memory.copy", "c", "Copy", "Copy the memory as text, for a task if you name one", show=True),
        key("memory.new", "n", "New", "Start a memory", show=True),
        key("memory.share", "s", "Share", "Save the memory as a signed or sealed bundle", show=True),
        key("memory.merge", "o", "Merge a file", "Take a bundle file into this memory", show=True),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._projects = Rows[Project](project_lines, row_height=2, id="projects")
        self._items = Rows[MemoryRow](lambda row: row.lines, id="items")
        self._listed = ""

    def compose(self) -> ComposeResult:
        self._projects.border_title = "Memories"
        yield TopBar("memory")
        yield Horizontal(self._projects, self._items)
        yield KeyBar()

    def on_mount(self) -> None:
        with self.toffee.explaining():
            self._reload()

    @property
    def _chosen(self) -> str:
        return project.name if (project := self._projects.current) else PROFILE

    @on(Rows.Moved, "#projects")
    def _show_items(self) -> None:
        if project := self._projects.current:
            is_profile = project.name == PROFILE
            self._items.empty = _EMPTY_PROFILE if is_profile else "Nothing yet. Press a to add something."
            set_title(self._items, project_lines(project)[0].text)
            with self.toffee.explaining():
                rows = memory_rows(project, profile.offers() if is_profile else [])
                self._items.show(rows, self._items.cursor if project.name == self._listed else 0)
            self._listed = project.name

    @on(Rows.Moved, "#items")
    def _show_origin(self) -> None:
        row, project = self._items.current, self._projects.current
        source = project.sources.get(row.item.source) if row and project else None
        if row and row.is_waiting:
            set_subtitle(
                self._items, "y accepts · d dismisses · e rewords" if not row.is_offer else "y accepts · d declines"
            )
        elif row and row.is_in_conflict:
            set_subtitle(self._items, "y: this one stands · p: both stand")
        else:
            set_subtitle(self._items, source.title if source else "")

    def on_rows_clicked(self) -> None:
        if not (self._items.has_focus and (row := self._items.current) and row.is_waiting):
            self.action_open()

    def action_open(self) -> None:
        if not self._items.has_focus or (row := self._items.current) is None:
            self._items.focus()
        elif row.is_waiting:
            self.action_accept()
        else:
            self.app.push_screen(Reader(headline(row.item), highlighted(row.item.text, row.item.language)))

    def action_accept(self) -> None:
        if not self._items.has_focus or (row := self._items.current) is None:
            self._items.focus()
        elif row.is_offer:
            self._changed(profile.accept(row.item.id))
        elif row.is_waiting or row.is_in_conflict:
            self._changed(projects.accept(self._chosen, [row.item.id]))
        else:
            raise ToffeeError("This line is in the memory already.")

    def action_add(self, name: str = "") -> None:
        name = name or self._chosen

        def write(kind: Kind) -> None:
            self.ask(
                EditItem(Item(kind=kind, text=""), f"Add to {name}", words_only=True),
                lambda changes: self._changed(projects.add(name, changes["text"], kind), name),
            )

        if name == PROFILE:
            write("preference")
        else:
            self.ask(Choose(f"Add to {name}", KIND_CHOICES, "fact"), write)

    def action_new(self) -> None:
        self.ask(name_form("A new memory"), self.action_add)

    def action_edit(self) -> None:
        name = self._chosen

        def rename(new_name: str) -> None:
            projects.rename(name, new_name)
            self._reload(new_name)

        def reword(changes: dict[str, Any]) -> None:
            projects.edit(name, item.id, changes["text"])
            self._reload()

        if self._projects.has_focus and name != PROFILE:
            self.ask(name_form("Rename", name), rename)
        else:
            self.ask(EditItem(item := self._item(), words_only=True), reword)

    def action_pin(self) -> None:
        item, row = self._item(), self._items.current
        if item.status == "superseded" or (row and row.is_in_conflict):
            projects.restore(self._chosen, item.id)
        else:
            projects.pin(self._chosen, item.id, not item.pinned)
        self._reload()

    def action_forget(self) -> None:
        name, row = self._chosen, self._items.current

        def forget(item: Item | None) -> None:
            if item:
                projects.forget(name, [item.id])
            else:
                projects.delete(name)
            self._reload()

        if self._projects.has_focus:
            question = f"All of “{name}” is erased. This cannot be undone."
            self.ask(Confirm("Forget the whole memory?", question, "Forget"), lambda _: forget(None))
        elif row and row.is_offer:
            profile.decline(row.item.id)
            self._reload()
        elif row and row.is_waiting:
            projects.dismiss(name, [row.item.id])
            self._reload()
        elif row:
            question = f"{single_line(headline(row.item), 300)}\n\nFeeding its conversation will not bring it back."
            self.ask(Confirm("Forget this?", question, "Forget"), lambda _: forget(row.item))

    def action_copy(self) -> None:
        project, target = projects.get(self._chosen), self.toffee.settings.target
        if not project.active:
            raise ToffeeError("This memory is empty.")

        def copy(task: str) -> None:
            self.in_background(
                "copy",
                lambda: recall.recalled(project, task, recall.DEFAULT_BUDGET, target, projects.get(PROFILE)).text,
                lambda text: self.toffee.tell(clipboard.copy(text)),
            )

        field = Field("The task at hand: what bears on it goes in first", placeholder="none in particular")
        self.ask(Form("Copy the memory", [field], str), copy)

    def action_share(self) -> None:
        save_bundle(self, Handoff.of(feeding.export(self._chosen)), None)

    def action_merge(self) -> None:
        name = self._chosen
        picker = PickFile(f"Merge a bundle into {name}", Path.cwd())
        self.ask(picker, lambda path: merge_file(self, name, path, self._changed))

    def _item(self) -> Item:
        if (row := self._items.current) is None or row.is_offer:
            raise ToffeeError("Move to an item of this memory first.")
        return row.item

    def _changed(self, change: Change, name: str = "") -> None:
        self.toffee.tell(change.summary())
        self._reload(name)

    def _reload(self, name: str = "") -> None:
        wanted = (name or (self._chosen if self._projects.rows else "")).casefold()
        listed = [*(each for each in projects.all_projects() if each.name != PROFILE), projects.get(PROFILE)]
        self._projects.show(listed, next((n for n, each in enumerate(listed) if each.name.casefold() == wanted), 0))
