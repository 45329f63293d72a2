"""The file that holds every project's memory. Reading it takes no lock and creates nothing."""

from collections.abc import Collection, Iterator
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
BY_HAND = "hand"  # the platform of a source that stands for one addition by the person or an agent

_NAME_CHARS = 80
_SHORTEST_ID_PREFIX = 4


class Project(Struct):
    name: str
    directories: list[str] = []
    sources: dict[str, Source] = {}
    items: list[Item] = []
    forgotten: list[str] = []  # ids, so that feeding the same conversation does not bring them back
    first_seen: dict[str, float] = {}  # by source id, for conversations that have no date
    suggestions: list[Item] = []  # oldest first; marked `likely`
    said: dict[str, float] = {}  # by `_turn_of`, where the message has a date of its own
    compatible: list[list[str]] = []  # sorted pairs of ids that look like a conflict, and both stand

    @property
    def active(self) -> list[Item]:
        return [item for item in self.items if item.status == "active"]

    def time_of(self, item: Item) -> float:
        source = self.sources.get(item.source)
        return self.said.get(_turn_of(item)) or (source and source.updated) or 0.0

    def date(self, item: Item, time: float) -> None:
        self.said[_turn_of(item)] = time

    def order_of(self, item: Item) -> tuple[float, int]:
        return self.time_of(item), max(item.turns, default=0)

    def is_newer(self, item: Item, other: Item) -> bool:
        if item.source == other.source:
            return max(item.turns, default=0) > max(other.turns, default=0)
        return self.time_of(item) > self.time_of(other)

    def erase(self, ids: Collection[str]) -> None:
        gone = {item.id: item for item in self.items if item.id in ids}
        self.items = [item for item in self.items if item.id not in ids]
        self.suggestions = [item for item in self.suggestions if item.id not in ids]
        for item in self.items:
            for _ in gone:
                if item.superseded_by in gone:
                    item.superseded_by = gone[item.superseded_by].superseded_by

    def item(self, item_id: str) -> Item:
        """An item or a suggestion, by its id or the start of it."""
        everything = {item.id: item for item in (*self.items, *self.suggestions)}
        found = [item for id, item in everything.items() if id.startswith(item_id)]
        if len(item_id) < _SHORTEST_ID_PREFIX:
            found = []
        if len(found) != 1:
            problem = "several items whose id starts with" if found else "no item"
            raise ToffeeError(f"The memory {self.name!r} has {problem} {item_id!r}. `toffee memory list` shows ids.")
        return found[0]

    def tidy(self) -> None:
        """Lets go of what no item refers to."""
        items = [*self.items, *self.suggestions]
        ids, cited, turns = {item.id for item in items}, {item.source for item in items}, set(map(_turn_of, items))
        self.sources = {id: source for id, source in self.sources.items() if id in cited}
        self.said = {turn: time for turn, time in self.said.items() if turn in turns}
        self.compatible = [pair for pair in self.compatible if ids.issuperset(pair)]


def _turn_of(item: Item) -> str:
    return f"{item.source} {max(item.turns, default=0)}"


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
            project.tidy()
        write_atomically(memory_path(), msgspec.json.format(msgspec.json.encode(stored), indent=1), private=True)
