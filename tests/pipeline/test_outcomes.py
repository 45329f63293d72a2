"""Dead ends, open items, and where the chat stopped."""

import pytest

from bundles.wording import LAST_REQUEST
from tests.chats import chat
from tests.pipeline.reading import after, found, last_request, packed

FIX = "Try raising the pool size to 20."
TIMEOUT = "```\nTimeoutError: pool exhausted after 30 seconds\n```"


def left_open(conversation):
    return [item for item in found("open", conversation) if not item.label.startswith(LAST_REQUEST)]


@pytest.mark.parametrize("report", ["That didn't work.", "Same error.", "still failing", "No luck."])
def test_a_fix_and_its_failure_make_a_dead_end(report):
    [dead_end] = found("dead_end", after(FIX, report, "Sorry."))
    assert (dead_end.text, dead_end.turns) == (f"TRIED: {FIX.rstrip('.')}, RESULT: {report}", [1, 2])


@pytest.mark.parametrize("reply", ["That worked.", "What does the pool do?", "Maybe it doesn't work on Windows."])
def test_a_fix_that_did_not_fail_is_no_dead_end(reply):
    assert found("dead_end", after(FIX, reply, "OK.")) == []


def test_pasting_the_same_error_again_is_a_failure():
    [dead_end] = found("dead_end", chat(f"Why this?\n{TIMEOUT}", FIX, TIMEOUT, "Sorry."))
    assert dead_end.text.endswith("RESULT: TimeoutError: pool exhausted after 30 seconds")


def test_a_different_error_is_not():
    assert found("dead_end", chat(f"Why this?\n{TIMEOUT}", FIX, "```\nKeyError: 'customer'\n```", "OK.")) == []


def test_the_opening_complaint_is_no_dead_end():
    assert found("dead_end", chat("My nightly invoice export doesn't work.", FIX)) == []


@pytest.mark.usefixtures("even_scores")
def test_what_the_person_tried_alone():
    [dead_end] = found("dead_end", after("OK.", "I tried restarting nginx and it didn't help.", "OK."))
    assert dead_end.text == "I tried restarting nginx and it didn't help."


@pytest.mark.usefixtures("even_scores")
def test_failed_advice_is_not_also_a_note():
    conversation = after(f"{FIX} You should also restart the gunicorn workers.", "That didn't work.", "Sorry.")
    assert [item.text for item in found("fact", conversation) if item.turns == [1]] == []


@pytest.mark.usefixtures("even_scores")
@pytest.mark.parametrize(
    "matter", ["We still need a refund policy.", "TODO: the refund policy.", "I haven't decided on the refund policy."]
)
def test_a_matter_put_off_is_open(matter):
    [item] = left_open(after("OK.", matter, "OK.", "What is a webhook?", "A callback."))
    assert (item.text, item.label) == (matter, "")


@pytest.mark.usefixtures("even_scores")
def test_long_ago_only_what_was_parked_in_so_many_words_is_open():
    since = [message for number in range(8) for message in (f"What does error {number} mean?", "A timeout.")]
    conversation = after("OK.", "We'll come back to refunds.", "OK.", "The oven arrives tomorrow.", "OK.", *since)
    assert [(item.text, item.label) for item in left_open(conversation)] == [
        ("We'll come back to refunds.", "put off earlier")
    ]


def test_an_order_that_mentions_a_later_time_is_not_open():
    assert left_open(after("OK.", "Send the reminder two hours later.", "OK.")) == []


def test_the_closing_question_is_open_until_it_is_answered():
    question = "Should refunds go back to the original card?"
    assert [(item.text, item.label) for item in left_open(after(question))] == [(question, "the AI asked")]
    assert left_open(after(question, "Yes.", "OK.")) == []
    assert left_open(after("Let me know if you have other questions about refund rules!")) == []


@pytest.mark.parametrize(
    ("answer", "kind", "state"),
    [
        ((), "open", "not answered yet"),
        (("It retries three times.",), "goal", "answered"),
        (("```python\ndef retry(job):\n    for attempt in",), "open", "the answer may be cut off"),
        (("The worker takes each job from the queue and then it hands the",), "open", "the answer may be cut off"),
    ],
)
def test_the_last_request_says_whether_it_was_answered(answer, kind, state):
    conversation = after("OK.", "Write the retry worker.", *answer)
    item = last_request(conversation)
    assert (item.text, item.kind, item.label) == ("Write the retry worker.", kind, f"{LAST_REQUEST}, {state}")
    assert f"[2] ({item.label}) {item.text}" in packed(conversation).partition("## Open")[2]


def test_thanks_are_not_the_last_request():
    assert last_request(after("OK.", "Write the retry worker.", "Done.", "Thanks!", "Any time.")).turns == [2]


def test_a_matter_put_off_in_the_last_message_is_printed_once():
    text = packed(chat("I am building a shop.", "Good.", "We haven't decided on the payment provider.", "Fine."))
    assert text.count("payment provider") == 1


@pytest.mark.usefixtures("even_scores")
def test_the_diagnosis_that_held_outranks_the_one_that_failed():
    conversation = chat(
        "My timer cannot open the database.",
        "The cause is missing write permission on the folder.",
        "Still the same error.",
        "The cause is a relative path, as services start elsewhere.",
        "That fixed it.",
    )
    wrong, right = sorted(
        (item for item in found("fact", conversation) if item.origin == "assistant"), key=lambda item: item.turns
    )
    assert wrong.score * 2 < right.score
