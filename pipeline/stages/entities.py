"""Stage 2: the identifiers that the work goes on with, typed, and the files to attach again."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from bundles.model import Passage
from pipeline.draft import Draft, Unit, once

_MOST_NAMES = 60
_EXTENSIONS = (
    "py|ipynb|js|jsx|mjs|ts|tsx|vue|svelte|json|jsonl|ya?ml|toml|ini|cfg|conf|env|lock|md|txt|rst|tex|html?|s?css|xml"
    "|csv|tsv|xlsx?|docx?|pptx?|pdf|png|jpe?g|svg|gif|sql|db|sqlite|parquet|sh|bat|ps1|go|rs|java|kt|swift|dart|rb|php"
    "|c|cpp|h|hpp|cs|csproj|exs?|heex|r|rmd|lua|tf|proto|gradle|log|zip|exe|dll|pem|bas|vb|service|timer|fs|fsx"
)
# A word with one of these marks inside it, which passes quickly over the plain words that are most of any text.
_MARKED_WORD = re.compile(
    r"(?<![\w./@-])(?:https?://[^\s<>\"'`)\]}，。*]{4,200}|[\w@~-]*+[./_][\w./-]{1,120}+\(?|[A-Z0-9]+_\w+|--[a-z][a-z-]{2,40}|Dockerfile|Makefile)",
    re.ASCII,
)
_HOLDS_A_MARK = re.compile(r"[./_][\w./-]|--|Dockerfile|Makefile").search  # few sentences do, and this tells sooner
_SHAPES = re.compile(
    rf"""(?P<url>https?://.+)
    | (?P<file>(?:.*/)?[\w.-]*\w\w\.(?:{_EXTENSIONS})|\.env\S*|Dockerfile|Makefile)
    | (?P<api>/(?:api|v\d)/[\w/-]+)
    | (?P<config>[A-Z][A-Z0-9]+(?:_[A-Z0-9]+)+|--[a-z].*)""",
    re.VERBOSE,
)
_DECLARED = re.compile(
    r"\b(?:def|function|func|fn|Sub|Function) (?P<function>[A-Za-z]\w{3,})\("
    r"|(?:^import |^from (?=\S+ import)|\bfrom ['\"]|\brequire\(['\"]|\blibrary\(|\b(?:pip|npm) install )"
    r"(?P<library>@?[A-Za-z][\w/-]{2,40}+)(?! from|,)"
    r"|\bCREATE TABLE (?:IF NOT EXISTS )?(?P<table>[A-Za-z_][\w.]{2,60})"
    r"|\b(?:GET|POST|PUT|PATCH|DELETE) (?P<api>/[\w/{}:-]{2,80})",
    re.MULTILINE,
)
NOT_FILES = {"node.js", "next.js", "vue.js", "react.js", "express.js", "three.js", "chart.js", "d3.js", "nuxt.js"}
_METHODS = {"get", "post", "put", "patch", "delete"}
_KEYWORDS = {"def", "function", "func", "fn", "sub", "import", "require", "library", "install", "table"}
_DECLARING_WORDS = _KEYWORDS | _METHODS


@dataclass
class Name:
    text: str
    type: str
    units: list[Unit] = field(default_factory=list)


def run(draft: Draft) -> None:
    def importance(name: Name) -> tuple[bool, int, int]:
        typed = any(unit.speaker == "user" for unit in name.units)
        return typed, len({unit.turn for unit in name.units}), name.units[-1].number

    for name in sorted(names(draft), key=importance, reverse=True)[:_MOST_NAMES]:
        typed, turns, _ = importance(name)
        if typed or turns > 1:
            units = dict.fromkeys([name.units[0], name.units[-1]])
            draft.add("entity", name.text, units, type=name.type, origin="user" if typed else "assistant")
    attached = {name: turn.index for turn in draft.packed_turns if turn.role != "tool" for name in turn.files}
    attached |= {unit.text: unit.turn for unit in draft.units if unit.upload}
    for file, turn in attached.items():
        draft.add("entity", file, type="file", role="attachment", turns=[turn], passages=[Passage(turn, 0, 0)])


@once
def names(draft: Draft) -> list[Name]:
    found: dict[str, Name] = {}
    for unit in draft.units:
        for text, type_name in dict.fromkeys(_mentions(unit)) if unit.form != "log" else ():
            if "REDACTED" not in text:
                found.setdefault(text, Name(text, type_name)).units.append(unit)
    return list(found.values())


def _mentions(unit: Unit) -> Iterator[tuple[str, str]]:
    for token in _MARKED_WORD.findall(unit.text) if _HOLDS_A_MARK(unit.text) else ():
        word = token.rstrip("./-,;:").removeprefix("@")
        if word.lower() in NOT_FILES:
            yield word, "library"
        elif (shape := _SHAPES.fullmatch(word)) and shape.lastgroup:
            yield word, shape.lastgroup
    if not (_METHODS if unit.is_prose else _DECLARING_WORDS).isdisjoint(unit.words):
        for declared in _DECLARED.finditer(unit.text):
            if declared.lastgroup and (declared.lastgroup == "api" or not unit.is_prose):
                yield declared[declared.lastgroup], declared.lastgroup
