"""Everything in a conversation that is shaped or marked like a name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from pipeline.analysis import once
from pipeline.draft import Draft, Unit

_BLOCK_CHARS_READ = 12_000
_EXTENSIONS = (
    "py|ipynb|js|jsx|mjs|ts|tsx|vue|svelte|json|jsonl|ya?ml|toml|ini|cfg|conf|env|lock|md|txt|rst|tex|html?|s?css|xml"
    "|csv|tsv|xlsx?|docx?|pptx?|pdf|png|jpe?g|svg|gif|sql|db|sqlite|parquet|sh|bat|ps1|go|rs|java|kt|swift|dart|rb|php"
    "|c|cpp|h|hpp|cs|csproj|exs?|heex|r|rmd|lua|tf|proto|gradle|log|zip|exe|dll|pem|bas|vb|service|timer"
)
_TOKEN = re.compile(
    # The look-ahead passes over plain words, which are most of any text.
    r"(?<![\w./@-])(?![A-Za-z][a-z]*+(?<!file)\.?(?![\w./-]|://))"
    r"(?:https?://[^\s<>\"'`)\]}，。]{4,200}|(?:--|[./@~]{0,3})[A-Za-z_][\w./-]{1,120}\(?)",
    re.ASCII,
)
_SHAPES = re.compile(
    rf"""(?P<url>https?://.+)
    | (?P<file>.*\w\.(?i:{_EXTENSIONS})|\.env\S*|Dockerfile|Makefile)
    | (?P<route>/[a-z][\w/-]*)
    | (?P<flag>--[a-z].*)
    | (?P<path>[.~/].*/.+|.+/.+/.+)
    | (?P<slashed>.+/.+)
    | (?P<constant>[A-Z0-9]+_\w+)
    | (?P<dotted>[^.]{{2,}}\.[^.]{{2,}}.*)
    | (?P<snake>\w*[^_]_\w+)
    | (?P<camel>\w*[a-z][A-Z]\w*)
    | (?P<kebab>[^-]+-.+)
    | (?P<acronym>[A-Z]{{2,}}\w*|[A-Za-z]+\d\w*)""",
    re.VERBOSE,
)
_PROPER = re.compile(r"\b[A-ZÀ-ÞА-Я][\w'’+#-]{1,30}(?: (?:(?:of|the|de|van|von) )?[A-ZÀ-ÞА-Я0-9][\w'’+#-]{0,30}){0,4}")
_MARKED = re.compile(r"`([^`\n]{2,60})`|\*\*([^*\n]{2,50}?):?\*\*|[\"“「《]([^\"“”「」《》\n]{3,50}?)[.,]?[\"”」》]")
_DECLARED = re.compile(
    r"\b(?:(?:def|function|func|fn|class|interface|struct|Sub|Function) (?P<function>\w{3,})"
    r"|(?:(?<![^\n])(?:import|from|using) ['\"]?|from ['\"]|(?:require|library)\(['\"]?|install )(?:package:)?"
    r"(?P<library>@?[A-Za-z][\w/-]{1,40}+)(?! from|,)"
    r")|['\"](?P<literal>[\w/][\w /%().-]{2,38})['\"]"
)
_TABLE = re.compile(r"(?:TABLE|INTO|JOIN|FROM)(?: IF NOT EXISTS)? ([A-Za-z_][\w.]{2,60})")
_STYLED = {"opening", "label", "bold"}


@dataclass
class Name:
    text: str
    first: Unit
    last: Unit
    marks: set[str] = field(default_factory=set)
    turns: set[int] = field(default_factory=set)
    typed: int = 0  # mentions by the person
    explained: int = 0  # mentions in the assistant's prose
    in_blocks: int = 0


@once
def names(draft: Draft) -> list[Name]:
    found: dict[str, Name] = {}
    for unit in draft.units:
        raw = draft.conversation.turns[unit.turn].content[unit.start : min(unit.end, unit.start + _BLOCK_CHARS_READ)]
        for text, mark in dict.fromkeys(_mentions(unit, raw)):
            key = text.lower()
            if key.replace("’", "'") in draft.lexicon.stop or "REDACTED" in text:
                continue
            name = found.get(key) or found.setdefault(key, Name(text, unit, unit))
            if unit is not name.last or not name.marks:
                name.typed += unit.speaker == "user"
                name.explained += unit.speaker == "assistant" and unit.is_prose
                name.in_blocks += not unit.is_prose
            if mark not in _STYLED and (unit.speaker == "user" or not name.typed) and not text.islower():
                name.text = text  # a spelling may be corrected later
            name.last = unit
            name.turns.add(unit.turn)
            name.marks.add(mark)
    return [name for name in found.values() if _is_name(draft, name)]


def _is_name(draft: Draft, name: Name) -> bool:
    if name.marks <= {"literal"}:
        return name.in_blocks > 1
    if name.marks <= {"kebab", "slashed"} and name.text.islower():
        return name.in_blocks > 0 or name.typed > 0  # else it is "open-source" or "and/or"
    # A capital that only styles a heading or opens a sentence makes no name of a common word.
    is_common = name.text.istitle() and name.text.lower() in lower_case_words(draft) and not name.typed
    return name.marks != {"opening"} and not (is_common and name.marks <= {*_STYLED, "proper"})


def _mentions(unit: Unit, raw: str) -> Iterator[tuple[str, str]]:
    text = unit.text[:_BLOCK_CHARS_READ].replace("\\_", "_")
    for token in dict.fromkeys(_TOKEN.findall(text)):
        yield from _shaped(token)
    if not unit.is_prose:
        for declared in _DECLARED.finditer(text) if unit.form == "code" else ():
            yield declared[declared.lastgroup or 0], declared.lastgroup or ""
        yield from ((table, "table") for table in _TABLE.findall(text))
        return
    for proper in _PROPER.finditer(text):
        phrase = proper[0].removesuffix("'s").removesuffix("’s").rstrip("-'’")
        opens = proper.start() == 0 or text[proper.start() - 2] in ".:!?"
        yield phrase, "opening" if opens else "proper"
        if opens and " " in phrase and (rest := phrase.partition(" ")[2])[0].isupper():
            yield rest, "proper"
    for marked in _MARKED.finditer(raw.replace("\\_", "_")):
        yield (
            marked[marked.lastindex or 0].strip().removesuffix("()"),
            ("code", "bold", "quoted")[(marked.lastindex or 1) - 1],
        )
    if unit.name and len(unit.name) <= 50:
        yield unit.name, "label"


@lru_cache(maxsize=20_000)
def _shaped(token: str) -> tuple[tuple[str, str], ...]:
    word = token.rstrip("(").rstrip("./-,;:")
    shape = None if word.isalpha() and word[1:].islower() and word[-4:] != "file" else _SHAPES.fullmatch(word)
    if not shape or not shape.lastgroup:
        return ()
    if shape.lastgroup == "file":
        # Editors write "@app.py" for a mention of app.py.
        path = word if "/" in word else word.removeprefix("@")
        return tuple((name, "file") for name in dict.fromkeys([path, word.rpartition("/")[2].removeprefix("@")]))
    return ((word, shape.lastgroup), *([(word, "called")] if token.endswith("(") else []))


@once
def lower_case_words(draft: Draft) -> set[str]:
    return {word for unit in draft.units if unit.is_prose for word in unit.text.split()}
