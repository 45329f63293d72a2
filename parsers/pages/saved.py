"""A chat page as a browser or an exporter saves it: HTML, or MHTML in a single file."""

import re
from collections.abc import Iterator
from typing import TextIO

from parsers.model import Conversation
from parsers.origin import Origin
from parsers.text import whole

# Markdown may start with a tag too, but with one of these few.
_HTML = re.compile(
    r"\s*+(?:<!--.*?-->\s*+){0,5}+<(?!(?:details|img|br|a|b|think)\b)[a-z!?](?!-)", re.DOTALL | re.IGNORECASE
)
_MHTML = re.compile(r"^Content-Type: multipart/related", re.MULTILINE | re.IGNORECASE)


def is_html(head: str) -> bool:
    return bool(_HTML.match(head))


def is_mhtml(head: str) -> bool:
    return head.lstrip().startswith(("From:", "MIME-Version:")) and bool(_MHTML.search(head[:2_000]))


def read_html(text: TextIO, origin: Origin) -> Iterator[Conversation]:
    from parsers.pages.page import conversation_in

    return conversation_in(whole(text), origin)


def read_mhtml(text: TextIO, origin: Origin) -> Iterator[Conversation]:
    from email import message_from_bytes

    from parsers.pages.page import conversation_in

    for part in message_from_bytes(whole(text).lstrip().encode(errors="replace")).walk():
        if part.get_content_type() == "text/html" and isinstance(page := part.get_payload(decode=True), bytes):
            return conversation_in(page.decode(errors="replace"), origin)
    return iter(())
