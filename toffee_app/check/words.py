"""Whether a bundle's quotes, names and numbers stand in its conversation."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from bundles.model import Item
from bundles.text import CONTROL, one_line
from bundles.wording import SEE_WORK
from parsers.model import Turn
from pipeline.stages.parse.sentences import plain
from pipeline.stages.parse.stage import SPEAKERS
from pipeline.text.cues import lexicon_for
from pipeline.text.known import Known
from pipeline.text.words import UNSPACED
from toffee_app.check.sources import Chat

_WORD = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")
_GAP = re.compile(r"\w*(?:\[REDACTED:[\w-]+\]|\[removed\])\w*|…", re.ASCII)
# What any release has put between the quotes of one statement.
_SEAM = re.compile(r"\b(?:TRIED|RESULT):(?: failed$)?|\bI said:|^Yes to |[→;，]|, ")
_IDENTIFIER = re.compile(r"\w[\w.]{2,}\w", re.ASCII)


class Wording:
    """The words of some texts, in order, whatever their case, markup and punctuation."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._line = "\n".join(map(_in_a_line, texts))

    def holds(self, quote: str) -> bool:
        return (words := _in_a_line(quote)).isspace() or words in self._line


class SourceWords:
    """Reads the conversation with its secrets, since what counts as one may have changed. It gives none out."""

    def __init__(self, chat: Chat, items: Sequence[Item]) -> None:
        self._chat = chat
        self._stated = [item.text for item in items if item.origin == "model"]
        self._by_turn: dict[int, Wording] = {}

    def lacking(self, item: Item) -> list[str]:
        """The parts of a quote that the conversation lacks or, of an AI's statement, the names and numbers."""
        fields = [item.text, item.reason, *item.rejected]
        if item.origin == "model":
            claims = (text.replace(SEE_WORK, "…") for text in fields)
            return list(
                dict.fromkeys(word for text in claims for word in self._known.lacking(text, item.kind == "code"))
            )
        if item.origin == "tool" and not item.excerpt and item.kind not in ("entity", "code"):
            # Toffee words what an agent's calls did, so only the paths, identifiers and long numbers are quotes.
            names = _IDENTIFIER.findall(_GAP.sub(" ", item.text))
            return [name for name in names if not name.isalpha() and name.lower() not in self._lower]
        if item.kind == "entity":
            parts = _GAP.split(item.text)
            return [part for part in parts if part.lower() not in self._lower and not self._everything.holds(part)]
        # In code, signs count too. Its lines may come from several turns, as changes are applied.
        if item.kind == "code" or (item.place and item.place.block is not None):
            lines = (one_line(part) for line in item.text.split("\n") for part in _GAP.split(CONTROL.sub("", line)))
            return [line for line in lines if line not in self._lines and line not in self._exact]
        places = self._places(item)
        parts = [part for text in fields for part in _GAP.split(text)]
        if not item.excerpt:
            parts = [clause for part in parts for clause in _SEAM.split(part)]
        if not self._chat.source.turns:
            # The first release rearranged what it quoted, such as a table's cells, so only each word must be there.
            parts = [word for part in parts for word in _WORD.findall(part) if self._chat.draft.lexicon.terms(word)]
        return [one_line(part) for part in parts if not any(place.holds(part) for place in places)]

    def _places(self, item: Item) -> list[Wording]:
        if not (self._chat.is_as_packed and item.turns):
            return [self._everything]
        turns = [self._chat.original.turns[turn] for turn in item.turns if turn in self._chat.turns]
        if item.excerpt and item.origin != "carried":
            turns = [turn for turn in turns if (SPEAKERS[turn.role] == "assistant") == (item.speaker == "assistant")]
        for turn in turns:
            if turn.index not in self._by_turn:
                self._by_turn[turn.index] = _with_and_without_markup(_texts(turn))
        return [self._by_turn[turn.index] for turn in turns]

    @cached_property
    def _all_texts(self) -> list[str]:
        whole = self._chat.original
        return [whole.title, *whole.instructions, *(text for turn in whole.turns for text in _texts(turn))]

    @cached_property
    def _everything(self) -> Wording:
        return _with_and_without_markup(self._all_texts)

    @cached_property
    def _lines(self) -> set[str]:
        return {one_line(CONTROL.sub("", line)) for text in self._all_texts for line in text.split("\n")}

    @cached_property
    def _exact(self) -> str:
        return "\n".join(self._lines)

    @cached_property
    def _lower(self) -> str:
        return self._exact.lower()

    @cached_property
    def _known(self) -> Known:
        return Known(self._chat.original, lexicon_for(["\n".join(self._stated)]))


def _with_and_without_markup(texts: Sequence[str]) -> Wording:
    return Wording({*texts, *("\n".join(map(plain, text.split("\n"))) for text in texts)})


def _in_a_line(text: str) -> str:
    return f" {' '.join(_WORD.findall(text.casefold()))} "


def _texts(turn: Turn) -> list[str]:
    return [turn.content, *turn.files, *([turn.tool.name, turn.tool.command, *turn.tool.changed] if turn.tool else [])]
