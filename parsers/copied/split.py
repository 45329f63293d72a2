"""A copied page cut into messages by guesswork, in a form that the person can correct."""

from typing import Literal, NamedTuple, Self

from msgspec import Struct
from msgspec.structs import replace

from parsers.copied.messages import conversation_of
from parsers.errors import ParseError
from parsers.model import Conversation
from parsers.origin import Origin
from parsers.turns import finish

Side = Literal["user", "assistant"]


class Message(NamedTuple):
    speaker: Side
    start: int  # its first line
    end: int  # the line after its last
    text: str


class Split(Struct, frozen=True):
    """Every line of the page, which of them are kept, and where each message starts.

    Each operation returns a new split, so undoing is keeping the old one. One that cannot apply changes nothing.
    """

    lines: tuple[str, ...]
    starts: tuple[tuple[int, Side], ...]  # in order; lines above the first belong to it
    top: int  # the first line that is kept
    bottom: int  # the line after the last that is kept

    @classmethod
    def of(cls, above: str, messages: list[tuple[Side, str]], below: str) -> Self:
        """From the messages, and the edges that were left out."""
        lines = _lines(above)
        top, starts = len(lines), []
        for speaker, text in messages:
            if text.strip():
                starts.append((len(lines), speaker))
                lines += _lines(text)
        return cls((*lines, *_lines(below)), tuple(starts) or ((top, "user"),), top, len(lines))

    @property
    def messages(self) -> list[Message]:
        """The kept messages. Together they cover the lines from `top` to `bottom`."""
        bounds = [0, *(line for line, _ in self.starts[1:]), len(self.lines)]
        spans = (
            (speaker, max(start, self.top), min(end, self.bottom))
            for (_, speaker), start, end in zip(self.starts, bounds, bounds[1:], strict=False)
        )
        return [Message(who, start, end, "\n".join(self.lines[start:end])) for who, start, end in spans if start < end]

    def trim_top(self, line: int) -> Self:
        """Makes `line` the first that is kept. A line above the present top brings those between back."""
        return replace(self, top=line) if 0 <= line < self.bottom else self

    def trim_bottom(self, line: int) -> Self:
        """Makes `line` the last that is kept. A line below the present bottom brings those between back."""
        return replace(self, bottom=line + 1) if self.top <= line < len(self.lines) else self

    def restore_top(self) -> Self:
        return self.trim_top(0)

    def restore_bottom(self) -> Self:
        return self.trim_bottom(len(self.lines) - 1)

    def flip(self, line: int) -> Self:
        """Gives the message that holds `line` to the other speaker."""
        if not self.top <= line < self.bottom:
            return self
        at = self._holder(line)
        start, speaker = self.starts[at]
        return replace(self, starts=(*self.starts[:at], (start, _other(speaker)), *self.starts[at + 1 :]))

    def split(self, line: int) -> Self:
        """Starts a new message at `line`, by the other speaker."""
        at = self._holder(line)
        start, speaker = self.starts[at]
        if not self.top < line < self.bottom or (at and line == start):
            return self
        halves = (start if at else 0, speaker), (line, _other(speaker))
        return replace(self, starts=(*self.starts[:at], *halves, *self.starts[at + 1 :]))

    def join(self, line: int) -> Self:
        """Makes the message that holds `line` part of the one above it."""
        at = self._holder(line)
        if not at or line >= self.bottom or self.starts[at][0] <= self.top:
            return self
        return replace(self, starts=self.starts[:at] + self.starts[at + 1 :])

    def conversation(self) -> Conversation:
        """Raises ParseError if no message is the person's."""
        conversation = conversation_of((message.speaker, message.text) for message in self.messages)
        if not finish(conversation, Origin()):
            raise ParseError("No message is yours. Give at least one to yourself.")
        return conversation

    def _holder(self, line: int) -> int:
        return max((at for at, (start, _) in enumerate(self.starts) if start <= line), default=0)


def _lines(text: str) -> list[str]:
    return text.strip("\n").rstrip().split("\n") if text.strip() else []


def _other(speaker: Side) -> Side:
    return "assistant" if speaker == "user" else "user"
