"""Finds a conversation's items by asking a model about it, a chunk at a time."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from bundles.model import Item
from bundles.tokens import count_tokens
from parsers.model import Conversation
from pipeline.draft import Draft
from pipeline.llm.call import Call, instructions, mark_for
from pipeline.llm.chunks import Piece, Room, chunked, outgoing, size
from pipeline.llm.client import Client
from pipeline.llm.endpoint import PROVIDERS
from pipeline.llm.errors import CutOff, ModelError, TooLong
from pipeline.llm.findings import Evidence, Findings
from pipeline.llm.notes import Notes
from pipeline.llm.plan import Plan
from pipeline.summary.request import closing_summary
from pipeline.text.quotes import openings

_SPEAKERS = {"user": "person", "assistant": "assistant", "attachment": "pasted", "tool": "tool"}
_LEAST_CHUNK_TOKENS = 200
_MOST_CUT_OFFS = 2  # in a row; each is paid for
_NOTES_SHARE = 0.05  # of the text read so far, for the estimate only


class Extractor:
    """The `Model` that the pipeline calls. `warn` gets what the person should know about a result."""

    def __init__(self, client: Client, warn: Callable[[str], None]) -> None:
        self.client = client
        self.kept = 0
        self.dropped: Counter[str] = Counter()  # by cause
        self._warn = warn
        self._full_replies = 0
        self._instructions = instructions("extract")
        self._is_local = not PROVIDERS[client.endpoint.provider].hosted

    @property
    def name(self) -> str:
        return self.client.endpoint.name

    def cancel(self) -> None:
        self.client.cancel()

    def plan(self, conversations: Sequence[Conversation], turns: range | None = None) -> Plan:
        """Contacts nothing. All is counted from the calls themselves but the notes, which depend on the replies."""
        room = Room.within(self.client.endpoint.window, self._instructions)
        tokens = calls = 0
        has_tools = False
        for conversation in conversations:
            read, packed = 0, turns or range(len(conversation.turns))
            packed = closing.turns if (closing := closing_summary(conversation, packed)) and closing.turns else packed
            has_tools |= any(turn.role == "tool" for turn in conversation.turns[packed.start : packed.stop])
            for chunk in chunked(outgoing(conversation, packed), room.chunk):
                tokens += self._tokens(self._call(chunk, "", room)) + min(room.notes, int(read * _NOTES_SHARE))
                calls, read = calls + 1, read + size(chunk)
        content = "the conversation" if len(conversations) == 1 else f"{len(conversations)} conversations"
        if has_tools:
            content += ", without the output of tools,"
        return Plan(self.name, self.client.endpoint.place, tokens, calls, content)

    def items(self, draft: Draft) -> list[Item]:
        pieces = outgoing(draft.sendable() if draft.sendable else draft.conversation, draft.turns)
        notes = Notes(Evidence(draft, pieces), draft.lexicon)
        self._full_replies, unreadable_before = 0, self.client.unreadable
        try:
            self._read(pieces, notes)
        except TooLong as error:
            raise self.client.explain(error, "Its window is too small; a server needs 2,048 tokens or more.") from None
        except ModelError as error:
            raise self.client.explain(error) from None
        if unreadable := self.client.unreadable - unreadable_before:
            notes.dropped["not in the form asked for"] += unreadable
            self._warn("Part of a reply was not in the form asked for, so an item may be missing.")
        self.kept += len(notes.items)
        self.dropped += notes.dropped
        if not notes.says_anything:
            # What is left would be the local engine's names and code, under the model's name.
            why = (
                f"all that it reported was dropped ({_causes(notes.dropped)})" if notes.dropped else "it found nothing"
            )
            raise ModelError(f"{self.name} gave no usable item: {why}. Try a stronger model, or the local engine.")
        if self._full_replies:
            self._warn("A reply was full, so some items may be missing. A larger window gives replies more room.")
        if turns := sorted({turn for turn in notes.lost_choices if turn in draft.turns}):
            self._warn(
                f"A reported decision was dropped as unfounded. Check these turns: {', '.join(map(str, turns))}."
            )
        if notes.decisions_overflowed:
            self._warn("The window could not hold every earlier decision, so a late change of mind may be missed.")
        return notes.items

    def summary(self) -> str:
        dropped = f"{self.dropped.total()} dropped" + (f" ({_causes(self.dropped)})" if self.dropped else "")
        calls = f"calls: {self.client.answered} answered, {self.client.from_cache} from the cache"
        return f"{self.name}: items: {self.kept} kept, {dropped}; {calls}."

    def _read(self, pieces: list[Piece], notes: Notes) -> None:
        room = Room.within(self.client.endpoint.window, self._instructions)
        waiting, done, cut_offs = chunked(pieces, room.chunk), 0, 0
        while waiting:
            self.client.progress(f"Asking {self.name}: part {done + 1} of {done + len(waiting)}")
            try:
                unread = self._read_chunk(waiting[0], notes, room)
            except (TooLong, CutOff) as error:
                cut_offs += isinstance(error, CutOff)
                room = self._smaller(room, size(waiting[0]), error)
                if room.chunk < _LEAST_CHUNK_TOKENS or cut_offs > _MOST_CUT_OFFS:
                    raise
                cause = "reply was cut off" if isinstance(error, CutOff) else "part was too long"
                self.client.progress(f"The {cause}; asking for less")
                waiting = chunked(chain.from_iterable(waiting), room.chunk)
            else:
                waiting, done, cut_offs = chunked(unread, room.chunk) + waiting[1:], done + 1, 0

    def _read_chunk(self, chunk: list[Piece], notes: Notes, room: Room) -> list[Piece]:
        """Returns the pieces that the reply had no room for."""
        call = self._call(chunk, notes.shown_with(chunk, room.notes), room)
        findings = self.client.ask(call).items
        picked = []
        if self._is_local and notes.mostly_misquoted(findings):
            # Small models cannot copy exactly, but a local server can hold them to a list of real quotes.
            self.client.progress("Most quotes were wrong; asking again with a choice of real ones")
            quotes = ((piece.turn, openings(piece.text)) for piece in chunk)
            choices: list[dict[str, list[Any]]] = [{"turn": [turn], "quote": found} for turn, found in quotes if found]
            picked = self.client.ask(replace(call, choices=choices)).items
        notes.take(findings)
        notes.take(picked, picked=True)
        findings = picked or findings
        if not self._is_local or len({(finding.turn, finding.quote) for finding in findings}) < call.most_entries:
            return []
        self._full_replies += 1
        reached = max([chunk[0].turn, *(finding.turn for finding in findings if finding.turn <= chunk[-1].turn)])
        return [piece for piece in chunk if piece.turn > reached]

    def _smaller(self, room: Room, sent: int, error: TooLong | CutOff) -> Room:
        if isinstance(error, CutOff):
            if self._is_local and room.findings > 1:
                return replace(room, findings=room.findings // 2)
            return replace(room, chunk=sent * 3 // 5)
        if 0 < error.window < room.window:
            return Room.within(error.window, self._instructions)
        return Room.within(min(room.window * 2 // 3, sent + 2 * room.reply), self._instructions)

    def _tokens(self, call: Call[Findings]) -> int:
        schema = json.dumps(call.schema(bounded=self._is_local), separators=(",", ":"))
        return sum(map(count_tokens, (call.system, call.prompt, schema)))

    def _call(self, chunk: list[Piece], noted: str, room: Room) -> Call[Findings]:
        mark = mark_for(noted, *(piece.text for piece in chunk))
        parts = [f"<notes-{mark}>\n{noted}\n</notes-{mark}>"] if noted else []
        parts += [f"<turn-{mark} n={p.turn} from={_SPEAKERS[p.role]}>\n{p.text}\n</turn-{mark}>" for p in chunk]
        parts.append(instructions("extract-closing").format(mark=mark))
        return Call(self._instructions, "\n".join(parts), Findings, room.reply, room.findings)


def _causes(dropped: Counter[str]) -> str:
    return ", ".join(f"{count} {cause}" for cause, count in dropped.most_common())
