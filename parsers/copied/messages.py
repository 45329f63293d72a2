"""The messages cut from a text, cleaned and made into a conversation."""

import re
from collections.abc import Iterable

from parsers.chats.citations import without_citations
from parsers.chats.speakers import platform_named
from parsers.copied.code import with_fences
from parsers.copied.furniture import CUT_SHORT, unquoted, without_furniture
from parsers.copied.uploads import without_tiles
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
        message = without_furniture(answered(message) if speaker == "assistant" else message)
        interrupted = CUT_SHORT.search(message, max(0, len(message) - 100))
        message = unquoted(without_furniture(message[: interrupted.start()]) if interrupted else message)
        if speaker == "user":
            words, files = without_tiles(message)
            turns.add_sent(words, files=files)
        elif speaker == "attachment":
            turns.add("attachment", message)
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
