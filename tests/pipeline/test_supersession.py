"""A later choice retires an earlier one only when it overturns all of it."""

import pytest

from bundles.model import Item
from pipeline.run import extract
from pipeline.stages.decisions.supersede import supersede
from pipeline.text.cues import lexicon_for
from tests.pipeline.reading import after, found, packed


def deciding(*choices):
    return after("OK.", *(message for choice in choices for message in (choice, "OK.")))


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("Let's use Postgres.", "Let's use SQLite instead of Postgres."),
        ("Let's use Postgres.", "Actually, let's use SQLite."),
        ("Let's use PostgreSQL.", "Don't use Postgres."),
        ("Let's use Redis for the sessions.", "Let's use Memcached for the sessions."),
        ("Let's use 50 rows per page.", "Let's use 20 rows per page."),
    ],
)
def test_a_change_of_mind(earlier, later):
    conversation = deciding(earlier, later)
    [old], [new] = found("decision", conversation, "superseded"), found("decision", conversation)
    assert (old.turns, new.turns, old.superseded_by) == ([2], [4], new.id)
    assert new.rejected
    assert f"DECIDED: {old.text}" not in packed(conversation)


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("Let's use Postgres.", "Let's use Celery."),
        ("Let's use Postgres for the orders.", "Let's use SQLite for the tests."),
        ("Let's use Python for the API.", "Actually, let's use TypeScript for the dashboard."),
        ("Let's use Postgres.", "Let's use SQLite as well."),
        ("Let's use Postgres.", "Let's keep Postgres, not SQLite."),
        ("Let's use 50 rows per page.", "Let's use 20 workers."),
    ],
)
def test_choices_that_can_both_hold(earlier, later):
    decisions = found("decision", deciding(earlier, later))
    assert [(item.turns, item.label) for item in decisions] == [([2], ""), ([4], "")]


@pytest.mark.parametrize("doubt", ["Should we use SQLite instead of Postgres?", "Maybe SQLite instead of Postgres."])
def test_a_doubt_retires_nothing(doubt):
    assert [item.text for item in found("decision", deciding("Let's use Postgres.", doubt))] == ["Let's use Postgres."]


def test_the_assistant_retires_nothing():
    [decision] = found("decision", after("OK.", "Let's use Postgres.", "Actually, let's use SQLite instead."))
    assert decision.text == "Let's use Postgres."


def test_a_choice_overturned_in_part_stays_and_points_at_the_change():
    conversation = deciding("Let's use Django and Postgres.", "Let's use SQLite instead of Postgres.")
    assert [item.label for item in found("decision", conversation)] == ["partly changed in turn 4", ""]
    assert "(partly changed in turn 4) DECIDED: Let's use Django and Postgres" in packed(conversation)


def test_going_back_leaves_one_choice():
    choices = ("Let's use Postgres.", "Let's use SQLite instead of Postgres.", "Actually, let's use Postgres.")
    [decision] = found("decision", deciding(*choices))
    assert ("Postgres" in decision.text, max(decision.turns)) == (True, 6)


def test_picking_again_from_the_same_menu():
    conversation = after("A) Twilio\nB) Vonage", "A", "OK.", "Actually, option B.", "OK.")
    [old], [new] = found("decision", conversation, "superseded"), found("decision", conversation)
    assert (old.text, new.text, new.rejected) == ("Twilio", "Vonage", ["Twilio"])


def test_a_decision_can_retire_a_preference():
    [old] = found("preference", deciding("Always use npm.", "Let's use pnpm instead of npm."), "superseded")
    assert old.text == "Always use npm."


def test_said_twice_is_one_item_that_cites_both_turns():
    draft = extract(deciding("Let's use Postgres.", "Let's use Postgres."))
    assert [(item.status, item.turns) for item in draft.items if item.kind == "decision"] == [("active", [2, 4])]


def test_the_next_step_does_not_overturn_the_one_before():
    steps = [Item(kind="decision", text=f"Let's start building block {n}", turns=[n]) for n in (1, 2)]
    supersede(steps, lexicon_for([]))
    assert [step.status for step in steps] == ["active", "active"]
