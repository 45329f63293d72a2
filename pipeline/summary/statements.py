"""A summary as statements of the eight kinds, however it is laid out and whether or not its Markdown survived."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import groupby
from typing import cast

from bundles.model import Kind
from pipeline.draft import Unit
from pipeline.stages.parse.units import split_turn
from pipeline.text.cues import Lexicon
from pipeline.text.words import UNSPACED, words_of

_HEADING_CHARS = 60
_HEADING_WORDS = 7
_PLAIN_HEADING_WORDS = 2  # beyond its kind's own word, a heading says something worth keeping
_LABELLED = re.compile(r"([^:：]{2,30})[:：] ?(.+)")
_PLAIN_LEVEL = 7


@dataclass
class Statement:
    kind: Kind
    text: str
    topic: str = ""
    retyped: bool = False  # a block of code or a quotation
    language: str | None = None  # a block's


def statements(summary: str, lexicon: Lexicon) -> Iterator[Statement]:
    units = split_turn(summary, 0, "assistant", 0, len(summary))
    lines = [list(line) for _, line in groupby(units, lambda unit: unit.paragraph)]
    has_markup = any(unit.form == "heading" and unit.depth < _PLAIN_LEVEL for unit in units)
    above: list[tuple[int, str, Kind | None]] = []  # the headings in force
    for position, line in enumerate(lines):
        first, text = line[0], " ".join(unit.text for unit in line).strip()
        is_last = position == len(lines) - 1
        if not is_last and (first.form == "heading" or (not has_markup and _looks_like_heading(line))):
            level = first.depth if first.form == "heading" else _PLAIN_LEVEL
            is_title = not position and level == 1
            above = [heading for heading in above if heading[0] < level]
            above += [] if is_title else [(level, text.rstrip(":： "), kind_of(text))]
            continue
        kind: Kind = next((kind for _, _, kind in reversed(above) if kind), "fact")
        topic = next(
            (words for _, words, kind in above[-1:] if not kind or len(words_of(words)) > _PLAIN_HEADING_WORDS), ""
        )
        if first.block:
            yield Statement("code", first.block.text, topic, retyped=True, language=first.block.language)
        elif text and not ((is_last or not position) and _is_courtesy(line, lexicon)):
            labelled = _LABELLED.fullmatch(text)
            if (
                labelled
                and len(words_of(labelled[1])) == 1
                and (own := kind_of(labelled[1])) in ("goal", "decision", "preference")
            ):
                kind, text = own, labelled[2]
            marker = f"{first.marker}. " if first.marker.isalnum() and kind == "fact" else ""
            yield Statement(kind, f"{marker}{text}", topic, retyped=first.quoted)


def kind_of(heading: str) -> Kind | None:
    found = _headings().search(heading.lower().replace("’", "'"))
    return cast("Kind", found.lastgroup) if found else None


def _looks_like_heading(line: list[Unit]) -> bool:
    """Copied from the rendered page, a heading is a short line that is no sentence."""
    unit = line[0]
    if len(line) > 1 or unit.form != "sentence" or len(unit.text) > _HEADING_CHARS:
        return False
    text = unit.text.removesuffix(":").removesuffix("：")
    return (
        len(words_of(text)) <= _HEADING_WORDS and not re.search(r"[.!?。！？;]$|[:：=\d]", text) and bool(kind_of(text))
    )


def _is_courtesy(line: list[Unit], lexicon: Lexicon) -> bool:
    """Such as "Here is the summary:" or "Let me know if you need more"."""
    cues = lexicon.cues(words_of(line[0].text))
    return line[0].form == "sentence" and len(line) <= 2 and bool(cues & {"introduces", "chatter", "offer"})


@cache
def _headings() -> re.Pattern[str]:
    table = tomllib.loads((files("toffee_assets") / "headings.toml").read_text(encoding="utf-8"))

    def pattern(word: str) -> str:
        return re.escape(word) if re.match(f"[{UNSPACED}]", word) else rf"\b{re.escape(word)}"

    groups = (
        f"(?P<{kind}>{'|'.join(pattern(word.strip()) for word in words.split('|'))})" for kind, words in table.items()
    )
    return re.compile("|".join(groups))
