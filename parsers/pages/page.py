"""The conversation in a saved page."""

import re
from collections.abc import Iterator

from parsers.chats.speakers import platform_named, speaker_named
from parsers.copied.transcript import labelled
from parsers.model import Conversation, Turn
from parsers.origin import Origin
from parsers.pages.markup import Element, markdown_in, parse, tidied, typed_in
from parsers.pages.messages import LAYOUTS, Layout, outermost, parts_of
from parsers.turns import Turns

_SITE = r"(?:ChatGPT|(?:Google )?Gemini|Claude|DeepSeek|Grok)"
_SITE_NAME = re.compile(rf"^{_SITE}(?: [-|] |$)| [-|] {_SITE}$")


def conversation_in(markup: str, origin: Origin) -> Iterator[Conversation]:
    root = parse(markup)
    page_title = (root.findtext(".//title") or "").strip() if root.find("head/title") is not None else ""
    title = _SITE_NAME.sub("", page_title)
    for layout in (layout for layout in LAYOUTS if layout.sign in markup):
        messages = list(outermost(root, layout.speaker_of))
        speakers = set(map(layout.speaker_of, messages))
        # Any site may have a class named "user"; only a chat has both sides.
        if speakers >= {"user", "assistant"} or ("user" in speakers and layout.platform):
            yield Conversation(
                "", title, layout.platform or platform_named(page_title) or "page", _turns(messages, layout)
            )
            return
    if conversation := labelled(markdown_in(tidied(root)), strict=True):
        conversation.title = conversation.title or title
        yield conversation
    elif origin.alone:
        origin.note("If it is a chat's page, save it as “Webpage, Complete”, or copy the chat's text instead.")


def _turns(messages: list[Element], layout: Layout) -> list[Turn]:
    turns = Turns()
    for message in messages:
        speaker, message_id = layout.speaker_of(message), message.get("data-message-id", "")
        if speaker == "user":
            images = ["image" for _ in message.iter("img") if layout.platform]
            text = "\n".join(map(typed_in, parts_of(tidied(message), layout)))
            turns.add("user", text if layout.platform else _without_label(text), id=message_id, files=images)
        elif speaker == "assistant":
            text = "\n\n".join(map(markdown_in, parts_of(tidied(message), layout)))
            turns.add("assistant", text if layout.platform else _without_label(text), id=message_id)
    return turns.done()


def _without_label(text: str) -> str:
    """Exporters print the speaker's name at the top of each message."""
    label, _, rest = text.partition("\n")
    return rest.lstrip("\n") if rest and speaker_named(re.sub(r"[^\w -]", "", label[:60])) else text
