"""The reconstruction test's questions. A model writes them from the conversation, and never sees the bundle."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Literal

import msgspec
from msgspec import Struct

from bundles.text import one_line
from pipeline.llm.call import Phrase, defused, instructions, mark_for
from pipeline.llm.chunks import Piece, outgoing
from pipeline.text.quotes import Quotable
from toffee_app.check.sources import Chat
from toffee_app.errors import ToffeeError

MOST_QUESTIONS = 10
_MOST_READ = 30  # a model may write a few more than it was asked for
_MOST_WRONG = 5
_SPEAKERS = {"user": "person", "assistant": "assistant", "attachment": "pasted", "tool": "tool"}


class Written(Struct):
    topic: Literal["decision", "state", "preference", "fact", "work"]
    question: str
    right: Phrase
    wrong: list[Phrase]
    turn: int
    quote: str


class Questions(Struct):
    questions: list[Written]


@dataclass(frozen=True)
class Question:
    topic: str
    text: str
    options: dict[str, str]  # by letter
    right: str  # a letter
    chat: Chat
    turn: int
    quote: str  # as it stands in that turn


@dataclass(frozen=True)
class Quiz:
    questions: list[Question]
    set_aside: int

    def numbered(self) -> str:
        lines = []
        for number, question in enumerate(self.questions, 1):
            lines += [f"{number}. {question.text}", *(f"   {at}) {text}" for at, text in question.options.items())]
        return "\n".join(lines)


def pieces_of(chats: Sequence[Chat]) -> list[Piece]:
    """What the writer is sent: the packed turns, oldest chat first."""
    if not (pieces := [piece for chat in chats for piece in outgoing(chat.outgoing, chat.turns)]):
        raise ToffeeError("The conversation holds nothing to ask about.")
    return pieces


def writing_prompt(pieces: Sequence[Piece], earlier: Sequence[Written] = ()) -> str:
    mark = mark_for(*(piece.text for piece in pieces))
    parts = [instructions("quiz-earlier"), defused(msgspec.json.encode(earlier).decode())] if earlier else []
    parts += [f"<turn-{mark} n={p.turn} from={_SPEAKERS[p.role]}>\n{p.text}\n</turn-{mark}>" for p in pieces]
    return "\n".join([*parts, "", instructions("quiz-closing")])


def quiz_from(written: Sequence[Written], chats: Sequence[Chat], unreadable: int = 0) -> Quiz:
    """A question counts only if the words that settle it stand in the conversation."""
    turns = [(chat, piece.turn, Quotable(piece.text), piece.text) for chat in chats for piece in pieces_of([chat])]
    questions: dict[str, Question] = {}
    for each in written[:_MOST_READ]:
        places = [(chat, turn, text[a:b]) for chat, turn, words, text in turns for a, b in words.find(each.quote)]
        if not places:
            continue
        chat, turn, quote = max(reversed(places), key=lambda place: place[1] == each.turn)
        text, right, *wrong = (
            _harmless(part, chats) for part in (each.question, each.right, *each.wrong[:_MOST_WRONG])
        )
        others = {option.casefold(): option for option in wrong if option and option.casefold() != right.casefold()}
        if text and right and others:
            # Models favour a place for the right answer. The order must also be the same when the answers come back.
            shuffled = sorted(
                [right, *others.values()], key=lambda option: hashlib.sha256(f"{text}{option}".encode()).digest()
            )
            options = dict(zip(ascii_uppercase, shuffled, strict=False))
            questions[text] = Question(
                each.topic, text, options, ascii_uppercase[shuffled.index(right)], chat, turn, quote
            )
    if not questions:
        raise ToffeeError(
            "The model wrote no usable question: none quotes this conversation and offers a choice. "
            "See that it was given this bundle's request, or try a stronger model."
        )
    return Quiz(list(questions.values()), len(written) + unreadable - len(questions))


def _harmless(text: str, chats: Sequence[Chat]) -> str:
    for chat in chats:
        text = chat.clean(text)
    return one_line(text)
