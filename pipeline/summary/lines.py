"""A summary as lines, whether or not its Markdown survived the copy, less what the chat said around it."""

import re
import textwrap
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Literal

from parsers.fences import code_blocks
from pipeline.draft import Unit
from pipeline.stages.parse.units import split_turn
from pipeline.summary.vocabulary import is_bare_heading, is_only, kind_of, pattern, says
from pipeline.text.words import words_of

BOLD_LEVEL = 7  # a line in bold is a heading below all others
_HEADING_CHARS = 60
_HEADING_WORDS = 6
_TITLE_WORDS = 4
_COURTESY_LINES = 3
_FENCE = re.compile(r"^[ \t]*(?:`{3,}|~{3,})[ \t]*(\w*)[^\n`]*$\n?", re.MULTILINE)
_PROSE_FENCES = ("", "markdown", "md", "text", "txt", "plaintext")
_BULLET = re.compile(r"^([ \t]*)(?:[•◦▪▫●○■‣⁃·・–][ \t]*|[-*+][ \t]+\[ \] )(?=\S)", re.MULTILINE)
_UNDERLINED = re.compile(r"^(\w[^\n]{0,60})\n={3,}$", re.MULTILINE)
_TABBED_ROWS = re.compile(r"(?:^\S[^\n\t]*(?:\t[^\n\t]*)+\n){2,}", re.MULTILINE)
_CODE_LABEL = re.compile(r"^[\w+#-]{1,12}\n+(?=Copy(?: code|Edit|\nEdit)?\n)", re.MULTILINE)
_KEY = re.compile(r"^[a-z]+(?:_[a-z]+)+(?=:)", re.MULTILINE)
_DECORATED = re.compile("[\u2190-\u2bff\U0001f000-\U0001faff]")
_CELL_BREAK = re.compile(r"(?<!\\)\|")
_SENTENCE_END = re.compile(r"[.!?。！？;,]$")


@dataclass(eq=False)
class Line:
    form: Literal["heading", "text", "block"]
    sentences: list[str]  # a block is one
    depth: int = 0  # a heading's level, or how deep a list item is nested
    marker: str = ""  # a list item's number, letter or bullet
    quoted: bool = False
    language: str = ""
    fenced: bool = False
    is_row: bool = False
    spaced: bool = False  # a blank line stands before it

    @property
    def text(self) -> str:
        return " ".join(self.sentences)

    @property
    def leads(self) -> bool:
        return self.form == "text" and self.text.endswith((":", "："))


def lines_of(summary: str) -> list[Line]:
    text = _as_markdown(_unwrapped(textwrap.dedent(summary)))
    paragraphs = groupby(split_turn(text, 0, "assistant", 0, len(text)), lambda unit: unit.paragraph)
    grouped = [list(units) for _, units in paragraphs]
    heads = {units[0].lead for units in grouped if units[0].form == "row"}  # their words go with every row
    found = (_line(text, units) for units in grouped if units[0].form != "row" or units[0] not in heads)
    lines = [line for line in found if line and not is_only("page", line.text)]
    lines = _without_courtesies(_without_language_labels(lines))
    if not any(line.form == "heading" and kind_of(line.text) for line in lines):
        _mark_outline_headings(lines)
        _mark_plain_headings(lines)
        _mark_decorated_headings(lines)
    return lines


def _unwrapped(summary: str) -> str:
    """Without a fence around the whole. Those inside it are seldom shorter, so the outermost pair is taken."""
    fences = list(_FENCE.finditer(summary))
    if not fences or fences[0][1].lower() not in _PROSE_FENCES:
        return summary
    first, last = fences[0], fences[-1] if len(fences) % 2 == 0 else None
    before, after = summary[: first.start()], summary[last.end() :] if last else ""
    inside = summary[first.end() : last.start() if last else None]
    is_all = len(before) + len(after) < max(len(inside), 300) and not re.search(r"^(?:##|[-*] )", before, re.MULTILINE)
    is_prose = first[1] in ("markdown", "md") or re.match(r"\s*(?:#{1,4} |[-*] |\*\*|[^\W\d]+(?: \w+)*:?\s)", inside)
    return f"{before}\n{inside}\n{after}" if is_all and is_prose else summary


def _as_markdown(summary: str) -> str:
    """Bullets and tables as a page or a word processor copies them. Fenced code is left alone."""

    def table(rows: re.Match[str]) -> str:
        head, *body = (f"| {row.replace(chr(9), ' | ')} |" for row in rows[0].rstrip("\n").split("\n"))
        return "\n".join(["", head, "|-" * (head.count(" | ") + 1) + "|", *body, "", ""])

    def converted(prose: str) -> str:
        prose = _CODE_LABEL.sub("", prose)
        prose = _UNDERLINED.sub(r"## \1", _BULLET.sub(r"\1- ", re.sub(r"(?m)^([ \t]*\d+[.)])\t", r"\1 ", prose)))
        return _TABBED_ROWS.sub(table, _KEY.sub(_as_words, prose))

    parts, position = [], 0
    for block in code_blocks(summary):
        parts += [converted(summary[position : block.start]), summary[block.start : block.end]]
        position = block.end
    return "".join([*parts, converted(f"{summary[position:]}\n")])


def _as_words(key: re.Match[str]) -> str:
    """A heading written as a YAML key, such as "next_steps:"."""
    words = key[0].replace("_", " ")
    return words if is_bare_heading(words) else key[0]


def _without_language_labels(lines: list[Line]) -> list[Line]:
    """A copy of the page has a block's language on the line above it."""
    labels = set()
    for line, following in pairwise(lines):
        if following.form == "block" and not (following.fenced or line.marker) and is_only("language", line.text):
            following.language = line.text.lower()
            labels.add(line)
    return [line for line in lines if line not in labels]


def _line(text: str, units: list[Unit]) -> Line | None:
    first = units[0]
    if first.block:
        return Line("block", [first.block.text], language=first.block.language, fenced=first.block.fenced)
    if first.form == "row":
        head = first.lead if first.lead and first.lead.form == "row" else None
        return Line("text", [_row(head.text, first.text) if head else first.text], is_row=True)
    sentences = [unit.text for unit in units if unit.text]
    if first.form == "heading" and (first.depth < BOLD_LEVEL or not _SENTENCE_END.search(first.text)):
        return Line("heading", sentences, first.depth)
    start = text.rfind("\n", 0, first.start) + 1
    opening = text[start : first.start]
    # Models indent by two, three or four, whatever Markdown asks, so the indent itself is the depth.
    depth = 2 * len(opening.expandtabs(4)) + (not first.marker.isalnum()) + 1 if first.marker or opening else 0
    spaced = not start or not text[text.rfind("\n", 0, start - 1) + 1 : start].strip()
    return Line("text", sentences, depth, first.marker, first.quoted, spaced=spaced) if sentences else None


def _row(head: str, row: str) -> str:
    names, cells = ([cell.strip() for cell in _CELL_BREAK.split(each)] for each in (head, row))
    names += [""] * (len(cells) - len(names))
    filled = [(name, cell) for name, cell in zip(names, cells, strict=False) if cell.strip("-–— ")]
    return "; ".join(f"{name}: {cell}" if name else cell for name, cell in filled)


def _mark_outline_headings(lines: list[Line]) -> None:
    """In an outline such as "1. Goal:", "2. Next steps:", the top level holds the headings."""
    tops = [(line, after) for line, after in pairwise(lines) if line.marker.isdigit() and line.depth == 1]
    labels = [line for line, after in tops if (after.depth > 1 or not after.marker) and _is_heading_like(line)]
    has_others = any(not line.marker and is_bare_heading(_bare(line)) for line in lines if _is_heading_like(line))
    if len(labels) * 2 > len(tops) and any(kind_of(line.text) for line in labels) and not has_others:
        for line in labels:
            line.form, line.depth = "heading", 2


def _mark_decorated_headings(lines: list[Line]) -> None:
    """Where the known headings open with an emoji, so do the others, unlike the lines beside them."""
    if sum(line.form == "heading" and bool(_DECORATED.match(line.text)) for line in lines) < 2:
        return
    for before, line, after in zip(lines, lines[1:], lines[2:], strict=False):
        is_alone = [bool(_DECORATED.match(each.text)) for each in (before, line, after)] == [False, True, False]
        if is_alone and not line.marker and _is_heading_like(line):
            line.form, line.depth = "heading", 2


def _is_heading_like(line: Line) -> bool:
    text = _bare(line)
    is_short = len(text) <= _HEADING_CHARS and len(words_of(text)) <= _HEADING_WORDS
    is_plain = line.form == "text" and not (line.is_row or line.quoted)
    return is_plain and is_short and not re.search(r"[.!?。！？;,]$|[:：=]", text)


def _bare(line: Line) -> str:
    return re.sub(r"\s*[(（].*[)）]$", "", line.text.rstrip(":： "))


def _mark_plain_headings(lines: list[Line]) -> None:
    """Copied from the rendered page, a heading is a short line that stands out from those around it."""
    long = [line for line in lines if line.form == "text" and len(words_of(line.text)) > _TITLE_WORDS]
    most_end = sum(bool(_SENTENCE_END.search(line.text.rstrip(')"”'))) for line in long) * 2 > len(long)
    most_adjoin = sum(not line.spaced for line in long) * 2 > len(long)
    for line, following in pairwise(lines):
        if line.marker in ("-", "*", "+") or not _is_heading_like(line):
            continue
        stands_out = following.marker or (line.spaced and most_adjoin) or (most_end and not line.leads)
        if is_bare_heading(_bare(line)) or (stands_out and not line.marker and not line.depth):
            line.form, line.depth = "heading", 2


def _without_courtesies(lines: list[Line]) -> list[Line]:
    """Only whole sentences go, and only from plain paragraphs at either end."""
    for ordered in (lines, lines[::-1]):
        for line in ordered[:_COURTESY_LINES]:
            if line.form == "block" or line.marker or line.is_row:
                break
            line.sentences = [sentence for sentence in line.sentences if not _is_courtesy(sentence)]
            if line.sentences:
                break
    return [line for line in lines if line.sentences]


def _is_courtesy(sentence: str) -> bool:
    """Such as "Sure!", "Here is the summary:", a title that is only "Summary", or "Let me know if you need more"."""
    if re.search(r"[:：] ?\S", sentence):
        return False
    bare, is_short = sentence.lstrip("¡¿"), len(words_of(sentence)) <= _TITLE_WORDS
    if says("summary", sentence) and (
        is_short or sentence.endswith((":", "：")) or pattern("presents").search(bare[:30])
    ):
        return True
    return bool(pattern("courtesy").match(bare) or (is_short and pattern("presents").match(bare)))
