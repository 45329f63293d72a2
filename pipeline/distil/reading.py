"""An exchange as sentences and keywords, with long turns cut to their two ends. Give it redacted turns."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from parsers.fences import code_blocks
from parsers.model import Turn
from pipeline.distil.keywords import keywords
from pipeline.stages.parse.sentences import sentence_spans

_HEAD_CHARS, _TAIL_CHARS = 3000, 1000
_LINE = re.compile(r"\S[^\n]*")
_LIST_MARK = re.compile(r"(?:[-*+>•]|#{1,6}|\d{1,2}[.)]) +")


@dataclass(slots=True)
class Sentence:
    text: str  # exactly as written
    words: list[str]
    is_code: bool


@dataclass
class Reading:
    turns: Sequence[Turn]
    prompt: list[Sentence]
    answer: list[Sentence]

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(word for each in self.prompt + self.answer if not each.is_code for word in each.words)


def read_exchange(turns: Sequence[Turn]) -> Reading:
    def said_by(role: str) -> list[Sentence]:
        return list(_sentences(ends_of("\n\n".join(turn.content for turn in turns if turn.role == role))))

    return Reading(turns, said_by("user") or said_by("attachment"), said_by("assistant"))


def ends_of(text: str) -> str:
    """The opening and the close of a long text."""
    if len(text) <= _HEAD_CHARS + _TAIL_CHARS:
        return text
    tail = text[-_TAIL_CHARS:]
    return f"{text[:_HEAD_CHARS]}\n{tail.partition(chr(10))[2] or tail}"


def _sentences(text: str) -> Iterator[Sentence]:
    blocks = code_blocks(text)
    for line in _LINE.finditer(text):
        if line[0].startswith(("```", "~~~")):
            continue
        is_code = any(block.start <= line.start() < block.end for block in blocks)
        mark = _LIST_MARK.match(text, line.start())
        spans = [line.span()] if is_code else sentence_spans(text, mark.end() if mark else line.start(), line.end())
        for start, end in spans:
            sentence = text[start:end].strip()
            yield Sentence(sentence, keywords(sentence), is_code)
