"""The file that holds every project's memory. Reading it takes no lock and creates nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from msgspec import Struct

from bundles.model import Item, Source
from toffee_app.errors import ToffeeError
from toffee_app.system.files import write_atomically
from toffee_app.system.locations import data_dir
from toffee_app.system.locks import locked

FORMAT = "toffee-memory/1"
PROFILE = "profile"  # the project that holds personal preferences

_NAME_CHARS = 80
_SHORTEST_ID_PREFIX = 4


class Project(Struct):
    name: str
    directories: list[str] = []
    sources: dict[str, Source] = {}
    items: list[Item] = []
    forgotten: list[str] = []  # ids, so that feeding the same conversation does not bring them back
    first_seen: dict[str, float] = {}  # by source id, for conversations that have no date

    @property
    def active(self) -> list[Item]:
        return [item for item in self.items if item.status == "active"]

    def time_of(self, item: Item) -> float:
        source = self.sources.get(item.source)
        return (source and source.updated) or 0.0

    def item(self, item_id: str) -> Item:
        """By its id, or the start of it."""
        found = [item for item in self.items if len(item_id) >= _SHORTEST_ID_PREFIX and item.id.startswith(item_id)]
        if len(found) != 1:
            problem = "several items whose id starts with" if found else "no item"
            raise ToffeeError(f"The memory {self.name!r} has {problem} {item_id!r}. `toffee memory list` shows ids.")
        return found[0]


class _Header(Struct):
    format: str


class Stored(Struct):
    format: str = FORMAT
    projects: list[Project] = []

    def get(self, name: str) -> Project | None:
        wanted = " ".join(name.split()).casefold()
        return next((project for project in self.projects if project.name.casefold() == wanted), None)

    def find(self, name: str) -> Project:
        if project := self.get(name):
            return project
        if name.strip().casefold() == PROFILE:
            return Project(PROFILE)
        names = ", ".join(project.name for project in self.projects)
        hint = f"There are: {names}." if names else "Start one with `toffee memory add` or `feed`."
        raise ToffeeError(f"There is no memory named {name!r}. {hint}")

    def find_or_start(self, name: str) -> Project:
        if (project := self.get(name)) is None:
            project = Project(checked_name(name))
            self.projects.append(project)
        return project


def checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not name or len(name) > _NAME_CHARS or not name.isprintable():
        raise ToffeeError(f"A memory's name is 1 to {_NAME_CHARS} printable characters.")
    return PROFILE if name.casefold() == PROFILE else name


def memory_path() -> Path:
    return data_dir() / "memory.json"


def load() -> Stored:
    path = memory_path()
    try:
        data = path.read_text(encoding="utf-8-sig")
        if msgspec.json.decode(data, type=_Header).format != FORMAT:
            raise ToffeeError(f"The memory file {path} was written by a newer Toffee. Upgrade Toffee to read it.")
        return msgspec.json.decode(data, type=Stored)
    except FileNotFoundError:
        return Stored()
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise ToffeeError(f"The memory file {path} is damaged ({error}). Repair it, or move it aside.") from None


@contextmanager
def changing() -> Iterator[Stored]:
    """All of the block's changes are saved, or none. Other processes wait their turn."""
    with locked(memory_path()):
        stored = load()
        yield stored
        for project in stored.projects:
            cited = {item.source for item in project.items}
            project.sources = {id: source for id, source in project.sources.items() if id in cited}
        write_atomically(memory_path(), msgspec.json.format(msgspec.json.encode(stored), indent=1), private=True)
