"""Narrowing a search by platform, date, room, file or item kind."""

import re
import sqlite3
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

import numpy as np

from bundles.model import Kind
from pipeline.distil.model import room_name
from toffee_app.errors import ToffeeError
from toffee_app.search.indexing import comparable_path
from toffee_app.search.snapshot import Mask, Snapshot

_DATE = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?")
_AGO = re.compile(r"(\d{1,4}) ?([dwmy])")
_DAYS = {"d": 1, "w": 7, "m": 30, "y": 365}


@dataclass(frozen=True)
class Filters:
    platform: str = ""
    since: date | None = None  # both days are included, in local time
    until: date | None = None
    room: str = ""
    file: str = ""  # a name, the end of a path, or a pattern with * and ?
    kind: Kind | None = None


def parse_days(text: str) -> tuple[date, date]:
    """The first and last day of 2025, 2025-03 or 2025-03-14, or the day that was 10d, 2w, 6m or 1y ago."""
    text = text.strip().lower()
    text = {"today": "0d", "yesterday": "1d"}.get(text, text)
    try:
        if ago := _AGO.fullmatch(text):
            first = date.today() - timedelta(days=int(ago[1]) * _DAYS[ago[2]])
            return first, first
        if parts := _DATE.fullmatch(text):
            year, month, day = parts.groups()
            first = date(int(year), int(month or 1), int(day or 1))
            if month and not day:
                return first, (first + timedelta(days=31)).replace(day=1) - timedelta(days=1)
            return first, first if day else first.replace(month=12, day=31)
    except (ValueError, OverflowError):
        pass
    raise ToffeeError(f"{text!r} is not a date. Write 2025-03-14, 2025-03 or 2025, or an age such as 10d, 2w or 6m.")


def allowed_by(filters: Filters, connection: sqlite3.Connection, snapshot: Snapshot) -> Mask:
    """All but `kind`."""
    allowed = np.ones(len(snapshot), bool)
    if filters.platform:
        allowed &= snapshot.on_platform(connection, filters.platform.strip().lower())
    if filters.room:
        query = "SELECT exchange AS id FROM rooms WHERE room = ?"
        allowed &= snapshot.select(connection, query, [room_name(filters.room)])
    if filters.file:
        query = "SELECT exchange AS id FROM files WHERE '/' || file GLOB '*/' || ?"
        allowed &= snapshot.select(connection, query, [comparable_path(filters.file).lstrip("/").replace("[", "[[]")])
    if filters.since:
        allowed &= snapshot.times >= _timestamp(filters.since, time.min)
    if filters.until:
        allowed &= (snapshot.times > 0) & (snapshot.times <= _timestamp(filters.until, time.max))
    return allowed


def having_kind(kind: Kind, connection: sqlite3.Connection, snapshot: Snapshot) -> Mask:
    return snapshot.select(connection, "SELECT DISTINCT exchange AS id FROM items WHERE kind = ?", [kind])


def _timestamp(day: date, moment: time) -> float:
    # Windows has no local time outside these years.
    return datetime.combine(min(max(day, date(1971, 1, 1)), date(2999, 1, 1)), moment).timestamp()
