"""The words of assets/headings.toml, by which a summary is read in any of its languages."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Literal, cast

from bundles.model import Kind
from pipeline.text.words import HANGUL, UNSPACED

Words = Literal[
    "fact", "filler", "not_standing", "options", "undecided", "suggested", "adopted", "rejected", "reason", "empty",
    "summary", "presents", "courtesy", "page", "language",
]  # fmt: skip


def pattern(name: Words | Kind) -> re.Pattern[str]:
    return _patterns()[name]


def says(name: Words | Kind, text: str) -> bool:
    return bool(pattern(name).search(text))


def is_only(name: Words, text: str) -> bool:
    return bool(pattern(name).fullmatch(text.strip(" .。!()*_")))


def kind_of(heading: str) -> Kind | None:
    """None if the heading does not tell. One that mixes decisions with anything unsettled holds facts."""
    found = {kind: match.start() for kind in _table()["kinds"] if (match := _patterns()[kind].search(heading))}
    is_unsure = any(says(name, heading) for name in ("not_standing", "options", "suggested", "undecided"))
    if not found:
        return "fact" if is_unsure or says("fact", heading) else None
    kind = cast("Kind", min(found, key=found.__getitem__))
    if kind == "decision" and (found.keys() - {"decision", "preference"} or says("fact", heading)):
        return "fact"
    return "fact" if is_unsure and kind in ("goal", "preference", "decision") else kind


def is_bare_heading(text: str) -> bool:
    """Whether it only names a kind, as "Key decisions" does and "Decided on Redis" does not."""
    names = [*_table()["kinds"], "fact"]
    rest = re.sub("|".join(rf"(?:{_patterns()[name].pattern})[a-zà-ÿа-я]*" for name in names), " ", text, flags=re.I)
    return rest != text and not re.search(r"[^\W\d]", pattern("filler").sub(" ", rest))


@cache
def _table() -> dict[str, dict[str, str]]:
    return tomllib.loads((files("toffee_assets") / "headings.toml").read_text(encoding="utf-8"))


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    def bounded(word: str) -> str:
        start = "" if re.match(f"[{UNSPACED}{HANGUL}]", word) else r"\b"
        return start + re.escape(word.removesuffix("$")).replace("'", "['’]") + r"\b" * word.endswith("$")

    def either(words: str) -> re.Pattern[str]:
        longest_first = sorted(map(str.strip, words.split("|")), key=len, reverse=True)
        return re.compile("|".join(map(bounded, longest_first)), re.IGNORECASE)

    return {name: either(words) for lists in _table().values() for name, words in lists.items()}
