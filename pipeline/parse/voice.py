"""Tell the person's own words from what they pasted: documents, terminal output, and earlier answers."""

from itertools import groupby

from pipeline.draft import Unit

_LONG_PROMPT_CHARS = 2000
_DOCUMENT_PARAGRAPH_CHARS = 240
_ECHO_CHARS = 30
_PERSONAL = {"first_person", "choose", "want", "goal", "lasting", "pleasantry"}
_DIRECTIVE = {"order", "produce", "ask", "standing", "refuse", "imperative", "failure"}


def mark_pasted(units: list[Unit], answered: set[str]) -> None:
    """`units` are one prompt; `answered` holds the sentences of earlier answers."""
    paragraphs = [list(group) for _, group in groupby(units, lambda unit: unit.paragraph)]
    is_long = sum(len(unit.text) for unit in units if unit.is_prose) > _LONG_PROMPT_CHARS
    blocks = [position for position, paragraph in enumerate(paragraphs) if not paragraph[0].is_prose]
    own: set[int] = set()
    in_output = False
    handed_over = _hand_over(units)
    for position, paragraph in enumerate(paragraphs):
        first = paragraph[0]
        if not first.is_prose:
            in_output = not first.fenced
            continue
        cues = frozenset().union(*(unit.cues for unit in paragraph))
        personal = bool(cues & _PERSONAL) or any(unit.text.endswith(("?", "？")) for unit in paragraph)
        directs = bool(first.cues & _DIRECTIVE)
        at_edge = position in (0, len(paragraphs) - 1)
        size = sum(len(unit.text) for unit in paragraph)
        if first.quoted or "narration" in cues:
            pasted = True
        elif in_output:
            # Unfenced output has no end mark: it runs until the person is heard again.
            is_closing_line = position == len(paragraphs) - 1 and first.text[0].isalpha() and len(first.words) > 2
            pasted = not (personal or is_closing_line or (directs and position > blocks[-1]))
            in_output = pasted
        elif first.form == "item" and first.lead and first.lead.paragraph in own:
            pasted = False
        elif is_long:
            pasted = not (personal or directs or (at_edge and size < _DOCUMENT_PARAGRAPH_CHARS))
        else:
            pasted = bool(own) and size > _DOCUMENT_PARAGRAPH_CHARS and not (personal or cues & _DIRECTIVE or "stance" in cues)
            pasted = pasted and first.text.isascii()
        if not pasted:
            own.add(first.paragraph)
        for unit in paragraph:
            if pasted or unit.start > handed_over or (len(unit.text) > _ECHO_CHARS and unit.text in answered and len(units) > 1):
                unit.speaker = "pasted"


def _hand_over(units: list[Unit]) -> float:
    """Where a prompt such as "Review this feedback: ..." passes the word to someone else; infinity if nowhere."""
    for unit in units[:3]:
        if "presents" in unit.cues and (":" in unit.text or "：" in unit.text):
            closing = units[-1]
            if closing.paragraph == unit.paragraph or not closing.cues & _PERSONAL:
                return unit.start
    return float("inf")
