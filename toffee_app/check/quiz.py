"""Fill-the-gap questions about a conversation. They are drawn from the source, and never see the bundle."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from bundles.model import Item
from bundles.render import one_line
from bundles.text import shortened
from pipeline.draft import Draft, Unit
from pipeline.llm.call import instructions
from pipeline.text.words import UNSPACED, terms_of, words_of

GAP = "____"

_MOST_QUESTIONS = 12
_MOST_BY_TOPIC = {"decision": 6, "goal": 1, "preference": 2, "detail": _MOST_QUESTIONS}
_MOST_FROM_A_TURN = 2
_LEAST_DETAIL_WORDS = 5
_LEAST_WORD_CHARS = 5
_LINE_CHARS = 240
_MOST_ANSWER_WORDS = 12  # so that listing every name is no way to be right
_WORD = re.compile(rf"[\u30a0-\u30ff]+|[\u3400-\u9fff]{{2,3}}|[^\W{UNSPACED}]+(?:[.'’/-][^\W{UNSPACED}]+|,\d{{3}})*")
_REDACTION = re.compile(r"\[REDACTED:[\w-]+\]")


@dataclass(frozen=True)
class Question:
    topic: str  # decision, goal, preference or detail
    turn: int
    text: str
    answer: str

    def is_answered_in(self, text: str) -> bool:
        return _terms(self.answer) <= _terms(text)

    def accepts(self, answer: str) -> bool:
        most_words = max(_MOST_ANSWER_WORDS, len(words_of(self.text)) + len(words_of(self.answer)))
        return len(words_of(answer)) <= most_words and self.is_answered_in(answer)


@dataclass(frozen=True)
class Quiz:
    questions: list[Question]
    source_has_secrets: bool = False

    def numbered(self) -> str:
        return "\n".join(f"{n}. ({q.topic}, turn {q.turn}) {q.text}" for n, q in enumerate(self.questions, 1))

    def text(self) -> str:
        """To paste after the bundle, in a fresh chat."""
        return f"{instructions('quiz')}\n\n{self.numbered()}"

    def answer_key(self) -> str:
        return "\n".join(f"{number}. {question.answer}" for number, question in enumerate(self.questions, 1))


def draw_quiz(drafts: Sequence[Draft], items: Sequence[Item], source_has_secrets: bool = False) -> Quiz:
    """`items` are the active ones that were found in the drafts. The same source always gives the same quiz."""
    stop = frozenset().union(*(draft.lexicon.stop for draft in drafts))
    uses = Counter(term for draft in drafts for unit in draft.units for term in unit.terms)
    echoed = {term for draft in drafts for unit in draft.units if unit.speaker == "assistant" for term in unit.terms}
    questions: list[Question] = []
    for topic, turn, line, rejected in _lines(drafts, items):
        if len(questions) == _MOST_QUESTIONS:
            break
        if sum(question.topic == topic for question in questions) == _MOST_BY_TOPIC[topic]:
            continue
        if topic == "detail" and sum(question.turn == turn for question in questions) >= _MOST_FROM_A_TURN:
            continue
        taken = _terms(rejected).union(*(_terms(question.answer) for question in questions))
        if answer := _answer(line, stop, uses, echoed, taken, names_only=topic == "detail"):
            questions.append(Question(topic, turn, line, answer))
    return Quiz([replace(question, text=_with_gap(question, questions)) for question in questions], source_has_secrets)


def _lines(drafts: Sequence[Draft], items: Sequence[Item]) -> Iterator[tuple[str, int, str, str]]:
    """Each line's topic, turn and text, and the rejected options in it, which are not what is worth asking."""
    asked = set()
    for kind in ("decision", "goal", "preference"):
        for item in sorted(items, key=lambda item: -max(item.turns, default=0)):
            if item.kind == kind and item.turns and not (kind == "goal" and item.label):
                asked |= {(item.source, passage.turn, passage.start) for passage in item.passages}
                yield kind, max(item.turns), shortened(one_line(item.text), _LINE_CHARS), " ".join(item.rejected)
    # Details come straight from what the person typed, so they also test what the engine overlooked.
    for draft in reversed(drafts):
        outdated = {item.passages[-1].turn for item in draft.items if item.status == "superseded" and item.passages}
        for unit in reversed(draft.units):
            is_new = (draft.source.id, unit.turn, unit.start) not in asked and unit.turn not in outdated
            if is_new and unit.speaker == "user" and _is_plain_statement(unit):
                yield "detail", unit.turn, shortened(one_line(unit.text), _LINE_CHARS), ""


def _is_plain_statement(unit: Unit) -> bool:
    """Not a question, a passing complaint or a stray line of output, none of which a bundle need keep."""
    is_sentence = max(sum(map(str.isalpha, unit.words)), len(unit.terms) - 2) >= _LEAST_DETAIL_WORDS
    return unit.is_prose and is_sentence and not unit.is_question and "failure" not in unit.cues


def _answer(
    line: str, stop: frozenset[str], uses: Counter[str], echoed: set[str], taken: frozenset[str], names_only: bool
) -> str:
    """The word that is hardest to guess: a name or a number, or else the rarest that the assistant took up."""
    ranked = []
    for word in _WORD.finditer(_REDACTION.sub("", line)):
        terms = terms_of(words_of(word[0]), stop)
        if not terms or _terms(word[0]) & taken or not all(uses[term] for term in terms):
            continue
        opens_sentence = word.start() == 0 or line[: word.start()].endswith((". ", "! ", "? ", ": "))
        is_name = bool(re.search(r"[\d_./]", word[0])) or any(map(str.isupper, word[0][opens_sentence:]))
        if is_name or not names_only:
            rarity = min(uses[term] for term in terms)
            is_slight = not is_name and word[0].isascii() and len(word[0]) < _LEAST_WORD_CHARS
            # A typo or a turn of phrase, which a good bundle may reword.
            is_passing = not word[0][0].isdigit() and (is_slight or not terms <= echoed)
            ranked.append((not is_name, is_passing, opens_sentence, len(word[0]) == 1, rarity, -len(word[0]), word[0]))
    return min(ranked)[-1] if ranked else ""


def _with_gap(question: Question, questions: Sequence[Question]) -> str:
    """Other questions' answers are hidden too, or one question would give another away."""

    def hide(word: re.Match[str]) -> str:
        if question.is_answered_in(word[0]):
            return GAP
        return "…" if any(other.is_answered_in(word[0]) for other in questions) else word[0]

    return _WORD.sub(hide, question.text)


def _terms(text: str) -> frozenset[str]:
    return terms_of(words_of(re.sub(r"(?<=\d),(?=\d{3})", "", text)), frozenset())
