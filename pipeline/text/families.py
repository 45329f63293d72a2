"""Well-known things that are usually alternatives to one another, such as PostgreSQL and MySQL."""

import tomllib
from functools import cache
from importlib.resources import files

from pipeline.text.words import terms_of


def alternatives_to(terms: frozenset[str]) -> frozenset[str]:
    found: set[str] = set()
    for family in _families():
        if any(member & terms for member in family):
            found.update(*(member for member in family if not member & terms))
    return frozenset(found)


@cache
def _families() -> list[list[frozenset[str]]]:
    table = tomllib.loads((files("toffee_assets") / "search" / "families.toml").read_text(encoding="utf-8"))
    return [[terms_of(member.split("="), frozenset()) for member in family.split()] for family in table.values()]
