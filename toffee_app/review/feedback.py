"""What this person's ratings and review edits say about which kinds of item matter. It never leaves the machine.

Each gives points to kinds of item, and the points become the weights by which ranking multiplies scores. Edits are
counted where they are kept, in the library, so one that is undone or deleted stops counting.
"""

from __future__ import annotations

import hashlib
import logging
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from bundles.model import KINDS, Bundle, Kind
from bundles.render import render
from toffee_app.errors import DamagedFeedback, ToffeeError
from toffee_app.library.edits import Edit
from toffee_app.library.location import library_exists
from toffee_app.system.files import write_atomically
from toffee_app.system.locations import data_dir
from toffee_app.system.locks import locked

if TYPE_CHECKING:
    from toffee_app.library.store import Library

_VERSION = 1
_EDIT_POINTS = {"drop": -1.0, "pin": 1.0, "add": 1.0, "restore": 0.0, "unpin": 0.0}
_NAMED_POINTS = 3.0
_LEFT_OUT_POINTS = 2.0
_UNDERSTOOD_POINTS = 0.5
_POINTS_SCALE = 10.0
# Dropping a decision says that the engine was wrong about it, not that decisions matter less.
_NEVER_LOWERED = ("goal", "decision")


class Rating(msgspec.Struct, frozen=True):
    understood: bool
    missing: list[str] = []
    kept: dict[str, float] = {}  # by kind, the share of the items that were in the text
    wrong: bool = False  # the next chat said something wrong


class _Record(msgspec.Struct):
    """feedback.json. It holds no words of any conversation."""

    version: int = _VERSION
    ratings: dict[str, Rating] = {}  # by the hash of the bundle's text
    forgotten_edits: set[str] = set()


@dataclass(frozen=True)
class Learned:
    weights: dict[str, float]  # for every kind; 1.0 is neutral
    ratings: int
    understood: int
    edits: int
    wrong: int

    def describe(self) -> str:
        lines = [f"{kind:11}x{weight:.2f}" for kind, weight in self.weights.items()]
        outcomes = f"{self.understood} understood" + (f", {self.wrong} said something wrong" if self.wrong else "")
        return "\n".join([*lines, f"Ratings: {self.ratings} ({outcomes}). Review edits: {self.edits}."])


def path() -> Path:
    return data_dir() / "feedback.json"


def rate(bundle: Bundle, understood: bool, missing: Sequence[Kind] = (), wrong: bool = False) -> Learned:
    """Records whether the next chat understood, what it lacked, and whether it erred. A new rating replaces the old."""
    if unknown := [kind for kind in missing if kind not in KINDS]:
        raise ToffeeError(f"{unknown[0]!r} is not a kind of item; the kinds are {', '.join(KINDS)}.")
    offered = [item for item in bundle.items if item.status == "active" and (item.selected or item.score > 0)]
    totals, printed = Counter(item.kind for item in offered), Counter(item.kind for item in offered if item.selected)
    kept = {str(kind): round(printed[kind] / total, 3) for kind, total in totals.items()}
    with locked(path()):
        record = _load()
        rating = Rating(understood, sorted(set(missing)), kept, wrong)
        record.ratings[_digest(render(bundle, "markdown").encode())] = rating
        _save(record)
    return learned()


def learned(library: Library | None = None) -> Learned:
    record = _load()
    points = dict.fromkeys(map(str, KINDS), 0.0)
    latest = {(edit.source, edit.anchor): edit for edit in _edits(library) if _name(edit) not in record.forgotten_edits}
    edits = [edit for edit in latest.values() if _EDIT_POINTS[edit.action]]
    signals = [signal for rating in record.ratings.values() for signal in _points_of(rating)]
    for kind, amount in signals + [(edit.anchor.kind, _EDIT_POINTS[edit.action]) for edit in edits]:
        if kind in points:
            points[kind] += amount
    return Learned(
        weights={kind: _weight(kind, total) for kind, total in points.items()},
        ratings=len(record.ratings),
        understood=sum(rating.understood for rating in record.ratings.values()),
        edits=len(edits),
        wrong=sum(rating.wrong for rating in record.ratings.values()),
    )


def weights(library: Library | None = None) -> dict[str, float]:
    """Those that differ from 1, for ranking. Feedback that cannot be read is no reason not to pack."""
    try:
        return {kind: weight for kind, weight in learned(library).weights.items() if weight != 1}
    except ToffeeError as error:
        logging.getLogger("toffee").warning(f"Your feedback was not applied. {error}")
        return {}


def reset() -> None:
    """Forgets the ratings. Edits made so far still apply to their conversations, but no longer weigh on others."""
    with locked(path()):
        _save(_Record(forgotten_edits={_name(edit) for edit in _edits()}))


def _points_of(rating: Rating) -> list[tuple[str, float]]:
    if rating.missing:
        return [(kind, _NAMED_POINTS) for kind in rating.missing]
    if rating.wrong:
        return []  # more of any kind would not mend a false line
    if not rating.understood:
        return [(kind, _LEFT_OUT_POINTS * (1 - share)) for kind, share in rating.kept.items()]
    mean = sum(rating.kept.values()) / max(len(rating.kept), 1)
    return [(kind, _UNDERSTOOD_POINTS * (share - mean)) for kind, share in rating.kept.items()]


def _weight(kind: str, points: float) -> float:
    """Between a half and double, however much feedback there is."""
    weight = round(math.pow(2, math.tanh(points / _POINTS_SCALE)), 2)
    return max(weight, 1.0) if kind in _NEVER_LOWERED else weight


def _edits(library: Library | None = None) -> list[Edit]:
    if library is None:
        if not library_exists():
            return []
        from toffee_app.library.store import Library

        with Library() as opened:
            return _edits(opened)
    with library.database.read() as connection:
        rows = connection.execute("SELECT id, json FROM edits ORDER BY id").fetchall()
    edits = [msgspec.structs.replace(msgspec.json.decode(json, type=Edit), id=number) for number, json in rows]
    return [edit for edit in edits if edit.action in _EDIT_POINTS and not edit.anchor.dialogue]


def _name(edit: Edit) -> str:
    return _digest(f"{edit.id}\n{edit.action}\n{edit.anchor.text}".encode())  # the library reuses a deleted edit's id


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _load() -> _Record:
    try:
        record = msgspec.json.decode(path().read_bytes(), type=_Record)
    except (FileNotFoundError, NotADirectoryError):
        return _Record()
    except OSError as error:
        raise ToffeeError(f"{path()} cannot be read: {error.strerror}.") from None
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise DamagedFeedback(f"{path()} is damaged. Reset the ranking to start afresh.") from None
    if record.version > _VERSION:
        raise ToffeeError(f"{path()} was written by a newer Toffee. Upgrade to use it.")
    return record


def _save(record: _Record) -> None:
    write_atomically(path(), msgspec.json.encode(record, order="deterministic"), private=True)
