"""A bundle as the text to paste, in the form that each vendor advises for long context."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count, groupby

from bundles.model import Bundle, Item, Target
from bundles.wording import (
    ATTACHMENT,
    BRACKET_CHARS,
    END,
    JOIN,
    LEFT_OUT,
    OUTER_TAG,
    SECTIONS,
    SPEAKERS,
    TAKEN_UP,
    TITLE,
    UNVERIFIED,
    section_of,
    tag_of,
)

_PREAMBLE = "Excerpts from my earlier AI chat. Carry on as if you had been there. [n] is the turn; later turns win."
_AGENT_PREAMBLE = "Excerpts from an earlier AI session, as background for this work. [n] is the turn; later turns win."
_CLOSINGS: dict[Target, str] = {
    "chatgpt": "Keep to the decisions and preferences above, and carry on from where we stopped.",
    "claude": "Keep to the decisions and preferences above, and carry on from where we stopped.",
    "gemini": "Based on the information above, carry on from where we stopped.",
}
_PASTE_LIMITS: dict[Target, tuple[int, str]] = {
    "chatgpt": (10_000, 'ChatGPT turns a paste this long into an attachment; choose "Show in text field"'),
    "claude": (100_000, "Claude attaches long pastes as a file, and this one takes much of the chat's window"),
    "gemini": (30_000, "Gemini may cut a paste this long; check that it ends with the closing line"),
    "agents": (32_768, "Codex reads only the first 32 KiB of its AGENTS.md files"),
}
_TITLE_CHARS = 80
_MAX_TURNS_SHOWN = 3
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def render(bundle: Bundle, target: Target | None = None) -> str:
    """The selected, active items. Text from the conversation is confined to one line or one fence."""
    target = target or bundle.target
    sections = _sections(bundle)
    title = f"{TITLE}: {one_line(bundle.title)[:_TITLE_CHARS]}"
    if len(bundle.sources) > 1:
        chats = (f"{letter}: {one_line(s.title)[:_TITLE_CHARS]}" for s, letter in zip(bundle.sources, _letters()))  # noqa: B905
        title += f" (chats {'; '.join(chats)})"
    if target == "claude":
        lines = _tagged(title, sections)
    else:
        marks = "##" if target == "agents" else "#"
        lines = [f"{marks} {title}", _AGENT_PREAMBLE if target == "agents" else _PREAMBLE]
        for name, body in sections.items():
            lines += [f"{marks}# {name}", *body]
    lines.append(f"{END} {_CLOSINGS.get(target, '')}".strip())
    return _CONTROL.sub("", "\n".join(lines))


def paste_warning(text: str, target: Target) -> str | None:
    limit, consequence = _PASTE_LIMITS.get(target, (0, ""))
    size = len(text.encode()) if target == "agents" else len(text)
    if not limit or size <= limit:
        return None
    return f"The text has {len(text):,} characters. {consequence}, or lower --budget."


def one_line(text: str) -> str:
    return " ".join((text if text.isprintable() else _CONTROL.sub(" ", text)).split())


def item_text(item: Item) -> str:
    """What is printed for an item, less its turns."""
    if item.kind == "code":
        return _work(item)
    text = one_line(item.text)
    if item.kind == "entity":
        return text
    if item.kind == "decision":
        text = text if item.label == TAKEN_UP else f"DECIDED: {text}"
        if item.rejected:
            text = f"{text.removesuffix('.')}, REJECTED: {'; '.join(map(one_line, item.rejected))}"
        if item.reason and item.reason not in item.text:
            text = f"{text.removesuffix('.')}, REASON: {one_line(item.reason)}"
    qualifiers = _qualifiers(item, "" if item.kind == "goal" and section_of(item) == "Notes" else item.label)
    return f"({qualifiers}) {text}" if qualifiers else text


def is_named_in(name: str, text: str) -> bool:
    """Whether `name` stands in `text` as itself, and not only inside a longer identifier."""
    start = text.find(name)
    while start >= 0:
        neighbours = text[max(0, start - 1) : start] + text[start + len(name) : start + len(name) + 1]
        if not any(character.isascii() and (character.isalnum() or character == "_") for character in neighbours):
            return True
        start = text.find(name, start + 1)
    return False


def always_listed(entity: Item) -> bool:
    return entity.pinned or entity.label == ATTACHMENT or (entity.label == "file" and entity.origin != "assistant")


def _qualifiers(item: Item, label: str) -> str:
    return ", ".join(filter(None, [one_line(label), UNVERIFIED if item.origin == "carried" else ""]))


def _work(item: Item) -> str:
    name = _qualifiers(item, item.label or "untitled")
    if item.abridged:
        return f"{name} ({LEFT_OUT}): {one_line(item.outline)}"
    code = _CONTROL.sub("", item.text)
    marks = "`" * max((len(run) + 1 for run in re.findall(r"`{3,}", code)), default=3)
    return f"{name}:\n{marks}{re.sub(r'[^A-Za-z0-9+#.-]', '', item.language)}\n{code}\n{marks}"


def _letters() -> Iterator[str]:
    return (chr(ord("A") + number % 26) * (number // 26 + 1) for number in count())


def _sections(bundle: Bundle) -> dict[str, list[str]]:
    order = {source.id: position for position, source in enumerate(bundle.sources)}
    letters = dict(zip(order, _letters(), strict=False)) if len(order) > 1 else {}

    def place(item: Item) -> str:
        turns = item.turns if len(item.turns) <= _MAX_TURNS_SHOWN else [item.turns[0], item.turns[-1]]
        return f"[{letters.get(item.source, '')}{','.join(map(str, turns)) or '-'}]"

    def position(item: Item) -> tuple[int, int, int]:
        return order.get(item.source, 0), max(item.turns, default=0), item.passages[0].start if item.passages else 0

    grouped: dict[str, list[Item]] = defaultdict(list)
    for item in sorted((item for item in bundle.items if item.selected and item.status == "active"), key=position):
        grouped[section_of(item)].append(item)
    names, notes = grouped.pop("Names", []), grouped.pop("Notes", [])
    bodies = {name: [f"{place(item)} {item_text(item)}" for item in items] for name, items in grouped.items()}
    bodies["Notes"] = [
        f"{turns} {f'{speaker}: ' if speaker else ''}{_note_line(items)}"
        for (turns, speaker), items in groupby(notes, lambda item: (place(item), SPEAKERS.get(item.origin)))
    ]
    bodies["Names"] = _name_lines(names, "\n".join(line for body in bodies.values() for line in body))
    return {name: bodies[name] for name in SECTIONS if bodies.get(name)}


def _note_line(notes: Iterable[Item]) -> str:
    """A sentence may be selected alone, and again with the sentence that follows it."""
    texts = list(map(item_text, notes))
    kept = (
        text
        for at, text in enumerate(texts)
        if not any(other.startswith(f"{text} ") for other in texts[max(0, at - 1) : at + 2])
    )
    return JOIN.join(kept)


def _name_lines(entities: Iterable[Item], other_text: str) -> list[str]:
    by_type: dict[str, dict[str, None]] = defaultdict(dict)
    listed = [entity for entity in entities if always_listed(entity) or not is_named_in(entity.text, other_text)]
    phrases = "\n".join(["", *(entity.text for entity in listed if " " in entity.text or "/" in entity.text), ""])
    for entity in listed:
        # "Textract" adds nothing beside "Amazon Textract".
        others = phrases.replace(f"\n{entity.text}\n", "\n")
        if entity.pinned or entity.label == ATTACHMENT or not is_named_in(entity.text, others):
            by_type[one_line(entity.label.replace("]", ""))[:BRACKET_CHARS] or "concept"][item_text(entity)] = None
    return [f"[{label}] {', '.join(names)}" for label, names in sorted(by_type.items())]


def _tagged(title: str, sections: dict[str, list[str]]) -> list[str]:
    # Escaping would alter code, so the tags take a suffix that the content does not use.
    content = "\n".join([title, *(line for body in sections.values() for line in body)]).lower()
    names = "|".join([OUTER_TAG, *map(tag_of, SECTIONS)])
    taken = set(re.findall(rf"</? ?(?:{names})(\d*)\b", content))
    suffix = next(suffix for suffix in (str(number or "") for number in count()) if suffix not in taken)
    lines = [title, _PREAMBLE, f"<{OUTER_TAG}{suffix}>"]
    for name, body in sections.items():
        lines += [f"<{tag_of(name)}{suffix}>", *body, f"</{tag_of(name)}{suffix}>"]
    return [*lines, f"</{OUTER_TAG}{suffix}>"]
