import pytest

from tests.toffee_app.tui import fixed
from tests.toffee_app.tui.driving import using
from toffee_app.tui.widgets.transcript import Transcript

pytestmark = pytest.mark.anyio


def under_cursor(person):
    transcript = person.app.screen.query_one(Transcript)
    place = transcript.selection
    return transcript.conversation.turns[place.turn].content[place.start : place.end]


async def test_finding_in_a_review_leaves_the_cursor_on_the_sentence(library):
    async with using(library, "shop", size=(80, 24)) as person:
        await person.press("slash", *"OPEN  at")
        await person.sees("match 1 of 1")
        assert "Copy" not in person.screen_text  # the field's own key of that name is not the review's
        await person.press("enter")
        assert under_cursor(person) == "We open at six."
        await person.press("escape", "slash", *"q(")
        await person.sees("no match")
        await person.press("escape")
        await person.stops_seeing("no match")
        assert person.rows.has_focus


async def test_matches_are_walked_round_in_both_directions(empty_library):
    said = [f"Batch {n} is {'burnt' if n % 30 == 29 else 'fine'}." for n in range(90)]
    empty_library.add([fixed.conversation("long", "Batches", "claude", 3, *said)])
    async with using(empty_library, size=(80, 24)) as person:
        await person.press("o", "slash", *"burnt", "down", "enter")
        await person.sees("match 2 of 3", "Batch 59 is burnt")
        await person.press("n", "n")
        await person.sees("match 1 of 3", "Batch 29 is burnt")
        await person.press("N")
        assert under_cursor(person) == "Batch 89 is burnt."
