"""A pasted summary as the engine of stages 3 to 5."""

import io
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import IO

from bundles.document import OPENING
from bundles.model import Item
from bundles.readback import find_bundles
from bundles.wording import SEE_WORK
from parsers.text import whole_plain
from pipeline.draft import Draft
from pipeline.errors import PipelineError
from pipeline.stages.code.works import Work
from pipeline.summary.checker import Checker
from pipeline.summary.lines import Line, lines_of
from pipeline.summary.markup import without_markup
from pipeline.summary.originals import Match, Originals, pointer
from pipeline.summary.request import without_request
from pipeline.summary.statements import Statement, statements
from pipeline.text.cues import lexicon_for

MAX_CHARS = 200_000
MAX_BYTES = 4 * MAX_CHARS
RETYPED = "retyped, and not all found in the chat"
CHANGED = "The summary retyped it with changes, which were left out."
_TOO_LONG = f"The summary has over {MAX_CHARS:,} characters. Is it the conversation itself?"
_INLINE_LINES = 3
_INLINE_CHARS = 300
_EXTRACT_RATIO = 8
_NAME_CHARS = 160


class Summary:
    name = "summary"

    def __init__(self, text: str) -> None:
        if len(text) > MAX_CHARS:
            raise PipelineError(_TOO_LONG)
        text = whole_plain(io.StringIO(text, newline=None))
        if not text.strip():
            raise PipelineError("The summary is empty.")
        self.text = without_request(text)
        if not self.text.strip():
            raise PipelineError("That is the request, not its answer. Paste it into the old chat, and copy the reply.")
        if any(not text[: pasted.start].strip() for pasted in find_bundles(text)) or re.match(OPENING, text):
            raise PipelineError("That is a hand-off, not a summary. Copy the old chat's reply to the request.")

    @classmethod
    def read(cls, stream: IO[bytes]) -> "Summary":
        data = stream.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise PipelineError(_TOO_LONG)
        try:
            return cls(data.decode(json.detect_encoding(data)))
        except UnicodeError:
            raise PipelineError("The summary is not readable text. Save it again as UTF-8.") from None

    def items(self, draft: Draft) -> list[Item]:
        found = list(_Reading(draft, self._markdown(draft)).items())
        for order, item in enumerate(found, 1):
            item.source, item.order = draft.source.id, order * (item.kind != "code")
        return found

    def work_captions(self, draft: Draft) -> list[str]:
        """What it says under "Latest work". That is listed among the facts, and means nothing without the work."""
        return [each.text for each in statements(lines_of(self._markdown(draft))) if each.kind == "code"]

    def _markdown(self, draft: Draft) -> str:
        text = draft.view.clean(self.text)  # first, since a JSON key may name a secret
        markdown = without_markup(text)
        return text if markdown == text else draft.view.clean(markdown)  # an escape such as &amp; may have hidden one


class _Reading:
    def __init__(self, draft: Draft, summary: str) -> None:
        self._checker = Checker(draft, lexicon_for(summary.split("\n")))
        self._originals = Originals(draft)
        self._copies: dict[Line, Match] = {}
        self._captioned_works: set[Work] = set()
        self._lines = list(self._with_copies_as_blocks(lines_of(summary)))

    def items(self) -> Iterator[Item]:
        waiting = statements(self._lines)[::-1]
        while waiting:
            statement = waiting.pop()
            if line := _block_of(statement):
                yield from self._block(statement, line, None)
            elif waiting and (line := _block_of(waiting[-1])) and _introduces(statement, waiting[-1]):
                yield from self._block(waiting.pop(), line, statement)
            else:
                yield from self._said(statement)

    def _with_copies_as_blocks(self, lines: list[Line]) -> Iterator[Line]:
        copied = self._originals.of_text(lines)
        for work, group in groupby(lines, copied.get):
            if work:
                block = Line("block", ["\n".join(line.text for line in group)])
                self._copies[block] = Match([work], True)
                yield block
            else:
                yield from group

    def _said(self, statement: Statement) -> Iterator[Item]:
        if statement.kind != "code":
            yield self._checker.item(statement)
        elif quoted := self._originals.quoted_in(statement.text):
            yield from self._captioned(quoted[0], replace(statement, text=quoted[1]))
        elif message := self._originals.message_quoted_in(statement.text):
            yield from (message, self._about([], statement))
        else:
            works = self._originals.named_in(statement.text)
            yield from map(pointer, works)
            yield self._about(works, statement)

    def _captioned(self, work: Work, caption: Statement) -> Iterator[Item]:
        """The summary's words name a piece that has no name, and are a note on one that has."""
        remark = self._about([work], caption)
        is_nameless = not (work.name or work.replaced_by or work in self._captioned_works)
        self._captioned_works.add(work)
        if is_nameless and len(caption.text) <= _NAME_CHARS and not (remark.unsupported or caption.topic):
            yield pointer(work, caption.text)
            return
        yield pointer(work)
        if caption.text.strip("` ") != work.name:
            remark.text += f" {SEE_WORK}"
            yield remark

    def _block(self, block: Statement, line: Line, lead: Statement | None) -> Iterator[Item]:
        """A line or two join the sentence that leads into them. More give way to the real work, where there is one."""
        rows = [row.strip() for row in block.text.split("\n") if row.strip()]
        works, is_held = self._copies.get(line) or self._originals.of_block(block.text)
        if len(rows) <= _INLINE_LINES and len(block.text) <= _INLINE_CHARS and line not in self._copies:
            yield from map(pointer, works if block.kind == "code" else [])
            quoted = [f"`{row}`" if line.fenced else row for row in rows]
            yield self._about([], replace(lead or block, text=" ".join([lead.text, *quoted] if lead else quoted)))
            return
        yield from map(pointer, works)
        lacking = self._checker.known.lacking(block.text, only_marked=True)
        if lead or block.topic or (is_held and lacking):
            remark = self._about(works, lead or Statement("fact", "", block.topic))
            remark.text = f"{remark.text} {SEE_WORK}".strip()
            if is_held and lacking:
                remark.text += f" {CHANGED}"
                remark.unsupported = list(dict.fromkeys([*remark.unsupported, *lacking]))
            yield remark
        # A few lines of a long piece are kept too, since the piece may not fit.
        is_exact = self._originals.is_exact(block.text)
        if not is_held or (is_exact and sum(len(work.text) for work in works) > _EXTRACT_RATIO * len(block.text)):
            yield Item(
                kind="code",
                text=block.text,
                language=line.language,
                turns=sorted({work.turn for work in works}),
                origin="model",
                name="from the summary",
                note="" if is_exact else RETYPED,
                unsupported=lacking,
            )

    def _about(self, works: list[Work], statement: Statement) -> Item:
        item = self._checker.item(replace(statement, kind="fact") if statement.kind == "code" else statement)
        if works:
            item.turns, item.passages = sorted({work.turn for work in works}), [work.units[0].passage for work in works]
        return item


def _block_of(statement: Statement) -> Line | None:
    return statement.line if statement.line and statement.line.form == "block" else None


def _introduces(statement: Statement, block: Statement) -> bool:
    """It ends in a colon, or is a label such as a file's name."""
    is_same_section = (statement.kind, statement.topic) == (block.kind, block.topic)
    return is_same_section and not statement.text.endswith((".", "。", "!", "?"))
