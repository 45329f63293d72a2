"""Fenced code blocks in Markdown, with their exact place in the text."""

import re

from msgspec import Struct

_FENCE_LINE = re.compile(r"^([ \t]*)(?:(?:[-*]|\d{1,3}\.) )?(`{3,}+|~{3,}+)([^`\n]*+)$", re.MULTILINE)
_TITLE = re.compile(r'title="([^"\n]*)"')
_BACKTICKS = re.compile(r"`{3,}")
_PROSE_LANGUAGES = ("markdown", "md")
_PURPOSE_CHARS = 300


class CodeBlock(Struct, frozen=True):
    language: str
    code: str
    title: str  # the artifact's or file's name, where the fence gives one
    purpose: str  # the line that introduces the block
    start: int  # the span includes both fences
    end: int


def fenced(code: str, language: str = "", title: str = "") -> str:
    """A block that nothing inside `code` can close."""
    marks = "`" * max((len(run) + 1 for run in _BACKTICKS.findall(code)), default=3)
    language = re.sub(r"[`\s]", "", language)
    title = re.sub(r'["`\s]+', " ", title).strip()
    info = f'{language or "text"} title="{title}"' if title else language
    return f"{marks}{info}\n{code.rstrip()}\n{marks}"


def code_blocks(text: str) -> list[CodeBlock]:
    """Every block, in order. One that is never closed runs to the end, as in a reply that was cut off."""
    if "```" not in text and "~~~" not in text:
        return []
    blocks: list[CodeBlock] = []
    opening: re.Match[str] | None = None
    nested = 0
    for line in _FENCE_LINE.finditer(text):
        if opening is None:
            opening = line
        elif (
            not line[2].startswith(opening[2]) or line.start(2) - line.start() >= opening.start(2) - opening.start() + 4
        ):
            continue
        elif line[3].strip():
            # Assistants put fences inside a Markdown block without lengthening the outer one.
            nested += opening[3].strip() in _PROSE_LANGUAGES
        elif nested:
            nested -= 1
        else:
            blocks.append(_block(text, opening, line.start(), line.end(), blocks[-1].end if blocks else 0))
            opening = None
    if opening:
        blocks.append(_block(text, opening, len(text), len(text), blocks[-1].end if blocks else 0))
    return blocks


def _block(text: str, opening: re.Match[str], code_end: int, end: int, prose_start: int) -> CodeBlock:
    lines = text[opening.end() + 1 : code_end].split("\n")
    title = _TITLE.search(opening[3])
    language = (_TITLE.sub("", opening[3]).split() or [""])[0]
    before = text[max(prose_start, opening.start() - _PURPOSE_CHARS) : opening.start()]
    return CodeBlock(
        language=language.lower(),
        code="\n".join(line.removeprefix(opening[1]) for line in lines).rstrip().lstrip("\n"),
        title=title[1] if title else "",
        purpose=before.rstrip().rpartition("\n")[2].strip(),
        start=opening.start(),
        end=end,
    )
