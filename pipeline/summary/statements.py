"""A summary's lines as statements of the eight kinds, each of which makes sense without its layout."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from bundles.model import Kind
from pipeline.summary.lines import BOLD_LEVEL, Line
from pipeline.summary.vocabulary import is_bare_heading, is_only, kind_of, pattern, says

_LEAD_LEVEL = BOLD_LEVEL + 1  # a sentence that introduces a list is a heading until the list ends
_FOLDED_CHARS = 400
_LABELLED = re.compile(r"([^:：]{2,30})[:：] ?(.+)")
_NO_HEADING = "the rest"


@dataclass
class Statement:
    kind: Kind
    text: str
    topic: str = ""
    rejected: list[str] = field(default_factory=list)
    reason: str = ""
    line: Line | None = None  # where a summary has it


@dataclass
class _Heading:
    level: int
    text: str
    kind: Kind | None
    is_used: bool = False

    @property
    def topic(self) -> str:
        return "" if is_bare_heading(self.text) else self.text


def statements(lines: Sequence[Line]) -> list[Statement]:
    """A block stays one statement, of its section's kind."""
    found = list(_under_headings(_folded(_with_title_as_text(lines))))
    # In print, a topic runs on to the next of the same kind.
    in_force: dict[Kind, str] = {}
    for statement, heading in found:
        kind = "fact" if statement.kind == "code" else statement.kind
        if not statement.topic and in_force.get(kind):
            statement.topic = heading or _NO_HEADING
        in_force[kind] = statement.topic
    return [statement for statement, _ in found]


def _with_title_as_text(lines: Sequence[Line]) -> list[Line]:
    if not lines or lines[0].form != "heading":
        return list(lines)
    first, *rest = lines
    levels = [line.depth for line in rest if line.form == "heading"]
    is_title = says("summary", first.text) or (levels and first.depth < min(levels) and not is_bare_heading(first.text))
    return [replace(first, form="text", depth=0) if is_title else first, *rest]


def _folded(lines: list[Line]) -> list[Line]:
    """A list item takes in those nested under it, and a decision the lines that give its grounds."""
    folded: list[Line] = []
    position = 0
    while position < len(lines):
        line, end = lines[position], position + 1
        while line.form == "text" and end < len(lines) and _belongs_to(line, lines[end]):
            end += 1
        nested, position = lines[position + 1 : end], end
        if sum(len(each.text) for each in nested) > _FOLDED_CHARS and not any(map(_gives_grounds, nested)):
            folded += [replace(line, form="heading", depth=_LEAD_LEVEL + 1), *_folded(nested), _END_OF_LIST]
        else:
            folded.append(replace(line, sentences=[_joined([line, *nested])]) if nested else line)
    return folded


_END_OF_LIST = Line("heading", [], _LEAD_LEVEL + 1)


def _belongs_to(line: Line, later: Line) -> bool:
    if later.form != "text" or later.quoted or line.quoted:
        return False
    if _gives_grounds(later) and not _gives_grounds(line):
        # Beside a decision and not under it, a rejection with its own bullet or reason may be about anything.
        stands_alone = pattern("rejected").match(later.text) and (later.marker or says("reason", later.text))
        return later.depth > line.depth or not stands_alone
    return bool(line.marker) and later.depth > line.depth


def _gives_grounds(line: Line) -> bool:
    label = _LABELLED.fullmatch(line.text)
    return bool(label and (pattern("rejected").match(label[1]) or is_only("reason", label[1])))


def _joined(lines: list[Line]) -> str:
    text = lines[0].text
    for position, line in enumerate(lines[1:]):
        is_deeper = line.depth > lines[position].depth and not _gives_grounds(line)
        joint = " " if text.endswith((":", "：", ".", "。", ";", "!", "?")) else ": " if is_deeper else "; "
        text += f"{joint}{_numbered(line)}"
    return text


def _numbered(line: Line) -> str:
    return f"{line.marker}. {line.text}" if line.marker.isalnum() else line.text


def _under_headings(lines: list[Line]) -> Iterator[tuple[Statement, str]]:
    """Each statement, with the words of the heading above it."""
    above: list[_Heading] = []

    def statement(text: str, line: Line | None = None) -> tuple[Statement, str]:
        kind: Kind = next((heading.kind for heading in reversed(above) if heading.kind), "fact")
        topic = ": ".join(filter(None, (heading.topic for heading in above)))
        for heading in above:
            heading.is_used = True
        return Statement(kind, text, topic, line=line), above[-1].text if above else ""

    def close(level: int) -> Iterator[tuple[Statement, str]]:
        while above and above[-1].level >= level:
            heading = above.pop()
            if not heading.is_used and heading.topic:  # with nothing under it, it is itself the point
                yield statement(heading.text)

    for line, following in zip(lines, [*lines[1:], None], strict=False):
        if line.form == "heading":
            yield from close(line.depth)
            above += [_heading(line.depth, line.text)] if line.sentences else []
            continue
        if line.form == "text" and not (line.depth or line.is_row):
            yield from close(_LEAD_LEVEL)
        if line.leads and not line.depth and following and (following.marker or following.is_row):
            if said := " ".join(line.sentences[:-1]):
                yield statement(said)
            above.append(_heading(_LEAD_LEVEL, line.sentences[-1]))
        elif line.form == "block" or not (is_only("empty", line.text) and above and not above[-1].topic):
            found, heading = statement(line.text, line)
            yield found if line.form == "block" else _labelled(found, line), heading
    yield from close(0)


def _heading(level: int, text: str) -> _Heading:
    """A sentence that leads into a list may hold a heading's word by chance, so it can only take a kind away."""
    text = text.rstrip(":： ")
    kind = kind_of(text)
    if level >= _LEAD_LEVEL and not is_bare_heading(text):
        kind = "fact" if any(says(name, text) for name in ("suggested", "undecided", "rejected", "options")) else None
    return _Heading(level, text, kind)


def _labelled(statement: Statement, line: Line) -> Statement:
    """ "Goal: ..." tells its own kind. A number stays, since other statements may refer to it."""
    label = _LABELLED.fullmatch(statement.text)
    if label and is_bare_heading(label[1]) and (kind := kind_of(label[1])) and kind not in ("fact", "code"):
        is_redundant = kind in ("goal", "decision", "preference")
        return replace(statement, kind=kind, text=label[2] if is_redundant else statement.text)
    return statement if statement.kind in ("decision", "goal") else replace(statement, text=_numbered(line))
