"""Choices and refusals in the person's own words, with what they were made against and why."""

import pytest

from tests.pipeline.reading import after, found

PROPOSAL = "You could run the services on Kubernetes, with links that expire after 48 hours."


@pytest.mark.parametrize(
    ("said", "rejected", "reason"),
    [
        ("Let's use Postgres instead of MongoDB because we need joins.", ["MongoDB"], "we need joins"),
        ("We'll use Postgres rather than MongoDB.", ["MongoDB"], ""),
        ("Go with Postgres, not MongoDB.", ["MongoDB"], ""),
        ("Payments need transactions, so let's use Postgres.", [], "Payments need transactions"),
        ("Let's use Postgres, the team knows it.", [], "the team knows it"),
        ("Let's use Postgres, no problem.", [], ""),
    ],
)
def test_a_choice_keeps_its_grounds(said, rejected, reason):
    [decision] = found("decision", after("OK.", said, "OK."))
    assert "Postgres" in decision.text
    assert (decision.rejected, decision.reason, decision.origin, decision.turns) == (rejected, reason, "user", [2])


def test_a_cause_leaves_the_text_and_a_purpose_stays():
    [caused] = found("decision", after("OK.", "Let's use UUIDs because shops merge their orders.", "OK."))
    [aimed] = found("decision", after("OK.", "Let's use UUIDs so that shops can merge orders.", "OK."))
    assert (caused.text, aimed.text) == ("Let's use UUIDs", "Let's use UUIDs so that shops can merge orders.")


@pytest.mark.parametrize(
    ("said", "rejected"),
    [
        ("Don't use Kubernetes.", "Kubernetes"),
        ("No Kubernetes, we have one server.", "Kubernetes"),
        ("Kubernetes is overkill.", "Kubernetes"),
        ("Skip Kubernetes for now.", "Kubernetes"),
        ("48 hours is too long, make it 12.", "48 hours"),
    ],
)
def test_refusing_what_was_proposed_is_a_decision(said, rejected):
    [decision] = found("decision", after(PROPOSAL, said, "OK."))
    assert (decision.rejected, decision.origin) == ([rejected], "user")


def test_approving_a_proposal_by_name():
    [decision] = found("decision", after("An append-only ledger table would do.", "The ledger table is fine.", "OK."))
    assert "ledger table" in decision.text


def test_the_answer_can_say_what_was_replaced():
    [decision] = found("decision", after("OK.", "Switch to SQLite.", "I will use SQLite instead of Postgres."))
    assert (decision.rejected, decision.turns) == (["Postgres"], [2, 3])


@pytest.mark.parametrize(("reaction", "is_told"), [("Thanks.", True), ("That didn't work.", False)])
def test_how_an_order_was_carried_out_is_told_unless_it_failed(reaction, is_told):
    report = "I added a unique index named orders_email_key."
    [decision] = found("decision", after("OK.", "Let's use a unique index.", report, reaction, "OK."))
    assert ("orders_email_key" in decision.text) is is_told


@pytest.mark.parametrize(
    "said",
    [
        "Should we use Postgres instead of MongoDB?",
        "should we use Postgres instead of MongoDB",
        "What if we use Postgres instead of MongoDB?",
        "Maybe we'll use Postgres.",
        "I am thinking about switching to Postgres.",
        "No idea what Kubernetes is.",
        "Thanks, that is great!",
    ],
)
def test_questions_doubts_and_thanks_decide_nothing(said):
    assert found("decision", after(PROPOSAL, said, "OK.")) == []


@pytest.mark.usefixtures("even_scores")
@pytest.mark.parametrize(
    ("said", "rejected"),
    [
        ("Instead of merging in code, I put both sheets in one workbook.", [["merging"]]),
        ("I get an empty string instead of a list.", []),
    ],
)
def test_doing_one_thing_in_place_of_another(said, rejected):
    assert [decision.rejected for decision in found("decision", after("OK.", said, "OK."))] == rejected
