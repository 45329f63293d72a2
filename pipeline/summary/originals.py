"""The real pieces of work behind what a summary retypes or names."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from bundles.model import Item, Passage
from bundles.text import is_named_in, one_line, shortened
from pipeline.draft import Draft
from pipeline.stages.code.versions import linked_works, newest
from pipeline.stages.code.works import Work
from pipeline.summary.lines import Line
from pipeline.text.words import share_within

_LEAST_LINE_CHARS = 8  # a shorter line of code is in too many pieces
_LEAST_QUOTE_CHARS = 12
_LEAST_SENTENCE_CHARS = 25
_LEAST_DRAFT_CHARS = 80
_MOST_COLONS = 5  # in a caption, before its quote
_LEAST_PIECE_CHARS = 60  # of a retyped block, for each piece that it was put together from
_WHOLE_BLOCK = 0.7
_SAME_TERMS = 0.85
_MUCH_OF_TEXT = 0.5
_NAMED_WORK = 0.5
_LEAST_NAMING_TERMS = 3
_COLON = re.compile(r": |：| [–—-] ")
_QUOTED = re.compile(r"`([^`]+)`|[\"“„«「]([^\"“”»」]+)[\"”“»」]")


def pointer(work: Work, name: str = "") -> Item:
    """Tells the code stage that the AI chose this piece."""
    return Item(kind="code", text="", name=name.rstrip(".。"), turns=[work.turn], passages=[work.passage])


class Match(NamedTuple):
    works: list[Work]
    is_held: bool  # they hold nearly all that was retyped


class Originals:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._lexicon = draft.lexicon
        # Of equals the first is taken: what was not replaced, and then the later.
        works = sorted(linked_works(draft), key=lambda work: (bool(work.replaced_by), -work.units[0].number))
        self._turns = {turn.index: squeezed(turn.content) for turn in draft.packed_turns}
        self._whole = " ".join(self._turns.values())
        self._texts = {work: squeezed(work.text) for work in works}

    def of_block(self, code: str) -> Match:
        """A block may be put together from several pieces. Their latest versions count if they hold about as much."""
        lines = {line for line in map(squeezed, code.split("\n")) if len(line) >= _LEAST_LINE_CHARS}
        whole, found = _size(lines), []
        while lines and self._texts:
            held = {work: {line for line in lines if line in text} for work, text in self._texts.items()}
            best = max(held, key=lambda work: _size(held[work]) * (1 if work.is_code else 0.9))
            if _size(held[newest(best)]) >= _WHOLE_BLOCK * _size(held[best]):
                best = newest(best)
            is_much = best.is_code or _size(held[best]) >= _MUCH_OF_TEXT * len(self._texts[best])
            if _size(held[best]) < min(_LEAST_PIECE_CHARS, _WHOLE_BLOCK * whole) or not is_much:
                break
            found.append(best)
            lines -= held[best]
        if found:
            return Match(found, _size(lines) <= (1 - _WHOLE_BLOCK) * whole)
        alike = self._reworded(code)
        return Match([alike], True) if alike else Match([], False)

    def is_exact(self, code: str) -> bool:
        """Whether each of its lines stands somewhere in the conversation."""
        return all(squeezed(line) in self._whole for line in code.split("\n"))

    def of_text(self, lines: Sequence[Line]) -> dict[Line, Work]:
        """The lines that retype much of a drafted text, whatever they look like: a draft has headings of its own."""
        texts = [squeezed(line.text) if line.form != "block" else "" for line in lines]
        copied: dict[Work, set[int]] = defaultdict(set)
        for position, text in enumerate(texts):
            if len(text) >= _LEAST_SENTENCE_CHARS:
                for work, whole in self._texts.items():
                    if text in whole and (work.commissioned or work.is_code):
                        copied[work].add(position)
        found: dict[Line, Work] = {}
        for work in sorted(self._texts, key=lambda work: -_size(texts[position] for position in copied[work])):
            positions = {position for position in copied[work] if lines[position] not in found}
            for position, step in [(position, step) for position in positions for step in (-1, 1)]:
                # A short line belongs to the copy only where it also adjoins in the original.
                while 0 <= position + step < len(texts) and texts[position + step]:
                    if "".join(texts[each] for each in sorted((position, position + step))) not in self._texts[work]:
                        break
                    position += step
                    positions.add(position)
            if positions and _size(texts[position] for position in positions) >= _MUCH_OF_TEXT * len(self._texts[work]):
                found |= dict.fromkeys((lines[position] for position in positions), work)
        return found

    def quoted_in(self, statement: str) -> tuple[Work, str] | None:
        """The piece that holds a line which the statement quotes, and the statement's own words without that line."""
        works = [*self._named(statement), *self._texts]
        whole = squeezed(statement)
        for colon in islice(_COLON.finditer(statement), _MOST_COLONS):  # a rendered copy has lost its backticks
            quote = squeezed(statement[colon.end() :])
            if len(quote) >= _LEAST_QUOTE_CHARS and (holders := [each for each in works if quote in self._texts[each]]):
                return holders[0], statement[: colon.start()]
        quotes = sorted((squeezed(code or words) for code, words in _QUOTED.findall(statement)), key=len, reverse=True)
        for quote in quotes:
            if len(quote) >= _LEAST_QUOTE_CHARS and (holders := [each for each in works if quote in self._texts[each]]):
                return holders[0], statement
        for work in works:
            if any(len(line) >= _LEAST_SENTENCE_CHARS and line in whole for line in map(squeezed, work.lines)):
                return work, statement
        return None

    def message_quoted_in(self, statement: str) -> Item | None:
        """For a draft that is not known as a piece of work: the latest message that holds the quoted line."""
        for colon in islice(_COLON.finditer(statement), _MOST_COLONS):
            quote = squeezed(statement[colon.end() :])
            for turn in reversed(self._turns) if len(quote) >= _LEAST_QUOTE_CHARS and quote in self._whole else ():
                if quote in self._turns[turn]:
                    return self.message(turn, "")
        return None

    def at(self, place: Passage, name: str) -> Item | None:
        """The piece that holds a place, or that the words there introduce. Failing both, the whole message."""
        in_turn = sorted((work for work in self._texts if work.turn == place.turn), key=lambda work: not work.is_code)
        holding = [work for work in in_turn if work.passage.overlaps(place)]
        following = [work for work in in_turn if work.units[0].lead and work.units[0].lead.passage.overlaps(place)]
        found = following or holding or [work for work in in_turn if not work.is_code]
        return pointer(found[0], name) if found else self.message(place.turn, name)

    def message(self, turn: int, name: str) -> Item | None:
        units = [unit for unit in self._draft.units if unit.turn == turn]
        text = self._draft.conversation.turns[turn].content[units[0].start : units[-1].end] if units else ""
        if len(text) < _LEAST_DRAFT_CHARS:
            return None
        return Item(
            kind="code",
            text=text,
            name=name.rstrip(".。") or "text",
            origin=units[0].speaker or "user",
            speaker="" if units[0].speaker == "assistant" else "pasted",
            turns=[turn],
            passages=[Passage(turn, units[0].start, units[-1].end)],
            outline=f"begins {shortened(one_line(text[:200]), 80)}",
            score=0.01,  # chosen, but after the pieces that are known as such
        )

    def named_in(self, statement: str) -> list[Work]:
        """By a file's name, or else by its words."""
        if named := self._named(statement):
            return list({work.name: newest(work) for work in reversed(named)}.values())
        terms = self._lexicon.terms(statement)
        best = max(self._texts, key=lambda work: share_within(terms, work.terms), default=None)
        is_named = (
            best
            and (best.is_code or best.commissioned)
            and len(terms) >= _LEAST_NAMING_TERMS
            and share_within(terms, best.terms) >= _NAMED_WORK
        )
        return [newest(best)] if best and is_named else []

    def _named(self, statement: str) -> list[Work]:
        return [work for work in self._texts if work.name and is_named_in(work.name.rpartition("/")[2], statement)]

    def _reworded(self, code: str) -> Work | None:
        """Laid out anew, so that no line is the same."""
        terms = self._lexicon.terms(code)
        best = max(self._texts, key=lambda work: share_within(terms, work.terms), default=None)
        if not best or share_within(terms, best.terms) < _SAME_TERMS or share_within(best.terms, terms) < _MUCH_OF_TEXT:
            return None
        return newest(best)


def squeezed(text: str) -> str:
    """Its letters and digits, which outlast any change of markup or spacing."""
    return re.sub(r"[\W_]+", "", text).lower()


def _size(texts: Iterable[str]) -> int:
    return sum(map(len, texts))
