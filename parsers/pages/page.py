"""The conversation in a saved page."""

import re
from collections.abc import Iterator

from parsers import injected
from parsers.chats.speakers import platform_named, speaker_named
from parsers.model import Conversation, Turn
from parsers.origin import Origin
from parsers.pages.markup import Element, markdown_in, parse, text_of, tidied, typed_in
from parsers.pages.messages import Frame, Message, messages_shaped, messages_with_role_names
from parsers.pages.shapes import SHAPES, Shape
from parsers.turns import Turns

_SITE = r"(?:ChatGPT|(?:Google )?Gemini|Claude|DeepSeek|Grok)"
_SITE_NAME = re.compile(rf"^{_SITE}(?: [-|] |$)| [-|] {_SITE}$")
_SHELL_CHARS = 200  # an empty shell may keep its hidden heading and its buttons
_NUMBER = re.compile(r"\d{1,5}")


def conversation_in(markup: str, origin: Origin) -> Iterator[Conversation]:
    root = parse(markup)
    page_title = (root.findtext(".//title") or "").strip() if root.find("head/title") is not None else ""
    title = _SITE_NAME.sub("", page_title)
    for shape in (shape for shape in SHAPES if shape.sign in markup):
        frame = Frame(root, shape)
        messages = messages_shaped(root, frame, shape)
        if any(message.speaker == "user" for message in messages):
            shells = frame.select(shape.shell)
            _lose_frames([*shells, *(message.element for message in messages)], origin)
            turns = _turns(messages, from_site=True)
            origin.lose("document(s) that the page shows in a side panel", len(frame.select(shape.elsewhere)))
            if unloaded := _unloaded(shells, shape):
                origin.lose("turn(s) that the page had not loaded", unloaded)
            elif turns and turns[0].role == "assistant":
                origin.lack("the first turns, which the page had not loaded")
            elif 0 < shape.window <= len(shells):
                origin.lack("any turns that the page had not loaded")
            yield Conversation("", title, shape.platform, turns)
            return
    yield from _in_other_page(root, title, platform_named(page_title), origin)


def _in_other_page(root: Element, title: str, platform: str, origin: Origin) -> Iterator[Conversation]:
    from parsers.copied.transcript import labelled

    messages = messages_with_role_names(root)
    # Any site may have a class named "user"; only a chat has both sides.
    if {message.speaker for message in messages} >= {"user", "assistant"}:
        _lose_frames([message.element for message in messages], origin)
        yield Conversation("", title, platform or "page", _turns(messages, from_site=False))
    elif conversation := labelled(markdown_in(tidied(root)), origin, strict=True):
        conversation.title = conversation.title or title
        yield conversation
    elif origin.alone:
        origin.note("If it is a chat's page, save it as “Webpage, Complete”, or copy the chat's text instead.")


def _lose_frames(holders: list[Element], origin: Origin) -> None:
    frames = {frame for holder in holders for frame in holder.iter("iframe")}
    origin.lose("report(s) or widget(s) in a frame that the saved page does not hold", len(frames))


def _turns(messages: list[Message], *, from_site: bool) -> list[Turn]:
    turns = Turns()
    for speaker, element, parts in messages:
        message_id, images = element.get("data-message-id", ""), ["image"] * (element.find(".//img") is not None)
        drafts = [text_of(box).strip() for box in element.iter("textarea")]  # shown in a box, to be edited
        kept = set(tidied(element).iter())  # a part may have been inside the reasoning, which is now gone
        parts = [part for part in parts if part in kept] or [element]
        if speaker == "user":
            text = "\n".join(map(typed_in, parts))
            if from_site:
                turns.add("user", text, id=message_id, files=images)
            else:
                turns.add_sent(_without_label(text), id=message_id)
        elif speaker == "assistant":
            text = "\n\n".join(map(markdown_in, parts))
            text = "\n\n".join([text, *(draft for draft in drafts if draft not in text)]).strip()
            text = text or "[generated image]" * (from_site and bool(images))
            turns.add("assistant", text if from_site else injected.answered(_without_label(text)), id=message_id)
    return turns.done()


def _unloaded(shells: list[Element], shape: Shape) -> int:
    """How many turns the page lacks: its empty shells, and the gaps in their numbering."""
    short = (shell for shell in shells if len(text_of(shell).strip()) < _SHELL_CHARS)
    empty = sum(not text_of(tidied(shell)).strip() and not shell.xpath(".//img | .//iframe") for shell in short)
    labels = [[*map(int, _NUMBER.findall(shell.get(shape.number, "")))] for shell in shells] if shape.number else []
    if not labels or not all(labels):
        return empty * shape.turns_in_shell
    # "Message 3 of 18", in a language that may put the total first.
    positions, last = {min(label) for label in labels}, max(map(max, labels))
    first = min(positions) if min(positions) <= shape.first_number else 1
    return empty + last - first + 1 - len(positions)


def _without_label(text: str) -> str:
    """Exporters print the speaker's name at the top of each message."""
    label, _, rest = text.partition("\n")
    return rest.lstrip("\n") if rest and speaker_named(re.sub(r"[^\w -]", "", label[:60])) else text
