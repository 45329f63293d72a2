"""The one redacted view of a conversation. Whatever leaves Toffee is drawn from it, never from the original."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from msgspec.structs import replace

from bundles.redact import HIDDEN, Span, clean_together, original_position
from bundles.secret_values import is_distinctive
from parsers.model import Conversation, Turn

Part = Literal["title", "instructions", "directory", "content", "file", "command"]
_Rewrite = Callable[[str, Part, int | None], str]


@dataclass(frozen=True)
class Corrections:
    """The person's word on single values, which holds wherever they stand in the conversation."""

    restored: frozenset[str] = frozenset()
    hidden: frozenset[str] = frozenset()

    def restoring(self, value: str) -> "Corrections":
        return Corrections(self.restored | {value}, self.hidden - {value})

    def hiding(self, value: str) -> "Corrections":
        return Corrections(self.restored - {value}, self.hidden | {value})

    def without(self, value: str) -> "Corrections":
        return Corrections(self.restored - {value}, self.hidden - {value})

    def __or__(self, later: "Corrections") -> "Corrections":
        """Both sets of corrections. Where they disagree, the value is hidden."""
        hidden = self.hidden | later.hidden
        return Corrections((self.restored | later.restored) - hidden, hidden)


NO_CORRECTIONS = Corrections()


@dataclass(frozen=True)
class Spot:
    """Characters start:end of one redacted text: a mark, or a doubtful value that was left in."""

    kind: str
    part: Part
    turn: int | None  # Turn.index; None for what belongs to the whole conversation
    start: int
    end: int
    value: str = field(repr=False)  # in clear: for the person's eyes in review, and for corrections


@dataclass(frozen=True)
class Redacted:
    conversation: Conversation
    redactions: list[Spot] = field(default_factory=list)
    doubtful: list[Spot] = field(default_factory=list)
    corrections: Corrections = field(default=NO_CORRECTIONS, repr=False)

    def clean(self, text: str) -> str:
        """Redacts a text about the conversation, such as an edit or a model's reply, as the conversation was."""
        known = {spot.value: spot.kind for spot in self.redactions if is_distinctive(spot.value)}
        known |= dict.fromkeys(self.corrections.hidden, HIDDEN)
        return clean_together([text], self.corrections.restored, known)[0].text

    def value_at(self, turn: int, start: int, end: int) -> str:
        """The original words behind characters start:end of a redacted turn, which may take in marks."""
        text = next(each.content for each in self.conversation.turns if each.index == turn)
        spots = [spot for spot in self.redactions if spot.turn == turn and spot.part == "content"]
        for spot in reversed(spots):
            text = text[: spot.start] + spot.value + text[spot.end :]
        marks = [Span(spot.start, spot.end, spot.kind, spot.value) for spot in spots]
        return text[original_position(start, marks) : original_position(end, marks, is_end=True)]


def redacted(conversation: Conversation, corrections: Corrections = NO_CORRECTIONS) -> Redacted:
    """Reads the whole conversation at once, so a secret that is named in one turn goes from all the others."""
    cleaned = iter(
        clean_together(texts_of(conversation), corrections.restored, dict.fromkeys(corrections.hidden, HIDDEN))
    )
    redactions: list[Spot] = []
    doubtful: list[Spot] = []

    def take(_: str, part: Part, turn: int | None) -> str:
        clean = next(cleaned)
        for spots, spans in ((redactions, clean.secrets), (doubtful, clean.doubtful)):
            for span in spans:
                spots.append(Spot(span.kind, part, turn, span.start, span.end, span.value))
        return clean.text

    return Redacted(_rewritten(conversation, take), redactions, doubtful, corrections)


def texts_of(conversation: Conversation) -> list[str]:
    """Every text of the conversation that may hold a secret."""
    texts: list[str] = []

    def collect(text: str, _part: Part, _turn: int | None) -> str:
        texts.append(text)
        return text

    _rewritten(conversation, collect)
    return texts


def _rewritten(conversation: Conversation, rewrite: _Rewrite) -> Conversation:
    return replace(
        conversation,
        title=rewrite(conversation.title, "title", None),
        instructions=[rewrite(text, "instructions", None) for text in conversation.instructions],
        directory=rewrite(conversation.directory, "directory", None),
        missing=[rewrite(phrase, "file", None) for phrase in conversation.missing],
        turns=[_rewritten_turn(turn, rewrite) for turn in conversation.turns],
    )


def _rewritten_turn(turn: Turn, rewrite: _Rewrite) -> Turn:
    tool = turn.tool and replace(
        turn.tool,
        command=rewrite(turn.tool.command, "command", turn.index),
        changed=[rewrite(name, "file", turn.index) for name in turn.tool.changed],
    )
    files = [rewrite(name, "file", turn.index) for name in turn.files]
    return replace(turn, content=rewrite(turn.content, "content", turn.index), files=files, tool=tool)
