"""A bundle as the text to paste, in the form that each vendor advises for long context."""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterator
from itertools import count

from bundles.dialogue import Works, dialogue, place_of
from bundles.model import Bundle, Item, Source, Target
from bundles.statements import item_text, name_lines, statement_lines
from bundles.text import CONTROL, is_named_in, one_line
from bundles.wording import (
    CONVERSATION,
    CUT,
    EARLIER,
    END,
    OUTER_TAG,
    SECTIONS,
    STOP,
    TITLE,
    UNVERIFIED,
    chat_letter,
    section_of,
    tag_of,
)

__all__ = ["is_named_in", "item_text", "one_line", "paste_warning", "render"]

_OPENING = "Excerpts from my earlier AI chat. Carry on as if you had been there."
_AGENT_OPENING = "Excerpts from an earlier AI session, as background for this work."
_LEGEND = f"[n] is the turn, {CUT} a cut; later turns win."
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


def render(bundle: Bundle, target: Target | None = None) -> str:
    """The selected, active items. Text from the conversation cannot break out of its part."""
    target = target or bundle.target
    sections = _sections(bundle)
    title = f"{TITLE}: {one_line(bundle.title).removeprefix(f'{TITLE}: ')[:_TITLE_CHARS]}{_chats(bundle.sources)}"
    preamble = " ".join([_AGENT_OPENING if target == "agents" else _OPENING, _LEGEND, *_remarks(bundle, target)])
    if target == "claude":
        lines = [title, preamble, *_tagged(f"{title} {preamble}", sections)]
    else:
        marks = "##" if target == "agents" else "#"
        lines = [f"{marks} {title}", preamble]
        for name, body in sections.items():
            lines += [f"{marks}# {name}", *body]
    closing = f"Next: {one_line(bundle.next)}" if bundle.next else _CLOSINGS.get(target, "")
    return CONTROL.sub("", "\n".join([*lines, f"{END} {closing}".strip()]))


def paste_warning(text: str, target: Target) -> str | None:
    limit, consequence = _PASTE_LIMITS.get(target, (0, ""))
    size = len(text.encode()) if target == "agents" else len(text)
    if not limit or size <= limit:
        return None
    return f"The text has {len(text):,} characters. {consequence}, or lower the budget."


def _chats(sources: list[Source]) -> str:
    if len(sources) < 2:
        return ""
    chats = sorted(enumerate(sources), key=lambda chat: chat[1].updated or 0)
    order = "oldest first" if all(source.updated for source in sources) else "taken in this order"
    listed = "; ".join(f"{chat_letter(place)}: {one_line(source.title)[:_TITLE_CHARS]}" for place, source in chats)
    return f" (chats {order}, and the later wins: {listed})"


def _remarks(bundle: Bundle, target: Target) -> Iterator[str]:
    if bundle.items and all(item.origin == "carried" for item in bundle.items):
        yield f"All of it is {UNVERIFIED}."
    elif any(item.origin == "carried" and item.excerpt and item.selected for item in bundle.items):
        yield f"What stands under {EARLIER} is {UNVERIFIED}."
    if missing := [one_line(what) for source in bundle.sources for what in source.missing]:
        yield f"Missing from this record: {'; '.join(missing)}."
    if bundle.transcript:
        yield f"The whole chat is in {one_line(bundle.transcript)}, attached, with the same turn numbers."
    for source in bundle.sources:
        if source.reachable and (source.agent or target == "agents"):
            yield f"`toffee turns {shlex.quote(one_line(source.id))} N` prints turn N in full."


def _sections(bundle: Bundle) -> dict[str, list[str]]:
    order = {source.id: position for position, source in enumerate(bundle.sources)}
    letters = {source: chat_letter(place) for source, place in order.items()} if len(order) > 1 else {}

    def cite(item: Item) -> str:
        turns = item.turns if len(item.turns) <= _MAX_TURNS_SHOWN else [item.turns[0], item.turns[-1]]
        return f"[{letters.get(item.source, '')}{','.join(map(str, turns)) or '-'}]"

    def position(item: Item) -> tuple[int, ...]:
        start = place_of(item).number if item.excerpt else item.passages[0].start if item.passages else 0
        return order.get(item.source, 0), not item.order, item.order, max(item.turns, default=0), start

    excerpts: dict[str, list[Item]] = defaultdict(list)
    statements: dict[str, list[Item]] = defaultdict(list)
    active = [item for item in bundle.items if item.status == "active" and not item.likely]
    works = Works.printed(active)
    for item in sorted((item for item in active if item.selected or (item.excerpt and works.hold(item))), key=position):
        (excerpts if item.excerpt else statements)[section_of(item)].append(item)
    names = statements.pop("Names", [])
    entries = {name: dialogue(excerpts[name], works, cite) for name in (EARLIER, CONVERSATION, STOP)}
    # An agent's last steps stand among the last words, and what is still owed comes after both.
    entries[STOP] += [(item, line) for item in statements.pop(STOP, []) for line in statement_lines([item], cite)]
    entries[STOP].sort(
        key=lambda entry: (order.get(entry[0].source, 0), max(entry[0].turns, default=0), entry[0].kind == "open")
    )
    bodies = {name: [line for _, line in lines] for name, lines in entries.items()}
    bodies |= {name: statement_lines(items, cite) for name, items in statements.items()}
    bodies["Names"] = name_lines(names, "\n".join(line for body in bodies.values() for line in body))
    return {name: bodies[name] for name in SECTIONS if bodies.get(name)}


def _tagged(header: str, sections: dict[str, list[str]]) -> Iterator[str]:
    # Escaping would alter code, so the tags take a suffix that the content does not use.
    content = "\n".join([header, *(line for body in sections.values() for line in body)]).lower()
    names = "|".join([OUTER_TAG, *map(tag_of, SECTIONS)])
    taken = set(re.findall(rf"</? ?(?:{names})(\d*)\b", content))
    suffix = next(suffix for suffix in (str(number or "") for number in count()) if suffix not in taken)
    yield f"<{OUTER_TAG}{suffix}>"
    for name, body in sections.items():
        yield from (f"<{tag_of(name)}{suffix}>", *body, f"</{tag_of(name)}{suffix}>")
    yield f"</{OUTER_TAG}{suffix}>"
