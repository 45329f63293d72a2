"""The fixed words of a bundle's text, shared by the renderer and by the reader of pasted bundles.

Pasted bundles stay in people's chats, so whatever has once been printed must stay readable.
"""

from bundles.model import Item, Kind, Origin

TITLE = "Toffee hand-off"
END = "End of hand-off."
OUTER_TAG = "handoff"
JOIN = " · "  # between the notes of one turn
BRACKET_CHARS = 40  # the most that stands between the brackets that open a line
UNVERIFIED = "unverified"
LEFT_OUT = "not included, ask me for it"

# Labels that the renderer treats in a way of their own.
ASKED = "asked"
ATTACHMENT = "attach again"
TAKEN_UP = "suggested, then built on"
LAST_REQUEST = "last request"
EARLIER_REQUEST = "where an earlier chat stopped"

# In printed order: what frames the work first and where it stopped last, as models read the middle worst.
SECTIONS: dict[str, Kind] = {
    "Goal": "goal",
    "Preferences": "preference",
    "Decisions": "decision",
    "Notes": "fact",
    "Failed": "dead_end",
    "Names": "entity",
    "Latest work": "code",
    "Open": "open",
}
SPEAKERS: dict[Origin, str] = {"user": "Me", "assistant": "AI", "pasted": "Pasted", "tool": "Tool"}

_SECTION_OF_KIND = {kind: name for name, kind in SECTIONS.items()}


def section_of(item: Item) -> str:
    if item.kind == "goal" and item.label.startswith(LAST_REQUEST):
        return "Open"
    # A passing request makes sense only beside its answer, so it stands among the notes.
    return "Notes" if item.kind == "goal" and item.label == ASKED else _SECTION_OF_KIND[item.kind]


def tag_of(section: str) -> str:
    return section.lower().replace(" ", "_")
