"""Split one turn into units."""

import re

from bundles.model import Origin
from parsers.fences import code_blocks
from pipeline.draft import Form, Unit
from pipeline.stages.parse.sentences import plain, sentence_spans
from pipeline.stages.parse.unfenced import runs

_OPENING = re.compile(
    r"(?P<quote>(?: {0,3}> ?){0,5})(?P<indent>[ \t]{0,40})"
    r"(?:(?P<hashes>#{1,6}) +|(?:\*\*)?(?P<marker>[-*+•]|\(?\d{1,2}[.)）]|\(?[A-Ha-h][.)）])"
    r"(?: +|(?<=[.）])(?=[\u3040-\ud7af])))?"
)
_BOLD_LINE = re.compile(r"\*\*[^*]{1,100}\*\*:?")
_LABEL = re.compile(r"\*\*([^*]{1,80})\*\*|((?:[^:：.!?`]|`[^`:]{1,40}`){2,60}?)(?:: |：|:$| [-–—] )")
_NO_WORDS = re.compile(r"[\W_]*")
_TAKES_A_LIST = (":", "：")


def split_turn(text: str, turn: int, speaker: Origin, start: int, end: int) -> list[Unit]:
    """The units of text[start:end]."""
    splitter = _Splitter(text, turn, speaker)
    position = start
    for block in code_blocks(text[start:end]):
        splitter.unfenced(position, start + block.start)
        position = start + block.end
        is_output = not block.title and [form for form, _, _ in runs(block.code, 0, 2000)].count("log") > 0
        is_output = is_output and block.language in ("", "text", "txt", "plaintext", "console", "log", "output")
        if block.code:
            unit = splitter.block("log" if is_output else "code", start + block.start, position, block.code)
            unit.language, unit.name, unit.fenced = block.language, block.title, True
    splitter.unfenced(position, end)
    return splitter.units


class _Splitter:
    def __init__(self, text: str, turn: int, speaker: Origin) -> None:
        self.text, self.turn, self.speaker = text, turn, speaker
        self.units: list[Unit] = []
        self.paragraph = 0
        self.heading: Unit | None = None
        self.list_lead: Unit | None = None
        self.open_items: list[Unit] = []
        self.table_head: Unit | None = None

    def block(self, form: Form, start: int, end: int, content: str) -> Unit:
        self.paragraph += 1
        speaker: Origin = "pasted" if self.speaker == "user" else self.speaker
        before = self.units[-1] if self.units and self.units[-1].is_prose else None
        self.units.append(Unit(self.turn, speaker, form, start, end, content, self.paragraph, lead=before))
        return self.units[-1]

    def unfenced(self, start: int, end: int) -> None:
        for form, first, last in runs(self.text, start, end):
            # The assistant fences its code, so one odd line of its own is a formula or a remark.
            if form == "prose" or (self.speaker == "assistant" and "\n" not in self.text[first:last]):
                self._line(first, last)
            else:
                self.block(form, first, last, self.text[first:last])

    def _line(self, start: int, end: int) -> None:
        opening = _OPENING.match(self.text, start, end)
        assert opening, "every part of the pattern is optional"
        start = opening.end()
        content = self.text[start:end].rstrip()
        if _NO_WORDS.fullmatch(content):
            return
        self.paragraph += 1
        first = len(self.units)
        if content.startswith("|") and content.count("|") > 2:
            self._row(start, end, content)
        elif opening["hashes"] or (not opening["marker"] and _BOLD_LINE.fullmatch(content)):
            self._heading(start, end, len(opening["hashes"] or "#######"), content)
        else:
            self._prose(start, start + len(content), opening["marker"] or "", len(opening["indent"]))
        for unit in self.units[first:]:
            unit.quoted = bool(opening["quote"])

    def _add(self, form: Form, start: int, end: int, text: str, lead: Unit | None) -> Unit:
        self.units.append(Unit(self.turn, self.speaker, form, start, end, text, self.paragraph, lead=lead))
        return self.units[-1]

    def _row(self, start: int, end: int, content: str) -> None:
        cells = [plain(cell) for cell in content.strip("|").split("|")]
        continues = bool(self.units) and self.units[-1].form == "row"
        row = self._add("row", start, end, " | ".join(cells), self.table_head if continues else None)
        row.name = cells[0]
        if not continues:
            self.table_head = row

    def _heading(self, start: int, end: int, level: int, content: str) -> None:
        self.heading = self._add("heading", start, end, plain(content), None)
        self.heading.depth, self.heading.name = level, self.heading.text.rstrip(":：")
        self.open_items, self.list_lead = [], None

    def _prose(self, start: int, end: int, marker: str, indent: int) -> None:
        if marker:
            if not self.open_items and self.units and self.units[-1].text.endswith(_TAKES_A_LIST):
                self.list_lead = self.units[-1]
            # Bullets under a numbered item belong to it even when they are not indented.
            depth = indent + (marker in "-*+•")
            while self.open_items and self.open_items[-1].depth >= depth:
                self.open_items.pop()
        elif not indent:
            self.open_items, self.list_lead = [], None
        lead = self.open_items[-1] if self.open_items else self.list_lead or self.heading
        for first, last in sentence_spans(self.text, start, end):
            text = plain(self.text[first:last])
            if _NO_WORDS.fullmatch(text):
                continue
            unit = self._add("item" if marker else "sentence", first, last, text, lead)
            if first == start and (label := _LABEL.match(self.text[first:last])) and (marker or label[1]):
                unit.name = plain(label[1] or label[2]).rstrip(":：. ")
            if marker:
                unit.marker, unit.depth = marker.strip("().）"), depth
                self.open_items.append(unit)
                marker, lead = "", unit
