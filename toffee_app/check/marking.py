"""The reconstruction test's answers. A model gives them from the bundle alone, and no model marks them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from msgspec import Struct

from bundles.model import Bundle
from bundles.render import render
from bundles.text import one_line
from pipeline.llm.call import Label, defused, instructions, mark_for
from pipeline.text.quotes import openings
from toffee_app.check.quiz import Question, Quiz
from toffee_app.check.sources import Chat
from toffee_app.check.words import Wording
from toffee_app.errors import ToffeeError
from toffee_app.system.plural import counted

Mark = Literal["right", "wrong", "missed"]

_LEAST_KNOWN = 0.7
_LETTER = re.compile(r"\(?([A-Za-z])(?:[).:].*)?")


class Answer(Struct):
    number: int
    quote: str  # before the choice, so that a model looks before it picks
    choice: Label


class Answers(Struct):
    answers: list[Answer]


@dataclass(frozen=True)
class Marked:
    question: Question
    choice: str  # a letter, or empty
    grounds: str  # the words of the bundle that the reader gave, if they are really there

    @property
    def mark(self) -> Mark:
        """A choice without grounds is a guess, which says nothing about the bundle."""
        if not (self.choice and self.grounds):
            return "missed"
        return "right" if self.choice == self.question.right else "wrong"


@dataclass(frozen=True)
class Result:
    marked: list[Marked]
    set_aside: int

    def count(self, mark: Mark) -> int:
        return sum(each.mark == mark for each in self.marked)

    @property
    def unknown(self) -> list[Question]:
        return [each.question for each in self.marked if each.mark != "right"]

    @property
    def problems(self) -> list[str]:
        problems = []
        if wrong := self.count("wrong"):
            problems.append(f"the bundle led the reader to {counted(wrong, 'wrong answer')}")
        if missed := sum(each.mark == "missed" and each.question.topic == "decision" for each in self.marked):
            problems.append(f"the reader could not tell {counted(missed, 'decision')}")
        if self.count("right") < _LEAST_KNOWN * len(self.marked):
            problems.append(f"the reader knew only {self.count('right')} of {len(self.marked)} answers")
        return problems


def sendable(bundle: Bundle, chats: Sequence[Chat]) -> str:
    """The bundle's text, less what has been hidden or dropped since it was packed."""
    if not bundle.redactions and any(chat.holds_secrets for chat in chats):
        # Excerpts can split a secret, or part it from the words that mark it as one, so redacting them is not enough.
        raise ToffeeError("Nothing was sent: the bundle may hold secrets. Pack it again, with secrets redacted.")
    text = render(bundle, "markdown")
    for chat in chats:
        text = chat.clean(text)
    return text


def answering_prompt(quiz: Quiz, handoff: str) -> str:
    mark = mark_for(handoff)
    questions = f"Questions:\n{quiz.numbered()}\n\n{instructions('quiz-answer-closing')}"
    return defused(f"<handoff-{mark}>\n{handoff}\n</handoff-{mark}>\n\n{questions}")


def marked(quiz: Quiz, answers: Sequence[Answer], handoff: str) -> Result:
    given, wording = {answer.number: answer for answer in answers}, Wording([handoff])
    if given.keys().isdisjoint(range(1, len(quiz.questions) + 1)):
        raise ToffeeError("The reply answers none of the questions.")
    result = []
    for number, question in enumerate(quiz.questions, 1):
        answer = given.get(number) or Answer(number, "", "")
        # A reader may join lines that stand apart, or leave out a middle.
        is_there = any(wording.holds(part) for piece in re.split(r"…|\.\.\.", answer.quote) for part in openings(piece))
        grounds = one_line(question.chat.clean(answer.quote)) if is_there else ""
        result.append(Marked(question, _letter(answer.choice.strip(), question), grounds))
    return Result(result, quiz.set_aside)


def _letter(choice: str, question: Question) -> str:
    """From "b", "B)" or the option's own words."""
    if (letter := _LETTER.fullmatch(choice)) and letter[1].upper() in question.options:
        return letter[1].upper()
    return next((at for at, option in question.options.items() if option.casefold() == choice.casefold()), "")
