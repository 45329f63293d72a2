"""What can be done to a memory. Each function saves before it returns; adding to a new name starts that memory."""

import os
import time
from collections.abc import Sequence
from pathlib import Path
from uuid import uuid4

from msgspec.structs import replace

from bundles.model import KINDS, Item, Kind, Source
from toffee_app.errors import ToffeeError
from toffee_app.memory import store
from toffee_app.memory.intake import Change, clean, identity, retire, take_in
from toffee_app.memory.schemas import schemas_in
from toffee_app.memory.store import Project

_MOST_CHARS = 20_000


def all_projects() -> list[Project]:
    return sorted(store.load().projects, key=lambda project: project.name.casefold())


def get(name: str) -> Project:
    return store.load().find(name)


def add(name: str, text: str, kind: Kind = "fact", *, reason: str = "", replaces: Sequence[str] = ()) -> Change:
    """Remembers `text` as it is, even if it was forgotten before. `replaces` are ids of items that it supersedes."""
    if kind not in KINDS:
        raise ToffeeError(f"An item's kind is one of {', '.join(KINDS)}.")
    label = next((label for label, _ in schemas_in(_checked(text))), "") if kind == "code" else ""
    with store.changing() as stored:
        project = stored.find_or_start(name)
        item = Item(kind=kind, text=text, reason=reason, label=label)
        return _write(project, item, [project.item(each) for each in replaces])[1]


def edit(name: str, item_id: str, text: str) -> Item:
    """Returns the new wording, which has an id of its own. The old one stays in the history."""
    with store.changing() as stored:
        project = stored.find(name)
        old = project.item(item_id)
        return _write(project, replace(old, text=text, outline=""), [old])[0]


def restore(name: str, item_id: str) -> Item:
    """Makes a superseded item stand again, beside the one that replaced it."""
    with store.changing() as stored:
        project = stored.find(name)
        item = project.item(item_id)
        source = _by_hand(project)
        project.sources[source.id] = source
        item.status, item.superseded_by, item.source, item.turns = "active", "", source.id, []
        return item


def pin(name: str, item_id: str, pinned: bool = True) -> Item:
    """A pinned item is rendered first, whatever the task."""
    with store.changing() as stored:
        item = stored.find(name).item(item_id)
        item.pinned = pinned
        return item


def forget(name: str, item_ids: Sequence[str] = (), *, source: str = "") -> list[Item]:
    """Erases the items, or all that came from one conversation. Feeding or merging will not bring them back."""
    with store.changing() as stored:
        project = stored.find(name)
        gone = {item.id: item for item in map(project.item, item_ids)}
        gone |= {item.id: item for item in project.items if source and item.source == source}
        project.items = [item for item in project.items if item.id not in gone]
        project.forgotten += gone
        for item in project.items:
            while item.superseded_by in gone:
                item.superseded_by = gone[item.superseded_by].superseded_by
        return list(gone.values())


def delete(name: str) -> None:
    with store.changing() as stored:
        project = stored.find(name)
        stored.projects = [each for each in stored.projects if each is not project]


def rename(name: str, new_name: str) -> None:
    with store.changing() as stored:
        project = stored.find(name)
        if stored.get(new_name) not in (None, project):
            raise ToffeeError(f"There is already a memory named {new_name!r}.")
        project.name = store.checked_name(new_name)


def link(name: str, directory: str | os.PathLike[str], linked: bool = True) -> Path:
    """Gives this memory to the agents that work in `directory` or below it, or stops doing so."""
    folder = Path(directory).resolve()
    if linked and not folder.is_dir():
        raise ToffeeError(f"{folder} is not a folder.")
    with store.changing() as stored:
        project = stored.find_or_start(name) if linked else stored.find(name)
        for each in stored.projects if linked else [project]:
            each.directories = [other for other in each.directories if Path(other) != folder]
        if linked:
            project.directories.append(str(folder))
    return folder


def _write(project: Project, item: Item, replaced: list[Item]) -> tuple[Item, Change]:
    source = _by_hand(project)
    item = replace(item, text=_checked(item.text), source=source.id, turns=[], origin="review")
    item.id, item.status, item.superseded_by = identity(item), "active", ""
    project.forgotten = [each for each in project.forgotten if each != item.id]
    change = take_in(project, [item], [source])
    written = project.item(item.id)
    for old in replaced:
        if old.id != written.id and old.status == "active":
            retire(old, written)
            change.superseded.append(old)
    return written, change


def _by_hand(project: Project) -> Source:
    # Later than all else in the project, whatever the clocks of this and other machines say.
    latest = max((source.updated or 0 for source in project.sources.values()), default=0)
    return Source(id=uuid4().hex[:12], platform="hand", title="Added by hand", updated=max(time.time(), latest + 0.001))


def _checked(text: str) -> str:
    if not 0 < len(text.strip()) <= _MOST_CHARS:
        raise ToffeeError(f"An item's text is 1 to {_MOST_CHARS:,} characters.")
    return clean(text.strip())
