"""The request to paste into the old chat, and finding its answer at the end of that chat."""

from importlib.resources import files
from typing import NamedTuple

from parsers.model import Conversation
from pipeline.text.cues import lexicon_for
from pipeline.text.words import words_of

# People's chats hold the request as it was when they pasted it, so these words stay in it.
_SIGNATURE = "write a toffee summary of this whole conversation"
_READ_CHARS = 600
_GO_ON_WORDS = 4


class Closing(NamedTuple):
    turns: range  # those before the request
    text: str  # empty if it was not answered


def request() -> str:
    return (files("toffee_assets") / "prompts" / "ask.txt").read_text(encoding="utf-8").strip()


def is_request(text: str) -> bool:
    return _SIGNATURE in " ".join(words_of(text[:_READ_CHARS]))


def closing_summary(conversation: Conversation, turns: range) -> Closing | None:
    """The answer may have been split by a word such as "continue"."""
    answers: list[str] = []
    for turn in reversed(conversation.turns[turns.start : turns.stop]):
        if turn.role == "assistant":
            answers.append(turn.content)
        elif turn.role != "tool":
            if is_request(turn.content):
                return Closing(range(turns.start, turn.index), "\n".join(reversed(answers)))
            if not _says_go_on(turn.content):
                break
    return None


def _says_go_on(text: str) -> bool:
    words = words_of(text[:_READ_CHARS])
    return len(words) <= _GO_ON_WORDS and "go_on" in lexicon_for([text]).cues(words)
