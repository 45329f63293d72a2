"""The patterns of assets/search/, by which memory judges a statement."""

import re
import tomllib
from functools import cache
from importlib.resources import files


@cache
def word_file(name: str) -> dict[str, str]:
    return tomllib.loads((files("toffee_assets") / "search" / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def pattern(file: str, name: str) -> re.Pattern[str]:
    return re.compile(word_file(file)[name], re.IGNORECASE | re.VERBOSE)


def says(text: str, *names: str) -> bool:
    """Whether any of these patterns of memory.toml is in the text."""
    return any(pattern("memory", name).search(text) for name in names)
