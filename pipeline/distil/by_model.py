"""Distillation by a language model. What it leaves out or misquotes is filled in by the local engine."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from bundles.tokens import count_tokens
from pipeline.distil import local
from pipeline.distil.model import MAX_ROOMS, Distilled, room_name
from pipeline.distil.reading import Reading, Sentence
from pipeline.llm.call import Call, defused, instructions, mark_for
from pipeline.llm.chunks import Room
from pipeline.llm.client import Client
from pipeline.llm.errors import ModelError
from pipeline.llm.plan import Plan

_SIDE_TOKENS = 600  # sent of a prompt, and of an answer
_TAG_TOKENS = 40
_REPLY_TOKENS = 150  # for one exchange
_MOST_AT_ONCE = 12
_CORE_TOKENS, _DETAIL_TOKENS, _ROOM_CHARS = 40, 20, 30


class _Entry(Struct):
    n: int
    core: str
    detail: str
    rooms: list[str]


class _Entries(Struct):
    exchanges: list[_Entry]


class ModelDistiller:
    """Give it at most `at_once` exchanges, which make one call."""

    def __init__(self, client: Client) -> None:
        self.client = client
        self.left_out = 0
        self._instructions = instructions("distil")
        self._room = Room.within(client.endpoint.window, self._instructions)
        self._side = min(_SIDE_TOKENS, (self._room.chunk - _TAG_TOKENS) // 2)
        fitting = self._room.chunk // (2 * self._side + _TAG_TOKENS)
        self.at_once = max(1, min(_MOST_AT_ONCE, fitting, self._room.reply // _REPLY_TOKENS))

    def plan(self, calls: Iterable[Sequence[Reading]]) -> Plan:
        """Contacts nothing."""
        sizes = [(len(each), count_tokens(self._instructions + self._prompt(each))) for each in calls]
        content = f"{sum(count for count, _ in sizes):,} exchanges, without attachments or the output of tools,"
        endpoint = self.client.endpoint
        return Plan(endpoint.name, endpoint.place, sum(tokens for _, tokens in sizes), len(sizes), content)

    def __call__(self, title: str, readings: Sequence[Reading]) -> list[Distilled]:
        call = Call(self._instructions, self._prompt(readings), _Entries, self._room.reply, len(readings))
        try:
            entries = {entry.n: entry for entry in self.client.ask(call).exchanges if entry.core.strip()}
        except ModelError as error:
            raise self.client.explain(error) from None
        results = local.distil(title, readings)
        for place, reading in enumerate(readings):
            if entry := entries.get(place + 1):
                results[place] = _checked(entry, reading, results[place])
            else:
                self.left_out += 1
        return results

    def _prompt(self, readings: Sequence[Reading]) -> str:
        texts = [
            f"Person: {self._sent(reading.prompt if _was_typed(reading) else [])}\n"
            f"Assistant: {self._sent(reading.answer)}"
            for reading in readings
        ]
        mark = mark_for(*texts)
        return "\n".join(f"<exchange-{mark} n={n}>\n{text}\n</exchange-{mark}>" for n, text in enumerate(texts, 1))

    def _sent(self, sentences: list[Sentence]) -> str:
        return defused(local.clip(" ".join(sentence.text for sentence in sentences), self._side))


def _was_typed(reading: Reading) -> bool:
    return any(turn.role == "user" and turn.content.strip() for turn in reading.turns)


def _checked(entry: _Entry, reading: Reading, extracted: Distilled) -> Distilled:
    detail = local.clip(entry.detail.strip(), _DETAIL_TOKENS)
    is_exact = detail and any(detail in sentence.text for sentence in reading.prompt + reading.answer)
    rooms = [room_name(room)[:_ROOM_CHARS] for room in entry.rooms if room.strip()]
    return Distilled(
        core=local.clip(" ".join(entry.core.split()), _CORE_TOKENS),
        detail=detail if is_exact else extracted.detail,
        rooms=list(dict.fromkeys(rooms))[:MAX_ROOMS] or extracted.rooms,
        files=extracted.files,
    )
