"""The request to paste into the old chat, and finding its answer at the end of that chat."""

from importlib.resources import files
from typing import NamedTuple

from parsers.model import Conversation
from pipeline.text.cues import lexicon_for
from pipeline.text.quotes import Quotable
from pipeline.text.words import words_of

# People's chats hold the request as it was when they pasted it, so it keeps these first and last words.
_FIRST_WORDS = "write a toffee summary of this whole conversation"
_LAST_WORDS = "keep what i decided apart from what you suggested"
_READ_CHARS = 600
_ASIDE_WORDS = 5


class Closing(NamedTuple):
    turns: range  # those before the request
    text: str  # empty if it was not answered


def request() -> str:
    return (files("toffee_assets") / "prompts" / "ask.txt").read_text(encoding="utf-8").strip()


def is_request(text: str) -> bool:
    return _FIRST_WORDS in " ".join(words_of(text[:_READ_CHARS]))


def without_request(text: str) -> str:
    """A copy of the page may begin with the request."""
    ending = next(Quotable(text).find(_LAST_WORDS), None) if is_request(text) else None
    return text[ending[1] :].lstrip(".") if ending else text


def closing_summary(conversation: Conversation, turns: range) -> Closing | None:
    """The answer may be split by "continue" or followed by thanks. Of requests in a row, the last answered counts."""
    answers: list[str] = []
    closing = None
    for turn in reversed(conversation.turns[turns.start : turns.stop]):
        if turn.role == "assistant":
            answers.append(turn.content)
        elif turn.role == "tool":
            continue
        elif is_request(turn.content):
            text = closing.text if closing and closing.text else "\n".join(reversed(answers))
            closing, answers = Closing(range(turns.start, turn.index), text.strip()), []
        elif not closing and _only_thanks(turn.content):
            answers = []
        elif not _says_go_on(turn.content):
            break
    return closing


def _says_go_on(text: str) -> bool:
    words = words_of(text[:_READ_CHARS])
    return len(words) <= _ASIDE_WORDS and "go_on" in lexicon_for([text]).cues(words)


def _only_thanks(text: str) -> bool:
    lexicon, words = lexicon_for([text]), words_of(text[:_READ_CHARS])
    # "Thank" is a pleasantry only with its "you".
    thanks = [word for word in words if "pleasantry" in lexicon.cues([word, "you"])]
    return bool(thanks) and lexicon.stop.issuperset(set(words) - set(thanks))
