"""Tell the person's own words from what they pasted: documents, terminal output, and earlier answers."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from pipeline.draft import Unit

_LONG_PROMPT_CHARS = 2000
_DOCUMENT_PARAGRAPH_CHARS = 240
_ECHO_CHARS = 30
_LABEL_WORDS = 2
_MARKER_WORDS = 5
_MACHINE_SHARE = 0.12  # of a line's characters that are digits or symbols
_PERSONAL = {"first_person", "choose", "want", "goal", "lasting", "pleasantry"}
_DIRECTIVE = {"order", "produce", "ask", "standing", "refuse", "imperative", "failure"}
_MACHINE_MARK = re.compile(r"[\d'\"`()\[\]{}<>=$@|]")
_OTHER_SCRIPT = re.compile("[\u0400-\u1dff\u3040-\ud7af]{6}")
_MAIL_HEADER = re.compile(r"(?:From|To|Cc|Subject|Date|Sent): ")
_FILE_NAME = re.compile(r"[\w() -]{1,80}\.[a-z]{2,5}")
_PAGE_MARK = re.compile(r"[\w()-]{1,80}\.[a-z]{2,5}|\d/\d")


def mark_pasted(units: list[Unit], answered: set[str]) -> None:
    """`units` are one prompt; `answered` holds the sentences of earlier answers."""
    paragraphs = [list(group) for _, group in groupby(units, lambda unit: unit.paragraph)]
    _mark_uploads(paragraphs)
    own = {unit for paragraph in _own_paragraphs(paragraphs) for unit in paragraph}
    handed_over = _hand_over(units)
    # Someone who writes in Chinese does not go on in whole English sentences.
    other_script = any(_OTHER_SCRIPT.search(unit.text) for unit in own)
    for unit in units:
        is_foreign = other_script and unit.text.isascii() and len(unit.words) > _MARKER_WORDS
        is_echo = len(unit.text) > _ECHO_CHARS and unit.text in answered and len(units) > 1
        asks_for_reply = unit is units[-1] and "produce" in unit.cues and len(paragraphs[-1]) == 1
        if unit not in own or is_foreign or (unit.start > handed_over and not asks_for_reply) or is_echo:
            unit.speaker = "pasted"


def _own_paragraphs(paragraphs: list[list[Unit]]) -> Iterator[list[Unit]]:
    is_long = sum(len(unit.text) for units in paragraphs for unit in units if unit.is_prose) > _LONG_PROMPT_CHARS
    last_block = max((at for at, units in enumerate(paragraphs) if not units[0].is_prose), default=-1)
    own: set[int] = set()
    in_output = False
    for position, paragraph in enumerate(paragraphs):
        first, is_last = paragraph[0], position == len(paragraphs) - 1
        if not first.is_prose:
            in_output = not (first.block and first.block.fenced)
            continue
        cues = frozenset().union(*(unit.cues for unit in paragraph))
        asks = any(unit.text.endswith(("?", "？")) for unit in paragraph)
        personal, directs = asks or bool(cues & _PERSONAL), bool(first.cues & _DIRECTIVE)
        size = sum(len(unit.text) for unit in paragraph)
        if first.quoted or "narration" in cues or _is_furniture(paragraphs, position):
            continue
        if in_output:
            # Unfenced output has no end mark: it runs until the person is heard again. Tools say "you", seldom "I".
            is_heard = asks or (personal and ("addressed" not in cues or is_last))
            is_own = is_heard or (_reads_as_speech(first) and (is_last or (directs and position > last_block)))
            in_output = not is_own
        elif first.form == "item" and first.lead and first.lead.paragraph in own:
            is_own = True
        elif is_long:
            is_own = personal or directs or ((is_last or not position) and size < _DOCUMENT_PARAGRAPH_CHARS)
        else:
            is_neutral = not (personal or cues & _DIRECTIVE or "stance" in cues) and first.text.isascii()
            is_own = not (own and size > _DOCUMENT_PARAGRAPH_CHARS and is_neutral)
        if is_own:
            own.add(first.paragraph)
            yield paragraph


def _reads_as_speech(unit: Unit) -> bool:
    has_words = len(unit.words) > 2 or not unit.text.isascii()
    return (
        has_words and unit.text[0].isalpha() and len(_MACHINE_MARK.findall(unit.text)) < len(unit.text) * _MACHINE_SHARE
    )


def _is_furniture(paragraphs: list[list[Unit]], position: int) -> bool:
    """A comment in unfenced code, or what a copied page shows around a prompt: an upload and its type, or "2/2"."""
    unit, around = paragraphs[position][0], [units[0] for units in paragraphs[max(0, position - 1) : position + 2]]
    if unit.form == "heading":
        return unit.depth == 1 and any(
            other.form == "code" and other.block and not other.block.fenced for other in around
        )
    is_mark = len(paragraphs) > 1 and len(paragraphs[position]) == 1 and _PAGE_MARK.fullmatch(unit.text)
    return bool(is_mark) or unit.upload or (around[0].upload and _is_file_type(unit))


def _mark_uploads(paragraphs: list[list[Unit]]) -> None:
    for (first, *rest), following in pairwise(paragraphs):
        is_name = not rest and first.form == "sentence" and _FILE_NAME.fullmatch(first.text)
        first.upload = bool(is_name) and len(following) == 1 and _is_file_type(following[0])


def _is_file_type(unit: Unit) -> bool:
    return unit.form == "sentence" and len(unit.words) <= _LABEL_WORDS and unit.text[0].isupper() and not unit.cues


def _hand_over(units: list[Unit]) -> float:
    """Where the word passes to someone else, as after "Review this feedback:"; infinity if nowhere."""
    for unit in units[:3]:
        if "presents" in unit.cues and (":" in unit.text or "：" in unit.text):
            closing = units[-1]
            if closing.paragraph == unit.paragraph or not closing.cues & _PERSONAL:
                return unit.start
    # "Thought for 12 seconds" opens an assistant's reasoning, which some exporters leave in the person's turn.
    markers = (unit.start for unit in units if "narration" in unit.cues and len(unit.words) <= _MARKER_WORDS)
    headers = (
        one.start - 1
        for one, other in pairwise(units)
        if _MAIL_HEADER.match(one.text) and _MAIL_HEADER.match(other.text)
    )
    return min(next(markers, float("inf")), next(headers, float("inf")))
