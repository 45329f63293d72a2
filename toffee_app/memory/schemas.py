"""The data schemas that a piece of code defines, each under a name by which a later version is recognised."""

import re
from collections.abc import Iterator

from bundles.model import Item

_MOST_CHARS = 4000
_BRACKETED = re.compile(
    r"^[ \t]{0,16}(?:(?i:create +(?P<table>table)(?: +if +not +exists)?)"
    r"|(?:export )?(?P<word>model|message|interface|type|input|enum))"
    r" +(?P<name>[\w.\"`\[\]]{1,80})(?: extends [\w, ]{1,80}| =)?\s{0,8}(?P<open>(?(table)\(|\{))",
    re.MULTILINE,
)
_PYTHON_MODEL = re.compile(
    r"^(?:@dataclass[^\n]{0,80}\nclass (\w+)[^\n]*"
    r"|class (\w+)\((?:[\w.]{0,40}\.)?(?:Model|Base|BaseModel|SQLModel|TypedDict|Schema)\b[^\n]*)"
    r"(?:\n{1,3}[ \t][^\n]*)++",
    re.MULTILINE,
)
_ELIDED = re.compile(
    r"(?:^[ \t]{0,16}|(?:#|//|--|/\*) ?)(?:\.\.\.|…|(?:other|existing|rest of)\b)", re.MULTILINE | re.I
)
_FIRST_METHOD = re.compile(r"\n[ \t]{1,8}(?:@|def |async def )")
_JSON_SCHEMA = re.compile(r'"\$schema": ?"https?://json-schema\.org')
_JSON_TITLE = re.compile(r'"title": ?"([^"\n]{1,80})"')


def schemas_in(code: str) -> Iterator[tuple[str, str]]:
    """Pairs of a name, such as "table orders", and its definition. One with fields left out would mislead."""
    return ((name, definition) for name, definition in _definitions(code) if not _ELIDED.search(definition))


def name_of(work: Item) -> str:
    """The name under which a later version replaces a piece of work; empty if it has none."""
    return next((name for name, _ in schemas_in(work.text)), work.name)


def _definitions(code: str) -> Iterator[tuple[str, str]]:
    for start in _BRACKETED.finditer(code):
        if (end := _closing(code, start.start("open"))) and not start["name"].endswith("Props"):
            name = re.sub(r'["`\[\]]', "", start["name"])
            label = f"table {name.lower()}" if start["table"] else f"{start['word']} {name}"
            yield label, code[start.start() : end].strip()
    for model in _PYTHON_MODEL.finditer(code):
        fields = _FIRST_METHOD.split(model[0], maxsplit=1)[0].rstrip()
        if not fields.endswith((":", "pass")) and len(fields) <= _MOST_CHARS:
            yield f"model {model[1] or model[2]}", fields
    if len(code) <= _MOST_CHARS and _JSON_SCHEMA.search(code):
        title = _JSON_TITLE.search(code)
        yield f"JSON schema {title[1] if title else ''}".strip(), code


def _closing(code: str, opening: int) -> int:
    """Just past the bracket that closes the one at `opening`, or 0."""
    step = {"(": 1, ")": -1} if code[opening] == "(" else {"{": 1, "}": -1}
    depth = 0
    for at, character in enumerate(code[opening : opening + _MOST_CHARS], opening + 1):
        depth += step.get(character, 0)
        if not depth:
            return at + code.startswith(";", at)
    return 0
