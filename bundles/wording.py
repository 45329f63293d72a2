"""The fixed words of a bundle's text, shared by the renderer and by the reader of pasted bundles.

Pasted bundles stay in people's chats, so whatever has once been printed must stay readable.
"""

import re

from bundles.model import Item, Kind

TITLE = "Toffee hand-off"
END = "End of hand-off."
OUTER_TAG = "handoff"
JOIN = " · "  # between the notes of one turn
CUT = "…"
BRACKET_CHARS = 40  # the most that stands between the brackets that open a line
UNVERIFIED = "unverified"
UNSUPPORTED = "not in the chat"
LEFT_OUT = "not included, ask me for it"
SEE_WORK = "(see Latest work)"
ATTACH = "attach again"
TOPIC = "On"

EARLIER, CONVERSATION, WORK, STOP = "Earlier chats", "Conversation", "Latest work", "Where we stopped"
BRIEF: dict[str, Kind] = {
    "Goal": "goal",
    "Preferences": "preference",
    "Decisions": "decision",
    "Notes": "fact",
    "Failed": "dead_end",
    "Open": "open",
    "Names": "entity",
}
# In printed order: what frames the work first and where it stopped last, as models read the middle worst.
SECTIONS = (*BRIEF, EARLIER, CONVERSATION, WORK, STOP)
SPEAKERS = {"user": "Me", "assistant": "AI", "pasted": "Pasted", "tool": "Tool"}

# A line of dialogue that could pass for part of the hand-off gets a backslash.
STRUCTURAL = re.compile(
    rf"^(?=[^\S\n]*\\*(?:#|\[[^\]\n]{{1,{BRACKET_CHARS}}}\] |```|~~~|{END}|{TITLE}|(?:{'|'.join(SECTIONS)})$))",
    re.MULTILINE,
)

_SECTION_OF_KIND = {kind: name for name, kind in BRIEF.items()} | {"code": WORK}


def section_of(item: Item) -> str:
    if item.excerpt and item.origin == "carried":
        return EARLIER
    if item.role == "stop":
        return STOP
    if item.excerpt:
        return CONVERSATION
    return "Notes" if item.role == "request" else _SECTION_OF_KIND[item.kind]


def tag_of(section: str) -> str:
    return section.lower().replace(" ", "_")


def chat_letter(position: int) -> str:
    """Tells the turns of several chats apart."""
    return chr(ord("A") + position % 26) * (position // 26 + 1)
