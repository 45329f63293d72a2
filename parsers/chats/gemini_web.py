"""What Gemini's web app reads a conversation from: nested lists, in which a field is known only by its place."""

import re
from collections.abc import Iterator
from typing import Any

from parsers.chats.documents import Document, language_of
from parsers.model import Conversation
from parsers.origin import Origin
from parsers.turns import Turns
from parsers.values import seconds, string

# In an exchange.
_ID, _PROMPT, _UPLOADS, _DRAFTS, _CHOSEN_DRAFT, _TIME = (0, 1), (2, 0, 0), (2, 0), (3, 0), (3, 3), (4, 0)
# In a draft of the answer.
_DRAFT_ID, _TEXT, _CARD_TEXT, _CANVASES = (0,), (1, 0), (22, 0), (30,)
# In a canvas or a research report.
_TITLE, _BODY, _FILE_NAME = (2,), (4,), (9,)

_PLACEHOLDER = re.compile(r"https?://googleusercontent\.com/(\w+)/(?:\w+/)*\d+(?:_\d+)?")
_CANVAS_PLACEHOLDER = "immersive_entry_chip"
_CITATION = re.compile(r"\[cite_start\]| ?\[cite: ?[\d, ]+\]")
_MEDIA_TYPE = re.compile(r"(?:application|audio|image|text|video)/[\w.+-]+")
_SITE_NAME = re.compile(r"(?:^|\s[-|]\s)\W*(?:Google )?Gemini$")


def read(pages: list[Any], title: str, origin: Origin) -> Conversation:
    """`pages`, and the exchanges in each, come newest first."""
    exchanges = [exchange for page in pages for exchange in _list_at(page, (0,))]
    distinct = {string(_at(exchange, _ID)) or place: exchange for place, exchange in enumerate(exchanges)}
    turns, unread = Turns(), 0
    for exchange in reversed(distinct.values()):
        prompt, sent = string(_at(exchange, _PROMPT)), seconds(_at(exchange, _TIME))
        files = list(_file_names(_at(exchange, _UPLOADS)))
        turns.add("user", prompt, id=string(_at(exchange, _ID)), timestamp=sent, files=files)
        drafts = _list_at(exchange, _DRAFTS)
        chosen = [draft for draft in drafts if _at(draft, _DRAFT_ID) == _at(exchange, _CHOSEN_DRAFT)]
        draft = next(iter(chosen or drafts), None)
        answer = _answer(draft, origin)
        turns.add("assistant", answer, id=string(_at(draft, _DRAFT_ID)), timestamp=sent)
        unread += (not prompt and not files) + (not answer)
    origin.lose("message(s) with no text where Gemini used to put it", unread)
    return Conversation("", _SITE_NAME.sub("", title), "gemini", turns.done())


def _answer(draft: object, origin: Origin) -> str:
    """The text, with each canvas where its placeholder stood."""
    canvases = [block for canvas in _list_at(draft, _CANVASES) if (block := _document(canvas).block())]

    def filled(placeholder: re.Match[str]) -> str:
        kind = placeholder[1]
        if kind == _CANVAS_PLACEHOLDER and canvases:
            return f"\n{canvases.pop(0)}\n"
        if kind.startswith("image_generation"):
            return "[generated image]"
        origin.skip_unknown(kind)
        return "[content that Gemini's data does not hold]"

    text = string(_at(draft, _TEXT))
    if text.startswith("http://googleusercontent.com/card_content/"):
        text = string(_at(draft, _CARD_TEXT)) or text
    text = _PLACEHOLDER.sub(filled, _CITATION.sub("", text))
    return "\n\n".join([text.strip(), *canvases]).strip()


def _document(canvas: object) -> Document:
    name, body = string(_at(canvas, _FILE_NAME)), _CITATION.sub("", string(_at(canvas, _BODY)))
    if code := re.fullmatch(r"```([\w+#-]*)[^\n]*\n((?:(?!\n```).)*)\n```\s*", body, re.DOTALL):
        return Document(name or string(_at(canvas, _TITLE)), code[1], code[2])
    return Document(name or string(_at(canvas, _TITLE)), language_of(name) if "." in name else "markdown", body)


def _file_names(value: object) -> Iterator[str]:
    """An upload is a list, at no fixed depth, that has its name third and a media type after it."""
    if isinstance(value, list):
        if (name := string(_at(value, (2,)))) and any(_MEDIA_TYPE.fullmatch(string(field)) for field in value[3:]):
            yield name
        else:
            for inner in value:
                yield from _file_names(inner)


def _at(value: object, path: tuple[int, ...]) -> object:
    for place in path:
        value = value[place] if isinstance(value, list) and place < len(value) else None
    return value


def _list_at(value: object, path: tuple[int, ...]) -> list[Any]:
    return found if isinstance(found := _at(value, path), list) else []
