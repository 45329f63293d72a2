"""Read a bundle's printed text back into items, so that context survives from chat to chat."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count

from bundles.model import Item, Kind, Place, Speaker
from bundles.wording import (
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

_OPENING = re.compile(rf"^[^\n]{{0,300}}?((?:#{{1,2}} )?{TITLE}: )[^\n]*\n+Excerpts from [^\n]*", re.MULTILINE)
_LINE = re.compile(r"^[^\S\n]*+\S[^\n]*", re.MULTILINE)
_HEADING = re.compile(r"#{0,3} ?(?:<(/?)([a-z_]+)(\d*)>|([A-Za-z ]+))")
_ITEM = re.compile(rf"\[([^\]]{{1,{BRACKET_CHARS}}})\] (.+)")
_TOPIC = re.compile(rf"{TOPIC} (.+):")
_QUALIFIED = re.compile(r"\(([^()]{1,200})\) (.+)")
_SPEAKER = re.compile(r"(Me|AI|Pasted|Tool):(?: |$)")
_FENCE = re.compile(r"\n*(`{3,})([^\n]*)\n")
_SPEAKERS: dict[str, Speaker] = {"Me": "user", "AI": "assistant", "Pasted": "pasted", "Tool": "tool"}
_SECTIONS = {tag_of(name): name for name in SECTIONS}
_DIALOGUE = (EARLIER, CONVERSATION, STOP)


@dataclass
class PastedBundle:
    start: int
    end: int
    items: list[tuple[Item, int, int]] = field(default_factory=list)  # each with its place in the text


def find_bundles(text: str) -> Iterator[PastedBundle]:
    position = 0
    while TITLE in text and (opening := _OPENING.search(text, position)):
        pasted = _Reader(text, opening.start(1), opening.end()).read()
        position = pasted.end
        yield pasted


class _Reader:
    def __init__(self, text: str, start: int, position: int) -> None:
        self._text = text
        self._pasted = PastedBundle(start, position)
        self._section = self._topic = ""
        self._speaker: Speaker = ""
        self._numbers = count()
        self._tag_suffix: str | None = None
        self._closing = re.compile(rf"^[^\S\n]*{END}", re.MULTILINE).search(text, position)

    def read(self) -> PastedBundle:
        """To the closing line or, if the paste was cut, to the first line that may be no part of a bundle."""
        while line := _LINE.search(self._text, self._pasted.end):
            if line[0].strip().startswith(END):
                self._pasted.end = line.end()
                break
            if (end := self._take(line)) is None:
                break
            self._pasted.end = end
        return self._pasted

    def _take(self, line: re.Match[str]) -> int | None:
        """Where what the line opens ends, or None if it does not belong."""
        content = line[0].strip()
        entry = _ITEM.fullmatch(content)
        if self._is_heading(content):
            return line.end()
        if entry and self._section == WORK:
            item, end = _work(entry[2], self._text, line.end())
            return self._add(item, line.start(), end)
        if self._section in _DIALOGUE:
            return self._take_dialogue(line, entry)
        if entry and self._section:
            for item in _statements(BRIEF[self._section], entry[1], entry[2]):
                item.topic, item.order = self._topic, len(self._pasted.items) + 1
                self._add(item, *line.span())
            return line.end()
        if topic := _TOPIC.fullmatch(content):
            self._topic = topic[1]
            return line.end()
        return None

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

    def _take_dialogue(self, line: re.Match[str], entry: re.Match[str] | None) -> int | None:
        if entry:
            speaker = _SPEAKER.match(entry[2])
            self._speaker = _SPEAKERS[speaker[1]] if speaker else ""
            # Where that chat stopped is no longer where we are, so only what was said and attached is kept.
            if speaker:
                return self._add_excerpt(entry[2][speaker.end() :], *line.span(), first=True)
            for item in (
                _statements("entity", entry[1], entry[2]) if not entry[1][-1].isdigit() and entry[1] != "-" else ()
            ):
                self._add(item, *line.span())
            return line.end()
        if not self._closing and self._text[: line.start()].endswith("\n\n"):
            return None  # with no closing line, the person's own words may follow any blank line
        if line[0].strip() == CUT and not self._speaker:
            return line.end()
        if block := _block(self._text, line.start()):
            code, language, end = block
            return self._add_excerpt(code, line.start(), end, language=language)
        return self._add_excerpt(line[0].rstrip(), *line.span())

    def _add_excerpt(self, text: str, start: int, end: int, first: bool = False, language: str | None = None) -> int:
        number = next(self._numbers)
        if language is None and text.startswith("\\") and STRUCTURAL.match(text[1:]):
            text = text[1:]
        place = Place(number, first=first, last=True, block=None if language is None else number)
        item = Item(kind="fact", text=text, excerpt=True, speaker=self._speaker, place=place, language=language or "")
        return self._add(item, start, end)

    def _add(self, item: Item, start: int, end: int) -> int:
        item.origin = "carried"
        self._pasted.items.append((item, start, end))
        return end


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


def _work(heading: str, text: str, position: int) -> tuple[Item, int]:
    name, left_out, outline = heading.partition(f" ({LEFT_OUT}): ")
    if left_out:
        return Item(kind="fact", text=f"{name.removesuffix(f', {UNVERIFIED}')} ({LEFT_OUT}): {outline}"), position
    item = _item("code", "", heading.removesuffix(":"))
    if block := _block(text, position):
        item.text, item.language, position = block
    return item, position


def _block(text: str, position: int) -> tuple[str, str, int] | None:
    """The code and language of the fence that opens here, and where it ends."""
    opening = _FENCE.match(text, position)
    if not opening:
        return None
    closing = text.find(f"\n{opening[1]}", opening.end() - 1)
    end = closing if closing >= 0 else len(text)
    return text[opening.end() : end], opening[2], min(len(text), end + 1 + len(opening[1]))
