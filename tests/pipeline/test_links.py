"""With every reply goes what it answers."""

import pytest

from tests.pipeline.reading import after, answered, packed, textbook

QUEUES = "There are three options:\n\n1. Celery with Redis\n2. A systemd timer\n3. APScheduler in the app"


@pytest.mark.parametrize(
    "reply",
    [
        "2",
        "#2 please",
        "The second one.",
        "Option 2 sounds good.",
        "Go with the systemd timer.",
        "Not option 1, option 2.",
    ],
)
def test_a_pick_keeps_its_option(reply):
    assert answered(after(QUEUES, reply, "OK.")) == ["2. A systemd timer"]


@pytest.mark.parametrize(
    "answer", ["You could take the train (1) or the coach (2).", "Two options: 1. The train. 2. The coach."]
)
def test_a_pick_keeps_an_option_that_is_numbered_inside_a_paragraph(answer):
    assert "coach" in " ".join(answered(after(answer, "Option 2 sounds best.", "OK.")))


def test_two_picks_keep_both():
    assert answered(after(QUEUES, "1 and 3", "OK.")) == ["1. Celery with Redis", "3. APScheduler in the app"]


def test_an_option_of_an_earlier_answer_is_still_found():
    conversation = after(QUEUES, "What do they cost?", "Nothing.", "Let's go with option 3.", "OK.")
    assert answered(conversation, 4) == ["3. APScheduler in the app"]


@pytest.mark.parametrize("reply", ["Yes", "Sure, go ahead.", "No thanks."])
def test_a_yes_or_no_keeps_the_offer(reply):
    assert answered(after("The cart works now. Want me to add tests?", reply, "OK.")) == ["Want me to add tests?"]


def test_numbered_answers_keep_their_questions():
    questions = "1. Which database do you run?\n2. How many shops are there?"
    assert answered(after(questions, "1. Postgres\n2. Three", "OK.")) == questions.split("\n")


@pytest.mark.parametrize("reply", ["Same error.", "That fixed it."])
def test_a_verdict_keeps_the_fix(reply):
    fix = "Try raising SMTP_TIMEOUT to 60 seconds."
    assert answered(after(f"Mail can be slow. {fix}", reply, "OK.")) == [fix]


def test_a_new_question_keeps_nothing():
    assert answered(after(QUEUES, "How do I print a receipt?", "OK.")) == []


@pytest.mark.parametrize("budget", range(150, 700, 50))
def test_no_budget_prints_a_pick_without_its_option(budget):
    text = packed(after(QUEUES, "The second one.", "OK.", *textbook(10)), budget)
    assert "The second one." not in text or "2. A systemd timer" in text
