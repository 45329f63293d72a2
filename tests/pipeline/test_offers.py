"""Offers and recommendations count once the person takes them up, aloud or by building on them."""

import pytest

from bundles.wording import TAKEN_UP
from tests.pipeline.reading import after, found, packed, picked
from tests.pipeline.test_picks import NUMBERED, STEPS

OFFER = "The worker is ready. Want me to add retry tests with pytest?"
ADVICE = "I recommend Celery for the background jobs."
ADVISED_MENU = "Two options:\n\n1. Dramatiq: small\n2. Celery: well known\n\nI recommend Celery."
FIX = "To fix it, raise the pool size in the settings.\n\n```python\nPOOL_SIZE = 20\nPOOL_TIMEOUT = 30\n```"


@pytest.mark.parametrize("reply", ["Yes", "yes please", "Sure, go ahead.", "ok", "Do it."])
def test_a_yes_accepts_the_offer(reply):
    [decision] = found("decision", after(OFFER, reply, "Done."))
    assert (decision.text, decision.turns) == ("add retry tests with pytest", [1, 2])


def test_an_accepted_offer_keeps_its_rider():
    [decision] = picked(after(OFFER, "Yes, but skip the slow cases.", "Done."))
    assert "add retry tests with pytest" in decision.text
    assert "skip the slow cases" in decision.text


def test_a_number_ends_its_sentence():
    reply = "Yes, but at most 3. For the queue let's use Celery."
    retries, queue = found("decision", after("Want me to add automatic retries?", reply, "Done."))
    assert ("add automatic retries" in retries.text, "at most 3" in retries.text) == (True, True)
    assert ("Celery" in retries.text, queue.text) == (False, "For the queue let's use Celery.")


@pytest.mark.parametrize(
    ("answer", "reply"),
    [
        (OFFER, "No thanks."),
        (OFFER, "No. Go ahead with the deploy script."),
        (OFFER, "Yes, maybe later."),
        (OFFER, "Sure, but what is pytest?"),
        (OFFER, "Thanks!"),
        (OFFER, "I agree."),
        (OFFER, "Do it in Rust."),
        (ADVICE, "Do it in Rust."),
        ("Are you on Ubuntu 24.04 already?", "Yes"),
        ("Want me to add retry tests, or write the deploy script?", "Yes"),
        ("The worker is ready. Let me know if you have other questions.", "ok"),
    ],
)
def test_what_accepts_nothing(answer, reply):
    assert picked(after(answer, reply, "OK.")) == []


@pytest.mark.parametrize("reply", ["Sounds good.", "Let's do that.", "I agree."])
def test_a_recommendation_is_adopted(reply):
    [decision] = picked(after(ADVICE, reply, "OK."))
    assert "Celery for the background jobs" in decision.text


def test_adopting_a_recommendation_picks_its_option():
    [decision] = picked(after(ADVISED_MENU, "Go with your recommendation.", "OK."))
    assert (decision.text, decision.rejected) == ("Celery: well known", ["Dramatiq"])


@pytest.mark.parametrize("rest", [(), ("How do I print an invoice?", "Open the order and press Print.")])
@pytest.mark.parametrize("answer", [ADVICE, ADVISED_MENU, "We decided on Celery. Let's use Celery instead of cron."])
def test_a_recommendation_never_taken_up_is_no_decision(answer, rest):
    assert found("decision", after(answer, *rest)) == []


def test_building_on_an_option_takes_it_up_and_is_not_called_decided():
    conversation = after(ADVISED_MENU, "How do I run Celery under systemd?", "Write a unit file.")
    [decision] = picked(conversation)
    assert (decision.text, decision.label) == ("Celery: well known", TAKEN_UP)
    assert "DECIDED" not in packed(conversation)


def test_building_on_a_recommendation_takes_it_up():
    [decision] = picked(after(ADVICE, "How do I schedule a nightly Celery task?", "Celery has a beat scheduler."))
    assert ("Celery" in decision.text, decision.label) == (True, TAKEN_UP)


@pytest.mark.parametrize(
    "reply",
    [
        "What is Celery?",
        "Maybe Celery, I am not sure.",
        "I don't want Celery.",
        "Celery didn't work for us.",
    ],
)
@pytest.mark.parametrize("answer", [ADVICE, ADVISED_MENU], ids=["advice", "menu"])
def test_asking_doubting_or_refusing_is_no_uptake(answer, reply):
    assert picked(after(answer, reply, "Celery is a task queue.")) == []


def test_naming_two_options_takes_up_neither():
    assert picked(after(ADVISED_MENU, "How do I choose between Celery and Dramatiq?", "Celery is larger.")) == []


def test_a_fix_that_worked_is_kept():
    [decision] = picked(after(FIX, "That worked, thanks!", "Good."))
    assert ("raise the pool size" in decision.text, decision.label) == (True, "it worked")


@pytest.mark.parametrize("reply", ["That didn't work.", "Can you explain why it works?"])
def test_a_fix_that_was_not_confirmed_is_no_decision(reply):
    assert picked(after(FIX, reply, "OK.")) == []


@pytest.mark.parametrize(
    ("answer", "reply"),
    [
        (STEPS, "The second one fails with a permission error."),
        (NUMBERED, "Give me one last one."),
        (ADVISED_MENU, "We'll look at Celery later."),
        (ADVICE, "How do I choose between Celery and Dramatiq?"),
    ],
    ids=["failing step", "one last one", "put off", "weighing"],
)
def test_what_picks_nothing(answer, reply):
    assert picked(after(answer, reply, "Celery is a task queue.")) == []


def test_a_pick_of_the_recommended_option_takes_its_reason():
    answer = "A) Twilio\nB) A USB modem\n\nI recommend Twilio because nobody has to be on site."
    [decision] = picked(after(answer, "A", "OK."))
    assert "nobody has to be on site" in decision.reason


@pytest.mark.parametrize(
    ("offer", "taken"),
    [
        ("Want me to link this guide from the README for new users?", ["link this guide"]),
        ("Want me to add export policies (for CSV or JSON) next?", ["add export policies"]),
        ("If you want, I can:\n- Add a list of hook names.\n- Wire up the preview.", ["hook names", "the preview"]),
    ],
)
def test_yes_takes_the_offer_and_not_a_line_of_the_report(offer, taken):
    [decision] = picked(after(f"Done:\n- Run the tests first\n- Use the new flag\n\n{offer}", "yes please", "OK."))
    assert all(words in decision.text for words in taken)
