"""Takeout's HTML form of the Gemini log: one card for each prompt, cut from the stream one at a time."""

import html
import re
from collections.abc import Iterator
from functools import partial
from typing import TextIO

from parsers import limits
from parsers.chats.takeout import CANVAS, PRODUCT, THREAD_LINK, Activity, conversations
from parsers.model import Conversation
from parsers.origin import Origin
from parsers.pages.dates import is_date, read_date

_CARD = re.compile(r"""<div\s++class=["']?outer-cell""")
_CARD_TAG_CHARS = 100
_CELL = re.compile(r"""<div\s++class=["']?content-cell[^<>]*+>""")
_ANSWER_START = re.compile(r"<(?:p|pre|h[1-6]|ul|ol|table|blockquote|div|hr)\b")
_BREAK = re.compile(r"<br\s*+/?>(?:\n[ \t]*+)?")
_TAG = re.compile(r"<[^<>]*+>")
_UPLOAD = re.compile(r"""[\s-]*+(?:&nbsp;\s*+)*+<a\s++href=["'](?!https?:)""")
_FILE_COUNT = re.compile(r"Attached \d+ files?\.?|\d+ generated images?\.?|Audio included\.?")


def recognises(head: str) -> bool:
    return head.lstrip().startswith("<") and bool(_CARD.search(head))


def read(text: TextIO, origin: Origin) -> Iterator[Conversation]:
    log = [activity for card in _cards(text, origin) if (activity := _activity(card))]
    if log:
        origin.recognised = True
    else:
        origin.note("In Google Takeout, choose My Activity and then Gemini Apps.")
    return conversations(log, origin)


def _cards(text: TextIO, origin: Origin) -> Iterator[str]:
    pending, oversized = "", False
    for chunk in iter(partial(text.read, 4 * limits.MEGABYTE), ""):
        *complete, pending = _CARD.split(pending + chunk)
        yield from complete[oversized:]
        oversized &= not complete
        if len(pending) > limits.TEXT_CHARS:
            origin.skip(f"prompt(s) of over {limits.TEXT_CHARS // limits.MEGABYTE} MB with the answer", not oversized)
            pending, oversized = pending[-_CARD_TAG_CHARS:], True
    if not oversized:
        yield pending


def _plain(markup: str) -> str:
    return html.unescape(_TAG.sub("", markup))


def _activity(card: str) -> Activity | None:
    header, *cells = _CELL.split(card)
    product = _plain(header.partition(">")[2]).strip()
    if not cells or not PRODUCT.search(product or cells[-1]):
        return None
    body = cells[0].rstrip().removesuffix("</div>")
    answer_start = found.start() if (found := _ANSWER_START.search(body)) else len(body)
    if is_canvas := CANVAS.match(body.lstrip()):  # its text stands above the date, and it has no answer
        answer_start = len(body)
    lines = _BREAK.split(body[:answer_start])
    # The prompt may quote a date of its own, so the card's is the last.
    dated = next((n for n in range(len(lines) - 1, 0, -1) if is_date(_plain(lines[n]).strip())), len(lines))
    time, day = read_date(_plain(lines[dated]).strip()) if dated < len(lines) else (None, "")
    typed, files = lines[:dated], []
    if is_canvas:
        title, *canvas = map(_plain, typed)
        return Activity(title.strip(), product, "", time, [], [], "\n".join(canvas).strip(), day)
    while len(typed) > 1 and _UPLOAD.match(typed[-1]):
        files.append(_plain(typed.pop()).strip("- \xa0\n"))
    if files and len(typed) > 1 and len(typed[-1]) < 50 and re.search(r"\d", typed[-1]):
        typed.pop()  # "Attached 2 files.", in any language
    title = "\n".join(line for line in map(_plain, typed) if not _FILE_COUNT.fullmatch(line.strip())).strip()
    answer = "<br>".join(lines[dated + 1 :]) + body[answer_start:]
    threads = THREAD_LINK.findall(" ".join([header, *cells[1:]]))
    return Activity(title, product, answer if _plain(answer).strip() else "", time, threads, files[::-1], day=day)
