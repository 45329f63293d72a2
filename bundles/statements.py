"""The lines of the brief and of the latest work. Here, and nowhere else, an item's state becomes a printed label."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import groupby

from msgspec.structs import replace

from bundles.labels import label_of
from bundles.model import Item
from bundles.text import fenced, is_named_in, one_line
from bundles.wording import ATTACH, BRACKET_CHARS, JOIN, LEFT_OUT, SPEAKERS, TOPIC, UNSUPPORTED, UNVERIFIED


def item_text(item: Item) -> str:
    """What is printed for an item, less its turns."""
    if item.excerpt:
        return item.text
    if item.kind == "code":
        return _work(item)
    text = one_line(item.text)
    if item.kind == "entity":
        return text
    if item.kind == "decision":
        text = text if item.role == "suggestion" or item.likely else f"DECIDED: {text}"
        if item.rejected:
            text = f"{text.removesuffix('.')}, REJECTED: {'; '.join(map(one_line, item.rejected))}"
        if item.reason and item.reason not in item.text:
            text = f"{text.removesuffix('.')}, REASON: {one_line(item.reason)}"
    qualifiers = _qualifiers(replace(item, role="", label="") if item.role == "request" else item)
    return f"({qualifiers}) {text}" if qualifiers else text


def statement_lines(items: Iterable[Item], cite: Callable[[Item], str]) -> list[str]:
    """A line for each, but one for the quoted notes of a turn, and a summary's own headings among them."""
    lines = []
    for topic, on_topic in groupby(items, lambda item: item.topic):
        if topic:
            lines.append(f"{TOPIC} {one_line(topic)}:")
        for (turns, speaker), group in groupby(on_topic, lambda item: (cite(item), _speaker(item))):
            texts = list(map(item_text, group))
            lines += [f"{turns} {speaker}: {JOIN.join(texts)}"] if speaker else [f"{turns} {text}" for text in texts]
    return lines


def name_lines(entities: Iterable[Item], other_text: str) -> list[str]:
    """By type. A name that the rest of the text holds is not repeated."""
    by_type: dict[str, dict[str, None]] = defaultdict(dict)
    for entity in entities:
        if entity.pinned or entity.role == "attachment" or not is_named_in(entity.text, other_text):
            type_name = ATTACH if entity.role == "attachment" else one_line(entity.type.replace("]", ""))
            by_type[type_name[:BRACKET_CHARS] or "concept"][item_text(entity)] = None
    return [f"[{type_name}] {', '.join(names)}" for type_name, names in sorted(by_type.items())]


def _speaker(item: Item) -> str:
    is_quoted = item.kind == "fact" or item.role == "request"
    return SPEAKERS.get(item.speaker or item.origin, "") if is_quoted else ""


def _qualifiers(item: Item) -> str:
    lacking = f"{UNSUPPORTED}: {'; '.join(item.unsupported)}" if item.unsupported else ""
    parts = [label_of(item), lacking, UNVERIFIED if item.origin == "carried" else ""]
    return one_line(", ".join(filter(None, parts)))


def _work(item: Item) -> str:
    name = _qualifiers(item) or "untitled"
    if item.abridged:
        return f"{name} ({LEFT_OUT}): {one_line(item.outline)}"
    return f"{name}:\n{fenced(item.text, item.language)}"
