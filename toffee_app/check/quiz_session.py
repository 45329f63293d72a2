"""The reconstruction test: a fresh model session takes the quiz with only the bundle, and another with nothing."""

from dataclasses import dataclass

from msgspec import Struct

from bundles.model import Bundle
from bundles.redact import redact
from bundles.render import item_text, render
from bundles.tokens import count_tokens
from pipeline.llm.call import Call, Phrase, defused, instructions, mark_for
from pipeline.llm.chunks import Room
from pipeline.llm.errors import ModelError, TooLong
from pipeline.llm.model import Extractor
from pipeline.llm.plan import Plan
from pipeline.summary.checker import PERSONS_OWN
from toffee_app.check.quiz import Question, Quiz
from toffee_app.errors import ToffeeError


class Answer(Struct):
    number: int
    answer: Phrase


class Answers(Struct):
    answers: list[Answer]


@dataclass(frozen=True)
class Graded:
    question: Question
    answer: str  # given with the bundle
    guess: str  # given without
    stated: bool  # False for a decision that the bundle does not present as the person's choice

    @property
    def right(self) -> bool:
        return self.stated and self.question.accepts(self.answer)

    @property
    def guessed(self) -> bool:
        return self.question.accepts(self.guess)


@dataclass(frozen=True)
class Result:
    graded: list[Graded]

    @property
    def right(self) -> int:
        return sum(each.right for each in self.graded)

    @property
    def guessed(self) -> int:
        return sum(each.guessed for each in self.graded)

    @property
    def problems(self) -> list[str]:
        decisions = [each for each in self.graded if each.question.topic == "decision"]
        recalled = sum(each.right for each in decisions)
        if decisions and recalled * 2 <= len(decisions):
            return [f"the model recovered only {recalled} of {len(decisions)} decisions from the bundle"]
        if self.right * 2 < len(self.graded):
            return [f"the model answered only {self.right} of {len(self.graded)} questions from the bundle"]
        return [] if self.right > self.guessed else ["the model did no better with the bundle than without"]

    @property
    def passed(self) -> bool:
        return not self.problems


def plan(quiz: Quiz, bundle: Bundle, model: Extractor) -> Plan:
    """Contacts nothing."""
    calls = _calls(quiz, bundle, model)
    tokens = sum(count_tokens(call.system + call.prompt) for call in calls)
    content = f"the bundle and {len(quiz.questions)} lines of its conversation"
    return Plan(model.name, model.client.endpoint.place, tokens, len(calls), content)


def take(quiz: Quiz, bundle: Bundle, model: Extractor) -> Result:
    sheets = []
    for call, how in zip(_calls(quiz, bundle, model), ("with", "without"), strict=True):
        model.client.progress(f"Asking {model.name} {how} the bundle")
        try:
            sheets.append({each.number: each.answer for each in reversed(model.client.ask(call).answers)})
        except ModelError as error:
            advice = "The bundle must fit the model's window whole." if isinstance(error, TooLong) else ""
            raise model.client.explain(error, advice) from None
    # A model can pick a name from a list, or guess it, and still not know that it was decided.
    printed = [item for item in bundle.items if item.selected and item.status == "active"]
    choices = "\n".join(item_text(item) for item in printed if item.kind in PERSONS_OWN)
    return Result(
        [
            Graded(
                question,
                answer=sheets[0].get(number, ""),
                guess=sheets[1].get(number, ""),
                stated=question.topic != "decision" or question.is_answered_in(choices),
            )
            for number, question in enumerate(quiz.questions, 1)
        ]
    )


def _calls(quiz: Quiz, bundle: Bundle, model: Extractor) -> list[Call[Answers]]:
    if not quiz.questions:
        raise ToffeeError("The conversation holds no decision, name or number to ask about.")
    if quiz.source_has_secrets and not bundle.redactions:
        # Excerpts can split a secret, or part it from the words that mark it as one, so redacting them is not enough.
        raise ToffeeError("Nothing was sent: the bundle may hold secrets. Pack it again without --no-redact.")
    system, text = instructions("quiz"), render(bundle, "markdown")
    mark = mark_for(text)
    questions = f"Questions:\n{quiz.numbered()}\n\n{instructions('quiz-closing')}"
    reply_tokens = Room.within(model.client.endpoint.window, system).reply
    return [
        Call(system, defused(redact(prompt)[0]), Answers, reply_tokens, len(quiz.questions))
        for prompt in (f"<handoff-{mark}>\n{text}\n</handoff-{mark}>\n\n{questions}", questions)
    ]
