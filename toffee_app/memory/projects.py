"""What can be done to a memory. Each function saves before it returns; adding to a new name starts that memory."""

import os
import time
from collections.abc import Sequence
from itertools import permutations
from pathlib import Path
from uuid import uuid4

from msgspec.structs import replace

from bundles.model import KINDS, Item, Kind, Source
from toffee_app.errors import ToffeeError
from toffee_app.memory import store
from toffee_app.memory.conflicts import conflicts
from toffee_app.memory.intake import Change, clean, cleaned, identity, retire, take_in
from toffee_app.memory.schemas import schemas_in
from toffee_app.memory.store import BY_HAND, Project

_MOST_CHARS = 20_000


def all_projects() -> list[Project]:
    return sorted(store.load().projects, key=lambda project: project.name.casefold())


def get(name: str) -> Project:
    return store.load().find(name)


def add(
    name: str, text: str, kind: Kind = "fact", *, reason: str = "", replaces: Sequence[str] = (), by_agent: bool = False
) -> Change:
    """Remembers `text` as it is, even if it was forgotten before. `replaces` are ids of items that it supersedes."""
    if kind not in KINDS:
        raise ToffeeError(f"An item's kind is one of {', '.join(KINDS)}.")
    schema = next((schema for schema, _ in schemas_in(_checked(text))), "") if kind == "code" else ""
    with store.changing() as stored:
        project = stored.find_or_start(name)
        item = Item(kind=kind, text=text, reason=reason, name=schema, label=schema)
        return _write(project, item, [project.item(each) for each in replaces], by_agent)[1]


def edit(name: str, item_id: str, text: str) -> Item:
    """Returns the new wording, which has an id of its own. The old one stays in the history."""
    with store.changing() as stored:
        project = stored.find(name)
        old = project.item(item_id)
        if old.likely:
            _forget(project, [old])
        return _write(project, replace(old, text=text, outline="", unsupported=[]), [old])[0]


def accept(name: str, item_ids: Sequence[str]) -> Change:
    """Lets suggestions into the memory. For a line that is in conflict, it settles that this one stands."""
    with store.changing() as stored:
        project = stored.find(name)
        chosen = [project.item(each) for each in item_ids]
        overruled = [
            (other, item)
            for earlier, later in conflicts(project).items()
            for item, other in permutations((project.item(earlier), later))
            if item in chosen and not item.likely and other not in chosen
        ]
        if not overruled and (idle := next((item for item in chosen if not item.likely), None)):
            raise ToffeeError(f"{idle.id} is neither a suggestion nor in a conflict, so there is nothing to accept.")
        accepted = [replace(item, likely=False, confirmed=True, unsupported=[]) for item in chosen if item.likely]
        project.erase({item.id for item in accepted})
        change = take_in(project, accepted, [])
        for other, item in overruled:
            if other.likely:
                _forget(project, [other])
            elif other.status == "active":
                retire(other, item)
                change.superseded.append(other)
        return change


def dismiss(name: str, item_ids: Sequence[str]) -> list[Item]:
    """Erases suggestions. They are not made again."""
    with store.changing() as stored:
        project = stored.find(name)
        chosen = [project.item(each) for each in item_ids]
        if standing := next((item for item in chosen if not item.likely), None):
            raise ToffeeError(f"{standing.id} is in the memory, and no suggestion. `toffee memory forget` erases it.")
        return _forget(project, chosen)


def restore(name: str, item_id: str) -> Item:
    """Makes an item stand beside the one that replaced it, or that conflicts with it."""
    with store.changing() as stored:
        project = stored.find(name)
        item = _held(project, item_id)
        if item.status != "active":
            project.compatible.append(sorted([item.id, item.superseded_by]))
            source = _by_hand(project)
            project.sources[source.id] = source
            item.status, item.superseded_by, item.source, item.turns = "active", "", source.id, []
        while pairs := [[id, later.id] for id, later in conflicts(project).items() if item.id in (id, later.id)]:
            project.compatible += map(sorted, pairs)
        return item


def pin(name: str, item_id: str, pinned: bool = True) -> Item:
    """A pinned item is printed first, whatever the task."""
    with store.changing() as stored:
        item = _held(stored.find(name), item_id)
        item.pinned = pinned
        return item


def forget(name: str, item_ids: Sequence[str] = (), *, source: str = "") -> list[Item]:
    """Erases the items, or all that came from one conversation. Feeding or merging will not bring them back."""
    with store.changing() as stored:
        project = stored.find(name)
        from_source = [item for item in (*project.items, *project.suggestions) if source and item.source == source]
        return _forget(project, [*map(project.item, item_ids), *from_source])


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


def _held(project: Project, item_id: str) -> Item:
    if (item := project.item(item_id)).likely:
        raise ToffeeError(f"{item.id} is only a suggestion. Accept it first.")
    return item


def _forget(project: Project, items: Sequence[Item]) -> list[Item]:
    gone = {item.id: item for item in items}
    project.erase(gone)
    project.forgotten += gone
    return list(gone.values())


def _write(project: Project, item: Item, replaced: list[Item], by_agent: bool = False) -> tuple[Item, Change]:
    source = _by_hand(project, "Remembered by an agent" if by_agent else "Added by hand")
    item = cleaned(replace(item, text=_checked(item.text), source=source.id, turns=[], origin="review"))
    item.likely, item.confirmed = False, not by_agent
    item.id, item.status, item.superseded_by = identity(item), "active", ""
    project.forgotten = [each for each in project.forgotten if each != item.id]
    change = take_in(project, [item], [source])
    written = project.item(item.id)
    for old in replaced:
        if old.id != written.id and old.status == "active" and not old.likely:
            retire(old, written)
            change.superseded.append(old)
    return written, change


def _by_hand(project: Project, title: str = "Added by hand") -> Source:
    # Later than all else in the project, whatever the clocks of this and other machines say.
    latest = max([0, *project.said.values(), *(source.updated or 0 for source in project.sources.values())])
    return Source(id=uuid4().hex[:12], platform=BY_HAND, title=title, updated=max(time.time(), latest + 0.001))


def _checked(text: str) -> str:
    if not 0 < len(text.strip()) <= _MOST_CHARS:
        raise ToffeeError(f"An item's text is 1 to {_MOST_CHARS:,} characters.")
    return clean(text.strip())
