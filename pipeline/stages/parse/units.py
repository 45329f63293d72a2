"""Split one turn into units. Every character that is not white space or a fence lands in exactly one."""

import re
from collections.abc import Iterator
from itertools import groupby

from bundles.model import Speaker
from parsers.fences import code_blocks
from pipeline.draft import Block, Form, Unit
from pipeline.stages.parse.markdown import PLAIN, Line, outline
from pipeline.stages.parse.sentences import plain, sentence_spans
from pipeline.stages.parse.unfenced import LineForm, runs

_OPENING = re.compile(
    r"[ \t>]*+(?:#{1,6} +|(?:\*\*)?(?P<marker>[-*+•]|\(?\d{1,3}[.)）]|\(?[A-Ha-h][.)）])"
    r"(?: +|(?<=[.）])(?=[\u3040-\ud7af])))?"
)
_BOLD_LINE = re.compile(r"\*\*[^*]{1,100}\*\*:?")
_NO_WORDS = re.compile(r"[\s!-/:-@\[-`{-~─-╿…—–·•]*")
_FEW_LINES = re.compile(r"\s*?[^\S\n]*\S[^\n]{0,500}(?:\n[^\S\n]*\S[^\n]{0,200}(?![^\n])){0,7}")
_ERROR_LINE = re.compile(r"(?:Error|Exception|ERROR|\berror|\bfatal|\bpanic)(?:\[\w+\]| \w+\d)?: +\S.{5}")
_LABEL = re.compile(r"(\*\*[^*]{1,80}(?:\*\*[:：]|[:：]\*\*|\*\* [-–—])|[^:：.!?`*]{2,60}(?::(?= )|：)) *")
_EXPLANATION_CHARS = 40
_WHOLE_BLOCK_CHARS = 400
_TAKES_A_LIST = (":", "：")
_OUTPUT_LANGUAGES = ("", "text", "txt", "plaintext", "console", "log", "output")


def split_turn(text: str, turn: int, speaker: Speaker, start: int, end: int) -> list[Unit]:
    """The units of text[start:end]."""
    splitter = _Splitter(text, turn, speaker)
    position = start
    for fence in code_blocks(text[start:end]):
        splitter.unfenced(position, start + fence.start)
        position = start + fence.end
        is_output = not fence.title and fence.language in _OUTPUT_LANGUAGES
        is_output = is_output and any(form == "log" for form, _, _ in runs(fence.code, 0, 2000))
        block = Block(start + fence.start, position, fence.code, fence.language, fence.title, fenced=True)
        splitter.block("log" if is_output else "code", block)
    splitter.unfenced(position, end)
    return splitter.units


class _Splitter:
    def __init__(self, text: str, turn: int, speaker: Speaker) -> None:
        self.text, self.turn, self.speaker = text, turn, speaker
        self.units: list[Unit] = []
        self.paragraph = 0
        self.heading: Unit | None = None
        self.list_lead: Unit | None = None
        self.open_items: list[Unit] = []
        self.table_head: Unit | None = None

    def block(self, form: Form, block: Block) -> None:
        self.paragraph += 1
        speaker: Speaker = "pasted" if self.speaker == "user" else self.speaker
        before = self.units[-1] if self.units and self.units[-1].is_prose else None
        error = _last_error(block.text) if form == "log" and speaker == "pasted" else None
        for start, end, lines in _pieces(self.text, block, error):
            unit = Unit(self.turn, speaker, form, start, end, lines, self.paragraph, lead=before, block=block)
            unit.error = error is not None and block.text[error].strip() in lines
            block.units.append(unit)
        self.units += block.units

    def unfenced(self, start: int, end: int) -> None:
        def kind(run: tuple[LineForm, int, int]) -> LineForm:
            # The assistant fences its code, so one odd line of its own is a formula or a remark.
            is_odd_line = self.speaker == "assistant" and self.text.find("\n", run[1], run[2]) < 0
            return "prose" if is_odd_line else run[0]

        for form, group in groupby(runs(self.text, start, end), kind):
            spans = [(first, last) for _, first, last in group]
            if form == "prose":
                lines = outline(self.text, spans[0][0], spans[-1][1])
                for first, last in spans:
                    self._line(first, last, lines.get(first, PLAIN))
            else:
                for first, last in spans:
                    self.block(form, Block(first, last, self.text[first:last]))

    def _line(self, start: int, end: int, line: Line) -> None:
        opening = _OPENING.match(self.text, start, end)
        assert opening, "every part of the pattern is optional"
        content = self.text[opening.end() : end].rstrip()
        end = start + len(self.text[start:end].rstrip())
        start = end - len(self.text[start:end].lstrip())
        if _NO_WORDS.fullmatch(content) and self.units and self.units[-1].is_prose:
            self.units[-1].end = end  # a rule, or the line under a table's head
            return
        self.paragraph += 1
        first = len(self.units)
        if line.is_row:
            row = self._add("row", start, end, " | ".join(map(plain, content.strip("|").split("|"))), self.table_head)
            if line.opens:
                row.lead, self.table_head = self.heading, row
        elif line.heading or (not opening["marker"] and _BOLD_LINE.fullmatch(content)):
            self.heading = self._add("heading", start, end, plain(content), None)
            self.heading.depth, self.open_items, self.list_lead = line.heading or 7, [], None
        else:
            self._prose(start, min(opening.end(), end), end, opening["marker"] or "", line)
        for unit in self.units[first:]:
            unit.quoted = line.quoted

    def _add(self, form: Form, start: int, end: int, text: str, lead: Unit | None) -> Unit:
        self.units.append(Unit(self.turn, self.speaker, form, start, end, text, self.paragraph, lead=lead))
        return self.units[-1]

    def _prose(self, line_start: int, start: int, end: int, marker: str, line: Line) -> None:
        # Markdown knows no lettered lists, and takes bullets under a numbered item for a list of their own.
        depth = 2 * max(line.depth, 1) + (marker in "-*+•")
        if marker:
            if not self.open_items and self.units and self.units[-1].text.endswith(_TAKES_A_LIST):
                self.list_lead = self.units[-1]
            while self.open_items and self.open_items[-1].depth >= depth:
                self.open_items.pop()
        elif not line.depth:
            self.open_items, self.list_lead = [], None
        lead = self.open_items[-1] if self.open_items else self.list_lead or self.heading
        for first, last in self._sentences(start, end, marker):
            text = plain(self.text[first:last])
            if first != start and _NO_WORDS.fullmatch(text):
                self.units[-1].end = last
                continue
            unit = self._add(
                "item" if marker else "sentence", line_start if first == start else first, last, text, lead
            )
            if marker:
                unit.marker, unit.depth = marker.strip("().）"), depth
                self.open_items.append(unit)
                marker, lead = "", unit

    def _sentences(self, start: int, end: int, marker: str) -> list[tuple[int, int]]:
        """The label of an answer's list item stands alone, so that a list can be cut down to its labels."""
        label = _LABEL.match(self.text, start, end) if marker and self.speaker == "assistant" else None
        if label and end - label.end() >= _EXPLANATION_CHARS:
            return [(start, label.end(1)), *sentence_spans(self.text, label.end(), end)]
        return list(sentence_spans(self.text, start, end)) or [(start, end)]


def _last_error(output: str) -> slice | None:
    """The line that says what went wrong, with the white space before it."""
    errors = list(_ERROR_LINE.finditer(output))
    if not errors:
        return None
    start = len(output[: output.rfind("\n", 0, errors[-1].start()) + 1].rstrip())
    return slice(start, f"{output}\n".index("\n", errors[-1].end()))


def _pieces(text: str, block: Block, alone: slice | None) -> Iterator[tuple[int, int, str]]:
    """A few lines at a time, each piece with the white space before it and its span in the turn."""
    code = block.text
    parts = [code]
    if alone and len(code) > _WHOLE_BLOCK_CHARS:
        parts = [code[: alone.start], code[alone], code[alone.stop :]]
    pieces: list[str] = []
    for part in filter(str.strip, parts):
        pieces += [part] if len(part) <= _WHOLE_BLOCK_CHARS else _FEW_LINES.findall(part)
    start, position = block.start, text.find("\n", block.start) if block.fenced else block.start
    for number, piece in enumerate(pieces, 1):
        # An indented fence's lines stand in the turn with more indentation than they have here.
        for line in piece.split("\n"):
            position = max(position, text.find(line.strip(), position, block.end)) + len(line.strip())
        end = block.end if number == len(pieces) else position
        yield start, end, piece
        start = end
