"""A found exchange as it is shown."""

import re
from collections.abc import Sequence

from msgspec import Struct

from parsers.model import Conversation, Turn
from pipeline.distil.keywords import is_joined
from pipeline.distil.model import Distilled
from toffee_app.search.stored_items import StoredItem

_SNIPPET_CHARS, _LEAD_CHARS = 200, 50
_MARGIN_CHARS = 3000  # read around a snippet, of which white space may take much
_STEM_CHARS = 4
_MOST_MATCHES = 40  # of one word in one turn


class Found(Struct):
    """An item of the kind that was asked for."""

    kind: str
    text: str
    status: str
    likely: bool  # its wording leaves a doubt, and it has not been confirmed in review


class Hit(Struct):
    conversation: str
    title: str
    platform: str
    time: float | None
    turns: list[int]  # the prompt and the answer, then the exchange's other turns
    turn: int  # the one to open, which holds the snippet
    snippet: str  # verbatim, but for white space and secrets
    score: float
    core: str  # this and the next three are empty until the exchange is distilled
    detail: str
    rooms: list[str]
    files: list[str]
    items: list[Found]


def hit_of(
    conversation: Conversation,
    turns: Sequence[Turn],
    distilled: Distilled | None,
    words: Sequence[str],
    time: float | None,
    score: float,
    items: Sequence[StoredItem],
) -> Hit:
    """`conversation` and `turns` are redacted."""
    prompt = next((turn for turn in turns if turn.role == "user"), turns[0])
    answer = next((turn for turn in reversed(turns) if turn.role == "assistant"), prompt)
    spoken = {turn.index: turn for turn in (prompt, answer, *turns) if turn.role != "tool" or turn is prompt}.values()
    (_, start), shown = max(((_best_window(turn.content, words), turn) for turn in spoken), key=lambda each: each[0][0])
    distilled = distilled or Distilled("", "", [], [])
    return Hit(
        conversation=conversation.id,
        title=conversation.title,
        platform=conversation.platform,
        time=time,
        turns=list(dict.fromkeys(turn.index for turn in (prompt, answer, *turns))),
        turn=shown.index,
        snippet=_snippet(shown.content, start, words),
        score=round(score, 3),
        core=distilled.core,
        detail=distilled.detail,
        rooms=distilled.rooms,
        files=distilled.files,
        items=[Found(item.kind, item.text, item.status, item.likely) for item in items],
    )


def _best_window(text: str, words: Sequence[str]) -> tuple[int, int]:
    """How many of the words the best stretch of text holds, and where it starts."""
    lowered = text.lower()
    places = sorted((place, word) for word in words for place in _places(lowered, word))
    best = (0, 0)
    for at, (start, _) in enumerate(places):
        near = {
            word for place, word in places[at : at + 2 * len(words)] if place < start + _SNIPPET_CHARS - _LEAD_CHARS
        }
        if len(near) > best[0]:
            best = (len(near), start)
    return best


def _places(text: str, word: str) -> list[int]:
    stem = re.sub(rf"(?<=.{{{_STEM_CHARS}}})(?:ing|ed|es|s|e|y)$", "", word)
    places, place = [], -1
    for _ in range(_MOST_MATCHES):
        if (place := text.find(stem, place + 1)) < 0:
            break
        before = text[place - 1 : place]
        if is_joined(word) or not before.isalnum() or is_joined(before):
            places.append(place)
    return places


def _snippet(text: str, start: int, words: Sequence[str]) -> str:
    first = max(0, start - _MARGIN_CHARS)
    text = " ".join(text[first : start + _MARGIN_CHARS].split())
    start = max(0, _best_window(text, words)[1] - _LEAD_CHARS)
    if start:
        start = text.find(" ", start, start + _LEAD_CHARS) + 1 or start
    end = start + _SNIPPET_CHARS
    return "…" * bool(first or start) + text[start:end] + "…" * (end < len(text))
