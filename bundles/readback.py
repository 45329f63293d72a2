"""Read a bundle's printed text back into items, so that context survives from chat to chat."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from bundles.model import Item, Kind
from bundles.wording import BRACKET_CHARS, END, JOIN, LEFT_OUT, SECTIONS, TITLE, UNVERIFIED, tag_of

_OPENING = re.compile(rf"^[^\n]{{0,300}}?((?:#{{1,2}} )?{TITLE}: )[^\n]*\n+Excerpts from [^\n]*", re.MULTILINE)
_LINE = re.compile(r"^[^\n]+$", re.MULTILINE)
_HEADING = re.compile(r"#{0,3} ?<?([A-Za-z _]+)\d*>?")
_ITEM = re.compile(rf"\[([^\]]{{1,{BRACKET_CHARS}}})\] (.+)")
_QUALIFIED = re.compile(r"\(([^()]{1,200})\) (.+)")
_SPEAKER = re.compile(r"(Me|AI|Pasted|Tool): ")
_KINDS = {tag_of(name): kind for name, kind in SECTIONS.items()}


@dataclass
class PastedBundle:
    start: int
    end: int
    items: list[tuple[Item, int, int]] = field(default_factory=list)  # each with its place in the text


def find_bundles(text: str) -> Iterator[PastedBundle]:
    position = 0
    while TITLE in text and (opening := _OPENING.search(text, position)):
        pasted = _read(text, opening.start(1), opening.end())
        position = pasted.end
        yield pasted


def _read(text: str, start: int, position: int) -> PastedBundle:
    """Reads to the closing line or, if the paste was cut, to the first line that is no part of a bundle."""
    pasted = PastedBundle(start, position)
    kind: Kind | None = None
    while line := _LINE.search(text, position):
        content, position = line[0].strip(), line.end()
        heading, entry = _HEADING.fullmatch(content), _ITEM.fullmatch(content)
        if content.startswith(END):
            pasted.end = position
            break
        if heading and tag_of(heading[1]) in _KINDS:
            kind = _KINDS[tag_of(heading[1])]
        elif entry and kind == "code":
            item, position = _work(entry[2], text, position)
            pasted.items.append((item, line.start(), position))
        elif entry and kind:
            pasted.items += [(item, *line.span()) for item in _items(kind, entry[1], entry[2])]
        elif content and not content.startswith("<"):
            break
        pasted.end = position
    return pasted


def _without_mark(qualifiers: str) -> str:
    return qualifiers.removesuffix(UNVERIFIED).removesuffix(", ")


def _items(kind: Kind, bracket: str, text: str) -> Iterator[Item]:
    if kind == "entity":
        yield from (Item(kind=kind, text=name, label=bracket, origin="carried") for name in text.split(", "))
        return
    speaker = _SPEAKER.match(text) if kind == "fact" else None
    for part in text[speaker.end() if speaker else 0 :].split(JOIN) if kind == "fact" else [text]:
        item = Item(kind=kind, text=part, origin="carried", label=speaker[1] if speaker else "")
        if qualified := _QUALIFIED.fullmatch(part):
            item.label, item.text = ", ".join(filter(None, [item.label, _without_mark(qualified[1])])), qualified[2]
        if kind == "decision":
            choice, _, item.reason = item.text.removeprefix("DECIDED: ").partition(", REASON: ")
            item.text, _, rejected = choice.partition(", REJECTED: ")
            item.rejected = rejected.split("; ") if rejected else []
        yield item


def _work(heading: str, text: str, position: int) -> tuple[Item, int]:
    name, left_out, outline = heading.partition(f" ({LEFT_OUT}): ")
    if left_out:
        note = f"{_without_mark(name)} ({LEFT_OUT}): {outline}"
        return Item(kind="fact", text=note, origin="carried"), position
    item = Item(kind="code", text="", label=_without_mark(heading.removesuffix(":")), origin="carried")
    if opening := re.compile(r"\n+(`{3,})([^\n]*)\n").match(text, position):
        closing = text.find(f"\n{opening[1]}", opening.end() - 1)
        end = closing if closing >= 0 else len(text)
        item.text, item.language = text[opening.end() : end], opening[2]
        position = min(len(text), end + 1 + len(opening[1]))
    return item, position
