"""Which elements of a saved page are messages, and whose. Nothing else in the page is read."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from lxml import etree

from parsers.chats.speakers import Speaker, speaker_named
from parsers.pages.markup import Element

_ROLE_ATTRIBUTES = ("data-role", "data-author", "data-sender", "data-message-role", "data-turn", "data-content")
_ROLE_CLASS = re.compile(
    r"(?:(?:chat|message|msg|role|from|turn|bubble|is)[-_]{1,2})*+"
    r"(user|human|prompt|question|assistant|ai|bot|model|gpt|chatgpt|claude|response|answer)"
    r"(?:[-_]{1,2}(?:chat|message|msg|turn|bubble|row|prompt|query|response))*+"
)


class Layout(NamedTuple):
    platform: str
    sign: str  # in the markup of every such page, to spare a search of the others
    speaker_of: Callable[[Element], Speaker | None]
    words: re.Pattern[str] | None = None  # the class of the elements that hold a message's words, where there are any


def _classes(element: Element) -> list[str]:
    return element.get("class", "").split()


def _chatgpt(element: Element) -> Speaker | None:
    role = element.get("data-message-author-role")
    return speaker_named(role) if role else None


def _early_chatgpt(element: Element) -> Speaker | None:
    if not {"min-h-[20px]", "whitespace-pre-wrap"} <= set(_classes(element)):
        return None
    return "assistant" if any("markdown" in _classes(inner) for inner in element.iter()) else "user"


def _gemini(element: Element) -> Speaker | None:
    return (
        "user"
        if element.tag == "user-query"
        else "assistant"
        if element.tag in ("model-response", "response-container")
        else None
    )


def _claude(element: Element) -> Speaker | None:
    classes = _classes(element)
    if element.get("data-testid") == "user-message" or "font-user-message" in classes:
        return "user"
    answer = "font-claude-response" in classes or "font-claude-message" in classes or element.get("data-is-streaming")
    return "assistant" if answer else None


def _deepseek(element: Element) -> Speaker | None:
    if "ds-message" not in _classes(element):
        return None
    return "assistant" if any("ds-markdown" in _classes(inner) for inner in element.iter()) else "user"


def _grok(element: Element) -> Speaker | None:
    parent = element.getparent()
    if parent is None or "message-bubble" not in _classes(element):
        return None
    return "user" if "items-end" in _classes(parent) else "assistant" if "items-start" in _classes(parent) else None


def _any_exporter(element: Element) -> Speaker | None:
    for mark in (*(element.get(name, "") for name in _ROLE_ATTRIBUTES), *_classes(element)):
        if role := _ROLE_CLASS.fullmatch(mark.lower()):
            return speaker_named(role[1])
    return None


LAYOUTS = (
    Layout("chatgpt", "data-message-author-role", _chatgpt, re.compile("whitespace-pre-wrap|markdown")),
    Layout("chatgpt", "min-h-[20px]", _early_chatgpt),
    Layout("gemini", "<user-query", _gemini, re.compile("query-text|markdown")),
    Layout("claude", "user-message", _claude, re.compile("(?:standard|progressive)-markdown")),
    Layout("deepseek", "ds-message", _deepseek, re.compile("ds-markdown")),
    Layout("grok", "message-bubble", _grok),
    Layout("", "=", _any_exporter, re.compile("(?:message|msg)[-_](?:content|body|text)|content|markdown")),
)


def outermost(root: Element, wanted: Callable[[Element], object]) -> Iterator[Element]:
    walk = etree.iterwalk(root, events=("start",))
    for _, element in walk:
        if wanted(element):
            walk.skip_subtree()
            yield element


def parts_of(message: Element, layout: Layout) -> list[Element]:
    words = layout.words
    parts = list(outermost(message, lambda inner: words and any(map(words.fullmatch, _classes(inner)))))
    return parts or [message]
