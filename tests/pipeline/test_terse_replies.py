"""The short ways in which people settle things, and the look-alikes that settle nothing."""

import pytest

from tests.pipeline.reading import after, found, picked

pytestmark = pytest.mark.usefixtures("even_scores")

PROSE = "Stripe is cheapest, while Paddle handles tax. Refunds take 30 days."
MENU = "A. DynamoDB: cheap writes\nB. Add Postgres: familiar\nC. A flat-file ledger: simple\n\nWhich do you prefer?"
STEPS = "Run the migration, then restart the worker with Docker."
ADVICE = "I suggest a nightly snapshot."


def decisions(*messages):
    return found("decision", after(*messages, "OK."))


@pytest.mark.parametrize(
    "said",
    [
        "use Paddle",
        "Paddle it is",
        "paddle then",
        "Paddle works.",
        "we'll take Paddle",
        "We already have Paddle so use that",
        "nah. actually make that 20",
        "Fine. Also push the launch to March 19",
        "No, that costs a lot. Export to xlsx instead.",
    ],
)
def test_a_terse_reply_decides(said):
    [decision] = decisions(PROSE, said)
    assert decision.text.rstrip(".") in said


@pytest.mark.parametrize(
    ("said", "rejected", "reason"),
    [
        ("not Paddle, too expensive", ["Paddle"], "too expensive"),
        ("Stripe yes, Paddle no. We can't afford it", ["Paddle"], "We can't afford it"),
        ("drop the delay to 10 days", [], ""),
        ("change the size to 2000, bidders zoom in on hallmarks", [], "bidders zoom in on hallmarks"),
        ("Let's switch to Paddle, I don't want to file tax myself", [], "I don't want to file tax myself"),
        ("Tax is a burden, so I'm going with Paddle.", [], "Tax is a burden"),
    ],
)
def test_grounds_of_a_terse_reply(said, rejected, reason):
    [decision] = decisions(PROSE, said)
    assert (decision.rejected, decision.reason) == (rejected, reason)


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (MENU, "C sounds fun, but is it too hard?"),
        (MENU, "If I pick DynamoDB then what happens"),
        (MENU, "DynamoDB is fine but Postgres is fine too"),
        (PROSE, 'A reviewer wrote: "They should use a survey and drop the refunds."'),
        (PROSE, "My partner thinks we should go with Paddle"),
        (PROSE, "Move on to 2"),
        (PROSE, "Keep it in mind that 3 users complained"),
        (PROSE, "Make it 10 and it times out"),
        (STEPS, "Docker works"),
        (STEPS, "Migration ok, worker no"),
        (STEPS, "Not the worker, the migration throws"),
        (ADVICE, "Do we need the snapshot?"),
    ],
)
def test_look_alikes_decide_nothing(answer, said):
    assert decisions(answer, said) == []


@pytest.mark.parametrize(
    ("answer", "said", "choices"),
    [
        ("Email through SES or SendGrid?\n\nDo you need SMS?", "SendGrid", [("SendGrid", ["Email through SES"])]),
        ("Tabs or spaces? Red or blue?", "spaces, blue", [("spaces", ["Tabs"]), ("blue", ["Red"])]),
        ("I can drop them, or fill them in. Which do you prefer?", "drop them", [("drop them", ["fill them in"])]),
        ("Will you use R or Stata?", "R", [("R", ["Stata"])]),
        ("Launch on March 10 or March 19?", "the 19th", [("March 19", ["Launch on March 10"])]),
        ("Format: CSV, PDF or XML?", "PDF", [("PDF", ["CSV", "XML"])]),
    ],
)
def test_each_either_or_can_be_answered(answer, said, choices):
    assert [(item.text, item.rejected) for item in picked(after(answer, said, "OK."))] == choices


def test_a_name_may_be_cut_short():
    [decision] = decisions(MENU, "Dynamo")
    assert decision.text == "DynamoDB: cheap writes"


def test_an_option_can_be_settled_on_after_a_question_about_it():
    [decision] = decisions(MENU, "Is C hard?", "Not very.", "ok the ledger then")
    assert decision.text.startswith("A flat-file ledger")


def test_the_reason_may_come_before_the_pick():
    [decision] = decisions(MENU, "We have no admin. A.")
    assert decision.reason == "We have no admin"


def test_yes_to_a_check_takes_the_recommendation():
    [decision] = decisions(f"{ADVICE} Sound good?", "yep")
    assert decision.text == ADVICE


def test_asking_how_to_do_the_proposed_thing_takes_it_up():
    [decision] = decisions(ADVICE, "How do I schedule the snapshot?")
    assert decision.text == ADVICE


def test_a_bare_value_or_approval_is_told_what_it_is_of():
    [value] = found("decision", after("The pool holds 15.", "make that 20", "Done: `pool_size = 20`."))
    [window] = decisions("I suggest a window of 2016 to 2022, and a survey.", "Window is fine.")
    assert "pool_size = 20" in value.text
    assert window.text.endswith("a window of 2016 to 2022")


def test_coming_back_to_a_passed_over_option_retires_the_pick():
    [decision] = decisions(MENU, "A", "Done.", "Thanks", "Anything else?", "Let's use Postgres.")
    assert "Postgres" in decision.text


def test_a_new_amount_marks_the_pick_that_held_the_old_one():
    plans = "A. Free trial: 14 days, then $12 a month\nB. Lifetime deal: $149"
    assert [item.label for item in decisions(plans, "A", "Good.", "make it $15")] == ["partly changed in turn 4", ""]


def test_unrelated_choices_both_stand():
    books = "A. The Rust Book\nB. Exercism"
    assert len(decisions("Go or Zig, perhaps Rust.", "Let's use Rust.", books, "B")) == 2
    assert len(decisions("OK.", "We'll take the train.", "OK.", "Actually we'll use Ueno instead of Ginza.")) == 2


def test_keeping_one_of_a_list_of_changes_is_no_pick():
    assert picked(after("This version:\n\n- Blue header\n- Wide footer", "Keep the blue header.", "OK.")) == []
