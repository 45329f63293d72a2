"""Read a bundle's printed text back into items, so that context survives from chat to chat."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from bundles.model import Item, Kind, Place, Speaker
from bundles.wording import (
    ATTACH,
    BRACKET_CHARS,
    BRIEF,
    CONVERSATION,
    CUT,
    EARLIER,
    END,
    JOIN,
    LEFT_OUT,
    OUTER_TAG,
    SECTIONS,
    STOP,
    STRUCTURAL,
    TITLE,
    TOPIC,
    UNSUPPORTED,
    UNVERIFIED,
    WORK,
    tag_of,
)

_OPENING = re.compile(
    rf"^[^\n]{{0,300}}?(?P<title>(?:(?:\\?#){{1,2}} )?{TITLE}: )[^\n]*\n"
    r"(?:[ >]*+\n)*+(?P<margin>[ \t>]*+)Excerpts from [^\n]*",
    re.MULTILINE,
)
_LINE = re.compile(r"\n([^\n]*)")
_ESCAPE = re.compile(r"(?<!\\)\\(?=[^\w\s]|_)")
_TURNS = re.compile(r"[A-Z]*(?:[\d,]+|-)")
_HEADING = re.compile(r"#{0,3} ?(?:<(/?)([a-z_]+)(\d*)>|([A-Za-z ]+))")
_ITEM = re.compile(rf"\[([^\]]{{1,{BRACKET_CHARS}}})\] (.+)")
_TOPIC = re.compile(rf"{TOPIC} (.+):")
_QUALIFIED = re.compile(r"\(([^()]{1,200})\) (.+)")
_SPEAKER = re.compile(r"(Me|AI|Pasted|Tool):(?: |$)")
_FENCE = re.compile(r"(`{3,})([^`]*)")
_SPEAKERS: dict[str, Speaker] = {"Me": "user", "AI": "assistant", "Pasted": "pasted", "Tool": "tool"}
_SECTIONS = {tag_of(name): name for name in SECTIONS}
_DIALOGUE = (EARLIER, CONVERSATION, STOP)


@dataclass
class PastedBundle:
    start: int
    end: int
    items: list[tuple[Item, int, int]] = field(default_factory=list)  # each with its place in the text


class _Line(NamedTuple):
    text: str  # as it was printed
    start: int
    end: int


def find_bundles(text: str) -> Iterator[PastedBundle]:
    if TITLE.replace(" ", "\xa0") in text:  # the page changed every space; otherwise such a one is the work's own
        text = text.replace("\xa0", " ")
    position, last_closing = 0, text.rfind(END)
    while TITLE in text and (opening := _OPENING.search(text, position)):
        pasted = PastedBundle(opening.start("title"), opening.end())
        _Reader(pasted, _lines(text, opening), is_closed=last_closing > opening.end()).read()
        position = pasted.end
        yield pasted


def _lines(text: str, opening: re.Match[str]) -> Iterator[_Line]:
    """Less the margin and the backslashes that a chat page may have added, as the opening shows."""
    margin, is_escaped = opening["margin"], "\\[n" in opening[0]
    for line in _LINE.finditer(text, opening.end()):
        content = "" if line[1].rstrip() == margin.rstrip() else line[1].removeprefix(margin)
        yield _Line(_ESCAPE.sub("", content) if is_escaped else content, *line.span(1))


class _Reader:
    def __init__(self, pasted: PastedBundle, lines: Iterator[_Line], is_closed: bool) -> None:
        self._pasted, self._lines, self._is_closed = pasted, lines, is_closed
        self._section = self._topic = ""
        self._speaker: Speaker = ""
        self._numbers = count()
        self._tag_suffix: str | None = None
        self._work: Item | None = None  # named, and its fenced text not yet seen
        self._work_lines: list[str] = []

    def read(self) -> None:
        """To the closing line or, if the paste was cut, to the first line that may be no part of a bundle."""
        after_blank = False
        for line in self._lines:
            if line.text.strip().startswith(END):
                self._pasted.end = line.end
                break
            if line.text.strip():
                if not self._take(line, after_blank):
                    break
                self._pasted.end = max(self._pasted.end, line.end)
            after_blank = not line.text.strip()
        self._end_work()

    def _take(self, line: _Line, after_blank: bool) -> bool:
        """Whether the line belongs. Before a closing line all do, and one that is not understood is kept as said."""
        content = line.text.strip()
        entry = _ITEM.fullmatch(content)
        if self._is_heading(content):
            self._end_work()
        elif entry and self._section == WORK and (work := _work(entry)):
            self._end_work()
            self._work = work if work.kind == "code" else None
            self._add(work, line)
        elif entry and self._section in BRIEF:
            for item in _statements(BRIEF[self._section], entry[1], entry[2]):
                item.topic, item.order = self._topic, len(self._pasted.items) + 1
                self._add(item, line)
        elif self._section in BRIEF and (topic := _TOPIC.fullmatch(content)):
            self._topic = topic[1]
        elif self._work and (self._is_closed or not after_blank or _FENCE.fullmatch(content)):
            self._take_work(self._work, line, after_blank)
        elif self._is_closed or (self._section in _DIALOGUE and (entry or not after_blank)):
            self._take_dialogue(line, entry)
        else:
            return False  # with no closing line, the person's own words may follow any blank line
        return True

    def _is_heading(self, content: str) -> bool:
        heading = _HEADING.fullmatch(content)
        if not heading:
            return False
        closes, tag, suffix, title = heading.groups()
        if tag == OUTER_TAG and self._tag_suffix is None:
            self._tag_suffix = suffix
        name = _SECTIONS.get(tag or tag_of(title))
        if tag:
            if suffix != self._tag_suffix or not (name or tag == OUTER_TAG):
                return False
        elif title != name or self._tag_suffix is not None:
            return False
        self._section, self._topic, self._speaker = "" if closes else name or "", "", ""
        return True

    def _take_work(self, work: Item, line: _Line, after_blank: bool) -> None:
        """A rendered page has lost the fences, and the work then runs to the next name or heading."""
        if not self._work_lines and (block := self._block(line)):
            line, work.language = block
            work.text, self._work = line.text, None
        else:
            self._work_lines.append("\n" * after_blank + line.text)
        self._pasted.items[-1] = work, self._pasted.items[-1][1], line.end

    def _end_work(self) -> None:
        if self._work:
            self._work.text = "\n".join(self._work_lines).lstrip("\n")
        self._work, self._work_lines = None, []

    def _take_dialogue(self, line: _Line, entry: re.Match[str] | None) -> None:
        if entry and (speaker := _SPEAKER.match(entry[2])):
            self._speaker = _SPEAKERS[speaker[1]]
            self._add_excerpt(line._replace(text=entry[2][speaker.end() :]), first=True)
        elif entry and entry[1] == ATTACH:
            for item in _statements("entity", entry[1], entry[2]):
                self._add(item, line)
        elif entry and self._section == STOP and _TURNS.fullmatch(entry[1]):
            self._speaker = ""  # where that chat stopped is no longer where we are
        elif block := self._block(line):
            self._add_excerpt(block[0], language=block[1])
        elif self._speaker or line.text.strip() != CUT:
            self._add_excerpt(line._replace(text=line.text.rstrip()))

    def _block(self, line: _Line) -> tuple[_Line, str] | None:
        """Reads on to the end of the fence that opens here, and gives its code and language."""
        opening = _FENCE.fullmatch(line.text.rstrip())
        if not opening:
            return None
        code = []
        for inner in self._lines:
            self._pasted.end = inner.end
            if inner.text.startswith(opening[1]):
                break
            code.append(inner.text)
        return _Line("\n".join(code), line.start, max(line.end, self._pasted.end)), opening[2]

    def _add_excerpt(self, line: _Line, first: bool = False, language: str | None = None) -> None:
        number, text = next(self._numbers), line.text
        if language is None and text.startswith("\\") and STRUCTURAL.match(text[1:]):
            text = text[1:]
        place = Place(number, first=first, last=True, block=None if language is None else number)
        item = Item(kind="fact", text=text, excerpt=True, speaker=self._speaker, place=place, language=language or "")
        self._add(item, line)

    def _add(self, item: Item, line: _Line) -> None:
        item.origin = "carried"
        self._pasted.items.append((item, line.start, line.end))


def _item(kind: Kind, text: str, qualifiers: str) -> Item:
    label, _, lacking = qualifiers.removesuffix(UNVERIFIED).removesuffix(", ").partition(f"{UNSUPPORTED}: ")
    return Item(
        kind=kind, text=text, label=label.removesuffix(", "), unsupported=lacking.split("; ") if lacking else []
    )


def _statements(kind: Kind, bracket: str, text: str) -> Iterator[Item]:
    if kind == "entity":
        yield from (Item(kind=kind, text=name, label=bracket) for name in text.split(", "))
        return
    speaker = _SPEAKER.match(text) if kind == "fact" else None
    for part in text[speaker.end() :].split(JOIN) if speaker else [text]:
        qualified = _QUALIFIED.fullmatch(part)
        item = _item(kind, qualified[2], qualified[1]) if qualified else Item(kind=kind, text=part)
        item.speaker = _SPEAKERS[speaker[1]] if speaker else ""
        if item.role == "stop":
            item.kind, item.role, item.note = "fact", "", "where an earlier chat stopped"
        if kind == "decision":
            choice, _, item.reason = item.text.removeprefix("DECIDED: ").partition(", REASON: ")
            item.text, _, rejected = choice.partition(", REJECTED: ")
            item.rejected = rejected.split("; ") if rejected else []
        yield item


def _work(entry: re.Match[str]) -> Item | None:
    """None for a line of unfenced work that merely opens with a bracket."""
    name, left_out, outline = entry[2].partition(f" ({LEFT_OUT}):")
    if left_out:
        return Item(kind="fact", text=f"{name.removesuffix(f', {UNVERIFIED}')} ({LEFT_OUT}):{outline}")
    return _item("code", "", name[:-1]) if name.endswith(":") and _TURNS.fullmatch(entry[1]) else None
