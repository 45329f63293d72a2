"""A pasted summary as the engine of stages 3 to 5."""

import json
import re
from collections.abc import Iterator
from typing import IO

from bundles.model import Item, Kind
from bundles.wording import TITLE
from pipeline.draft import Draft
from pipeline.errors import PipelineError
from pipeline.stages.code.versions import linked_works, newest
from pipeline.stages.code.works import Work, code_lines
from pipeline.summary.request import is_request
from pipeline.summary.statements import Statement, statements
from pipeline.summary.support import Support
from pipeline.text.cues import lexicon_for
from pipeline.text.known import Known
from pipeline.text.words import share_within

MAX_CHARS = 200_000
MAX_BYTES = 4 * MAX_CHARS
_TOO_LONG = f"The summary has over {MAX_CHARS:,} characters. Is it the conversation itself?"
NOT_IN_CHAT = "retyped, and not found in the chat"
_GROUNDS = re.compile(r"[\s,;.(–—-]*\b(REJECTED|REASON) ?[:：] ?")
_SAME_WORK = 0.6
_NAMED_WORK = 0.5
_LEAST_NAMING_TERMS = 3


class Summary:
    name = "summary"

    def __init__(self, text: str) -> None:
        self.text = text.replace("\r\n", "\n").removeprefix("\ufeff")
        if not text.strip():
            raise PipelineError("The summary is empty.")
        if len(text) > MAX_CHARS:
            raise PipelineError(_TOO_LONG)
        if is_request(text):
            raise PipelineError("That is the request, not its answer. Paste it into the old chat, and copy the reply.")
        if text.lstrip("# \n").startswith(f"{TITLE}: ") and "Excerpts from " in text:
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
        text = draft.view.clean(self.text)
        known, support = Known(draft.conversation, lexicon_for([text])), Support(draft)
        found = []
        for order, statement in enumerate(statements(text, lexicon_for([text])), 1):
            for item in self._read(draft, statement, known, support):
                item.source, item.origin, item.order, item.topic = draft.source.id, "model", order, statement.topic
                found.append(item)
        return found

    def _read(self, draft: Draft, statement: Statement, known: Known, support: Support) -> Iterator[Item]:
        if statement.retyped and (work := _original(draft, statement)):
            yield _pointer(work)
            return
        if statement.language is not None:
            is_real = known.has_lines(statement.text)
            yield Item(
                kind="code",
                text=statement.text,
                language=statement.language,
                name="from the summary",
                note="" if is_real else NOT_IN_CHAT,
                unsupported=known.lacking(statement.text, only_marked=True),
            )
            return
        kind: Kind = statement.kind
        if kind == "code":
            yield from map(_pointer, _named_works(draft, statement.text))
            kind = "fact"
        units = support.of(statement.text)
        item = Item(kind=kind, text=statement.text, unsupported=known.lacking(statement.text))
        item.turns, item.passages = sorted({unit.turn for unit in units}), [unit.passage for unit in units]
        if kind == "decision":
            item.text, *grounds = _GROUNDS.split(statement.text.removeprefix("DECIDED: "))
            given = {name: words.rstrip(".;。 ") for name, words in zip(grounds[::2], grounds[1::2], strict=True)}
            item.rejected, item.reason = list(filter(None, [given.get("REJECTED")])), given.get("REASON", "")
            item.text = item.text or statement.text
        yield item


def _pointer(work: Work) -> Item:
    return Item(kind="code", text="", turns=[work.turn], passages=[work.passage])


def _original(draft: Draft, statement: Statement) -> Work | None:
    """The piece of work that was retyped, in whole or in part. Of equals, the later."""
    lines, terms = code_lines(statement.text), draft.lexicon.terms(statement.text)

    def match(work: Work) -> float:
        if work.is_code:
            return max(share_within(lines, work.lines), share_within(terms, work.terms) - 0.25)
        # A short quotation is in every long answer's words, so it must also be much of that answer.
        return min(share_within(terms, work.terms) - 0.2, 2 * share_within(work.terms, terms))

    best = max(reversed(linked_works(draft)), key=match, default=None)
    return best if best and match(best) >= _SAME_WORK else None


def _named_works(draft: Draft, line: str) -> list[Work]:
    latest = [work for work in linked_works(draft) if newest(work) is work]
    if named := [work for work in latest if work.name and work.name.rpartition("/")[2] in line]:
        return list({work.name: work for work in named}.values())
    terms = draft.lexicon.terms(line)
    best = max(reversed(latest), key=lambda work: share_within(terms, work.terms), default=None)
    return (
        [best] if best and len(terms) >= _LEAST_NAMING_TERMS and share_within(terms, best.terms) >= _NAMED_WORK else []
    )
