"""Review is where a decision is made sure, and where the dialogue is cut or restored."""

import pytest

from bundles.model import Passage
from bundles.render import render
from tests.chats import chat
from tests.pipeline.conftest import even_scores
from tests.pipeline.reading import textbook
from toffee_app.library.store import Library
from toffee_app.review.session import Review

__all__ = ["even_scores"]
pytestmark = pytest.mark.usefixtures("even_scores")

TALK = ["Which queue?", "Two options:\n\n1. Celery with Redis\n2. A systemd timer", "The second one.", "Good."]


@pytest.fixture
def library():
    with Library() as opened:
        opened.add([chat(*TALK)])
        yield opened


def opened(library):
    return Review.open(library, ["chat"])


def text_of(review, budget=None):
    return render(review.bundle(budget))


def pick(review):
    return next(item for item in review.by_kind()["decision"] if "systemd" in item.text)


def test_a_confirmed_candidate_is_decided_until_that_is_taken_back(library):
    review = opened(library)
    assert "DECIDED" not in text_of(review)
    review.confirm(pick(review).id)
    assert "[1,2] DECIDED: A systemd timer\n" in text_of(opened(library))
    review.confirm(pick(review).id, False)
    assert "DECIDED" not in text_of(opened(library))


def test_a_dismissed_claim_stays_in_the_dialogue(library):
    review = opened(library)
    review.confirm(pick(review).id)
    review.dismiss(pick(review).id)
    assert ("DECIDED" in text_of(review), "The second one." in text_of(review)) == (False, True)


@pytest.mark.parametrize(("later", "stands"), [("Add a log file.", True), ("The timer never fires.", False)])
def test_a_confirmation_lapses_if_the_chat_goes_on_to_reopen_it(library, later, stands):
    review = opened(library)
    review.confirm(pick(review).id)
    library.add([chat(*TALK, later, "OK.")])
    assert ("DECIDED" in text_of(opened(library))) is stands


def test_rewording_clears_the_old_grounds_and_the_old_words(library):
    library.add([chat("Let's use MongoDB instead of MySQL because it is flexible.", "OK.", id="db")])
    review = Review.open(library, ["db"])
    review.edit(review.by_kind()["decision"][0].id, "Use PostgreSQL")
    text = text_of(review)
    assert ("DECIDED: Use PostgreSQL\n" in text, "flexible" in text, "MongoDB" in text) == (True, False, False)


def test_a_passage_is_cut_and_restored(library):
    library.add([long := chat(*textbook(30), id="long")])
    review = Review.open(library, ["long"])
    sentence = next(s for s in long.turns[9].content.split(". ") if s not in text_of(review, 900))
    start = long.turns[9].content.index(sentence)
    review.change_passage("pin", Passage(9, start, start + len(sentence)))
    review.change_passage("dismiss", Passage(8, 0, 5))
    text = text_of(Review.open(library, ["long"]), 900)
    assert (sentence in text, "oven4 work" in text, "oven4 work" in review.outgoing("long").turns[8].content) == (
        True,
        False,
        True,
    )


def test_a_goal_and_a_next_step_of_ones_own(library):
    review = opened(library)
    review.write("Remind members by text", "goal")
    review.set_next_step("Write the timer unit")
    text = text_of(opened(library))
    assert ("## Goal\n[-] Remind members by text\n" in text, text.endswith("Next: Write the timer unit")) == (
        True,
        True,
    )
    library.add([chat(*TALK, "Write the timer unit.", "Here.")])
    assert "Next:" not in text_of(opened(library))
