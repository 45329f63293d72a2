"""Pins the turns that settle what a reader did not know, so that the next pack holds them."""

from collections.abc import Sequence

from bundles.model import Passage
from pipeline.text.quotes import Quotable
from toffee_app.check.quiz import Question
from toffee_app.review.session import Review

_WHOLE_TURN_CHARS = 600  # of a longer turn, only the sentences that settle the question


def turns_of(questions: Sequence[Question]) -> str:
    places = sorted({(question.chat.letter, question.turn) for question in questions})
    return f"turn{'s' * (len(places) > 1)} {', '.join(f'{letter}{turn}' for letter, turn in places)}"


def add_turns(review: Review, questions: Sequence[Question]) -> list[Question]:
    """Returns the questions whose words were pinned. Nothing that was dropped is brought back."""
    pinned: set[tuple[str, Passage]] = set()
    added = []
    for question in questions:
        source = question.chat.original.id
        if passage := _passage(review, source, question):
            added.append(question)
            if (source, passage) not in pinned:
                review.change_passage("pin", passage, source)
                pinned.add((source, passage))
    return added


def _passage(review: Review, source: str, question: Question) -> Passage | None:
    """None where no excerpt holds the words, as for a tool call, or where one also holds dropped words."""
    turns = review.views[source].conversation.turns if source in review.views else []
    if question.turn >= len(turns):
        return None
    text = turns[question.turn].content
    quoted = list(Quotable(text).find(question.quote))[:1]
    whole = [(0, len(text))] if quoted and len(text) <= _WHOLE_TURN_CHARS else []
    for passage in (Passage(question.turn, *span) for span in (*whole, *quoted)):
        touched = [at for excerpt in review.excerpts_in(passage, source) for at in excerpt.passages]
        if touched and not any(at.overlaps(gone) for at in touched for gone in review.withheld(source)):
            return passage
    return None
