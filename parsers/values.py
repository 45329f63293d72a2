"""Typed access to JSON in which any key may be absent, null or of another type."""

from datetime import UTC, datetime
from typing import Any

Record = dict[str, Any]

# What reading a record of an unforeseen shape raises. It costs that record, not the file.
SHAPE_ERRORS = (AttributeError, LookupError, RecursionError, TypeError, ValueError)

_LAST_SECOND = 32_503_680_000  # the year 3000; a larger number counts fractions of a second


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def identifier(value: object) -> str:
    return str(value) if isinstance(value, str | int) else ""


def table(value: object) -> Record:
    return value if isinstance(value, dict) else {}


def tables(value: object) -> list[Record]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def first(record: Record, *keys: str) -> Any:
    """The first of the keys' values that is not empty."""
    for key in keys:
        if value := record.get(key):
            return value
    return None


def file_names(value: object) -> list[str]:
    """The names in a list of uploads."""
    return [
        string(item) or string(first(table(item), "file_name", "name", "filename", "fileName")) or "file"
        for item in (value if isinstance(value, list) else ())
    ]


def seconds(value: object) -> float | None:
    """Seconds since the epoch, from a count of seconds or their thousandths, an ISO date or MongoDB's wrapping."""
    if type(value) is float and 0 < value < _LAST_SECOND:
        return value
    if isinstance(value, dict):
        return seconds(first(value, "$date", "$numberLong"))
    if isinstance(value, str):
        try:
            value = float(value) if value.replace(".", "", 1).isdigit() else _iso_seconds(value)
        except (ValueError, OverflowError):
            return None
    if isinstance(value, int | float):
        for per_second in (1, 1_000, 1_000_000):
            if 0 < value < _LAST_SECOND * per_second:
                return value / per_second
    return None


def _iso_seconds(text: str) -> float:
    moment = datetime.fromisoformat(text.strip())
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
