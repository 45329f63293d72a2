"""A reply that points at an option becomes that option, in its own words."""

import pytest

from tests.pipeline.reading import after, found, picked

OPTIONS = ["Redis: fast and in memory", "Memcached: the simplest to run", "Varnish: sits before the app"]


def menu(*markers):
    lines = "\n".join(f"{marker} {option}" for marker, option in zip(markers, OPTIONS, strict=True))
    return f"There are three options:\n\n{lines}\n\nWhich do you prefer?"


NUMBERED, LETTERED, BULLETS = menu("1.", "2.", "3."), menu("A)", "B)", "C)"), menu(*"---")
HEADINGS = "\n\n".join(f"### Option {key}: {option}" for key, option in zip("ABC", OPTIONS, strict=True))
TABLE = "| Option | Strength |\n|---|---|\n" + "\n".join(f"| {text.replace(': ', ' | ')} |" for text in OPTIONS)
STEPS = "Follow these steps:\n\n1. Install Docker\n2. Build the image\n3. Start the container"
CHANGES = "I made these changes:\n\n- Renamed the header\n- Added pagination\n- Removed the footer"


@pytest.mark.parametrize(
    ("answer", "reply"),
    [
        *((NUMBERED, reply) for reply in ("2", "#2", "Option 2 please", "Let's go with 2.", "number 2")),
        *((LETTERED, reply) for reply in ("B", "b", "B.", "yes, B", "I'll take option B")),
        *((NUMBERED, reply) for reply in ("The second one.", "second", "Go with the 2nd option")),
        *((NUMBERED, reply) for reply in ("Memcached", "Let's go with Memcached.", "the simplest one")),
        (BULLETS, "The second one."),
        (HEADINGS, "B"),
        (TABLE, "The second one."),
        (LETTERED, "Not A, B."),
    ],
)
def test_pick_by_key_place_or_name(answer, reply):
    [decision] = picked(after(answer, reply, "OK."))
    assert decision.text.startswith("Memcached: the simplest to run")
    assert (decision.rejected, decision.turns) == (["Redis", "Varnish"], [1, 2])


def test_a_pick_by_name_is_one_decision():
    assert len(found("decision", after(NUMBERED, "Let's go with Memcached.", "OK."))) == 1


def test_the_last_one():
    [decision] = picked(after(NUMBERED, "The last one.", "OK."))
    assert decision.text.startswith("Varnish")


def test_two_picks_do_not_reject_each_other():
    decisions = picked(after(NUMBERED, "1 and 3", "OK."))
    assert [(item.text.partition(":")[0], item.rejected) for item in decisions] == [
        ("Redis", ["Memcached"]),
        ("Varnish", ["Memcached"]),
    ]


def test_a_long_list_was_not_weighed_so_rejects_nothing():
    names = ["Crumb", "Levain", "Proof", "Hearth", "Rise", "Crust", "Ember"]
    ideas = "Some ideas:\n\n" + "\n".join(f"{at}. {name}" for at, name in enumerate(names, 1))
    [decision] = picked(after(ideas, "4", "OK."))
    assert (decision.text, decision.rejected) == ("Hearth", [])


def test_a_lettered_option_can_be_picked_after_a_digression():
    [decision] = picked(after(LETTERED, "What is a TTL?", "The time that an entry lives.", "Option B then.", "OK."))
    assert (decision.text.partition(":")[0], decision.turns) == ("Memcached", [1, 4])


def test_a_closing_either_or_is_a_menu():
    [decision] = picked(after("Do you want a CSV export, or a PDF report?", "The latter.", "OK."))
    assert (decision.text, decision.rejected) == ("a PDF report", ["a CSV export"])


def test_a_rider_is_quoted_beside_the_option():
    [decision] = found("decision", after(LETTERED, "yes, B, but keep the header", "OK."))
    assert decision.text.startswith("Memcached")
    assert ("keep the header" in decision.text, decision.reason) == (True, "")


@pytest.mark.parametrize(
    "reply", ["B because our host offers it", "B, since our host offers it.", "Option B because our host offers it."]
)
def test_a_reason_is_kept_apart(reply):
    [decision] = picked(after(LETTERED, reply, "OK."))
    assert (decision.text, decision.reason) == (OPTIONS[1], "our host offers it")


def test_the_next_sentence_can_be_the_reason():
    [decision] = picked(after(LETTERED, "B. It is cheaper on our host.", "OK."))
    assert decision.text == OPTIONS[1]
    assert "cheaper on our host" in decision.reason


def test_thanks_are_neither_rider_nor_reason():
    [decision] = picked(after(LETTERED, "B, thanks!", "OK."))
    assert (decision.text, decision.reason) == (OPTIONS[1], "")


def test_a_pick_that_then_failed_says_so():
    [decision] = picked(after(LETTERED, "B", "Install the client.", "That didn't work.", "Sorry."))
    assert decision.label == "then reported failing in turn 4"


@pytest.mark.parametrize(
    ("answer", "reply"),
    [
        (STEPS, "Start on block number 1."),
        (STEPS, "Docker"),
        (STEPS, "I am stuck on step 2."),
        (CHANGES, "pagination"),
        (CHANGES, "Make the pagination 20 rows."),
        (NUMBERED, "One last one: how do I back it up?"),
        (NUMBERED, "What about option 2?"),
        (NUMBERED, "Is Memcached free?"),
        (NUMBERED, "Tell me more about the second one."),
        (NUMBERED, "Maybe the second one."),
        (NUMBERED, "Not the second one."),
        (NUMBERED, "I tried option 2 last year."),
        (NUMBERED, "In the case of number 3, the docs are thin."),
        (NUMBERED, "First, add a header to the invoice page."),
        (NUMBERED, "We have 2 servers."),
        (NUMBERED, "7"),
        (NUMBERED, "Let's go with #2 (Real Estate)."),
        (LETTERED, "A customer called about invoices."),
        ("1. Which database?\n2. Which host?", "1. Postgres\n2. Hetzner"),
        ("Is the server in Paris or Frankfurt?", "Frankfurt"),
    ],
)
def test_what_picks_nothing(answer, reply):
    assert picked(after(answer, reply, "OK.")) == []


@pytest.mark.parametrize("grade", ["Correct!", "Not quite. The correct answer is A."])
def test_an_answer_to_a_quiz_decides_nothing(grade):
    quiz = "Which planet is the largest?\n\nA) Mars\nB) Jupiter\nC) Venus"
    assert picked(after(quiz, "B", grade)) == []
