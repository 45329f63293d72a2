"""What is sent of a conversation, and how it is cut to fit a model's window."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from bundles.redact import redact_together
from bundles.tokens import count_tokens
from parsers.model import Conversation, Turn
from pipeline.llm.call import defused
from pipeline.summary.support import is_persons

_TAG_TOKENS = 26
_MOST_REPLY_TOKENS = 16_000
_MOST_CHUNK_TOKENS = 24_000  # beyond this, models overlook things and replies outgrow their limit
_MOST_NOTE_TOKENS = 12_000
_TOKENS_PER_FINDING = 160
USABLE_SHARE = 0.75  # other vocabularies need more tokens than ours for the same text


@dataclass(frozen=True)
class Piece:
    """A turn, or a part of a long one."""

    turn: int
    role: str
    text: str
    tokens: int


@dataclass(frozen=True)
class Room:
    """How a window is shared out, in tokens, and how many findings a local server lets one reply hold."""

    window: int
    reply: int
    notes: int
    chunk: int
    findings: int

    @classmethod
    def within(cls, window: int, instructions: str) -> "Room":
        reply = min(window // 4, _MOST_REPLY_TOKENS)
        free = int((window - reply) * USABLE_SHARE) - count_tokens(instructions)
        notes = min(free // 4, _MOST_NOTE_TOKENS)
        return cls(window, reply, notes, min(free - notes, _MOST_CHUNK_TOKENS), reply // _TOKENS_PER_FINDING)


def outgoing(conversation: Conversation, turns: range) -> list[Piece]:
    """Always redacted, whatever the bundle will hold."""
    sent = [turn for turn in conversation.turns if turn.index in turns]
    # What is not sent can still show that a bare word in what is sent is a password.
    rest = [conversation.title, *conversation.instructions]
    for turn in conversation.turns:
        rest += [turn.content, *turn.files, turn.tool.command if turn.tool else ""]
    texts = list(dict.fromkeys([*map(_text_of, sent), *rest]))
    clean = dict(zip(texts, redact_together(texts)[0], strict=True))
    return [
        _piece(turn.index, "user" if is_persons(turn) else turn.role, defused(text))
        for turn in sent
        if (text := clean[_text_of(turn)]).strip()
    ]


def chunked(pieces: Iterable[Piece], room: int) -> list[list[Piece]]:
    """Every character goes into exactly one chunk, in order."""
    chunks: list[list[Piece]] = []
    used = 0
    for piece in (part for whole in pieces for part in _split(whole, room // 2)):
        if not chunks or used + piece.tokens > room:
            # "The second one" means nothing without the answer before it.
            answers = chunks and len(chunks[-1]) > 1 and piece.role == "user" and chunks[-1][-1].role == "assistant"
            chunks.append([chunks[-1].pop()] if answers else [])
            used = size(chunks[-1])
        chunks[-1].append(piece)
        used += piece.tokens
    return chunks


def size(pieces: Iterable[Piece]) -> int:
    return sum(piece.tokens for piece in pieces)


def _text_of(turn: Turn) -> str:
    """Of an agent's tool call, what it did and not its output, which is most of a log and little of its meaning."""
    if turn.role != "tool" or is_persons(turn):
        return turn.content
    if turn.tool is None:
        return ""
    outcome = "(failed)" if turn.tool.ok is False else ""
    return " ".join(filter(None, [turn.tool.name, turn.tool.command, *turn.tool.changed, outcome]))


def _piece(turn: int, role: str, text: str) -> Piece:
    return Piece(turn, role, text, count_tokens(text) + _TAG_TOKENS)


def _split(piece: Piece, limit: int) -> Iterator[Piece]:
    if piece.tokens <= limit or len(piece.text) < 2:
        yield piece
        return
    text, middle = piece.text, len(piece.text) // 2
    breaks = (text.find(mark, middle, middle + middle // 2) for mark in ("\n\n", "\n", ". ", "。", " "))
    cut = next((position + 1 for position in breaks if position >= 0), middle)
    for half in (text[:cut], text[cut:]):
        yield from _split(replace(piece, text=half, tokens=count_tokens(half) + _TAG_TOKENS), limit)
