"""The messages in a saved page: by its site's shape, or else by the role names that exporters put in classes."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import starmap
from typing import NamedTuple

from bs4 import BeautifulSoup, Tag
from lxml import etree

from parsers.chats.speakers import Speaker, speaker_named
from parsers.pages.markup import Element
from parsers.pages.shapes import Shape

_ROLE_ATTRIBUTES = ("data-role", "data-author", "data-sender", "data-message-role", "data-turn", "data-content")
_ROLE_CLASS = re.compile(
    r"(?:(?:chat|message|msg|role|from|turn|bubble|is)[-_]{1,2})*+"
    r"(user|human|prompt|question|assistant|ai|bot|model|gpt|chatgpt|claude|response|answer)"
    r"(?:[-_]{1,2}(?:chat|message|msg|turn|bubble|row|prompt|query|response))*+"
)
_WORDS_CLASS = re.compile("(?:message|msg)[-_](?:content|body|text)|content|markdown")
_SELECTOR_PART = re.compile(
    r'\[(?P<attribute>[\w-]+)(?:\W?="(?P<value>[^"]*)"(?=\]))?[^\]]*\]|\.(?P<class>[\w-]+)|:[\w-]+|(?P<tag>[\w-]+)'
)


class Message(NamedTuple):
    speaker: Speaker
    element: Element
    parts: list[Element]  # those that hold its words


class Frame:
    """The elements that a shape's selectors name, in BeautifulSoup.

    The rest of the page stays in lxml's tree alone: selecting in a soup of all of it doubles the time to read a page.
    """

    def __init__(self, root: Element, shape: Shape) -> None:
        selectors = f"{shape.user} {shape.assistant} {shape.words} {shape.shell} {shape.elsewhere}"
        elements = list(root.iter())
        named = _named(elements, selectors)
        wanted = {*named, *(each.getparent() for each in named if ">" in selectors)}
        self._soup = BeautifulSoup("", "lxml")
        tags: dict[Element, Tag] = {}
        for element in filter(wanted.__contains__, elements):
            tags[element] = self._soup.new_tag(
                element.tag, attrs={str(key): str(value) for key, value in element.items()}
            )
            next((tags[above] for above in element.iterancestors() if above in tags), self._soup).append(tags[element])
        self._elements = {id(tag): element for element, tag in tags.items()}

    def select(self, selector: str) -> list[Element]:
        return [self._elements[id(tag)] for tag in self._soup.select(selector)] if selector else []


def messages_shaped(root: Element, frame: Frame, shape: Shape) -> list[Message]:
    speakers: dict[Element, Speaker] = dict.fromkeys(frame.select(shape.assistant), "assistant")
    speakers |= dict.fromkeys(frame.select(shape.user), "user")
    return _messages(root, speakers.get, set(frame.select(shape.words)).__contains__)


def messages_with_role_names(root: Element) -> list[Message]:
    return _messages(root, _role_named, lambda part: any(map(_WORDS_CLASS.fullmatch, _classes(part))))


def _messages(
    root: Element, speaker_of: Callable[[Element], Speaker | None], holds_words: Callable[[Element], bool]
) -> list[Message]:
    return [
        Message(speaker, element, list(_outermost(element, holds_words)))
        for element in _outermost(root, speaker_of)
        if (speaker := speaker_of(element))
    ]


def _named(elements: list[Element], selectors: str) -> list[Element]:
    """At least those that have a tag, a class or an attribute's value that the selectors name."""
    parts = _SELECTOR_PART.findall(selectors)
    tags = {tag for *_, tag in parts}
    sought = {(name or "class", value or class_name) for name, value, class_name, _ in parts if name or class_name}
    keys = {key for key, _ in sought} - {"class"}

    @cache  # a page repeats a few long lists of classes
    def is_sought(key: str, value: str) -> bool:
        return any(key == name and part in value for name, part in sought)

    return [
        each
        for each in elements
        if each.tag in tags
        or is_sought("class", each.get("class", ""))
        or (not keys.isdisjoint(each.keys()) and any(starmap(is_sought, each.items())))
    ]


def _classes(element: Element) -> list[str]:
    return element.get("class", "").split()


def _role_named(element: Element) -> Speaker | None:
    for mark in (*(element.get(name, "") for name in _ROLE_ATTRIBUTES), *_classes(element)):
        if role := _ROLE_CLASS.fullmatch(mark.lower()):
            return speaker_named(role[1])
    return None


def _outermost(root: Element, wanted: Callable[[Element], object]) -> Iterator[Element]:
    walk = etree.iterwalk(root, events=("start",))
    for _, element in walk:
        if wanted(element):
            walk.skip_subtree()
            yield element
