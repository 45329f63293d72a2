"""The messages cut from a text, cleaned and made into a conversation."""

import re
from collections.abc import Iterable

from parsers.chats.citations import without_citations
from parsers.chats.speakers import platform_named
from parsers.copied.code import with_fences
from parsers.copied.furniture import unquoted, without_furniture
from parsers.injected import answered
from parsers.model import Conversation
from parsers.turns import Turns

_TITLE = re.compile(r"^(?:# |title: )(.++)", re.MULTILINE | re.IGNORECASE)
_CHAT_LINK = re.compile(
    r"https://(?:chatgpt\.com|chat\.openai\.com|claude\.ai|gemini\.google\.com|grok\.com|chat\.deepseek\.com)"
    r"/(?:[\w-]{1,80}/){0,3}(?:c|chat|app|s)/([\w-]{12,64})"
)
_LIMIT_OF_PREAMBLE = 5_000


def conversation_of(messages: Iterable[tuple[str, str]], preamble: str = "", assistant_names: str = "") -> Conversation:
    """`preamble` is what stands above the first message, where an exporter puts the title and the chat's address."""
    turns, instructions = Turns(), []
    for speaker, message in messages:
        interrupted = message.rstrip().endswith("s response was interrupted")
        message = unquoted(without_furniture(answered(message) if speaker == "assistant" else message))
        if speaker == "user":
            turns.add_sent(message)
        elif speaker == "system":
            instructions.append(message)
        else:
            turns.add("assistant", with_fences(without_citations(message)))
        if interrupted:
            turns.cut_off("interrupted")
    preamble = preamble[:_LIMIT_OF_PREAMBLE]
    title, link = _TITLE.search(preamble), _CHAT_LINK.search(preamble)
    return Conversation(
        id=link[1] if link else "",
        title=title[1].strip("\"' ") if title else "",
        platform=platform_named(f"{link[0] if link else ''} {assistant_names}") or "text",
        turns=turns.done(),
        instructions=instructions,
    )
