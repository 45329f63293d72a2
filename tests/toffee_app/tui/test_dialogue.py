"""The conversation's pane in a review, and the transcript file."""

import re

import pytest

from tests.toffee_app.tui import fixed
from tests.toffee_app.tui.driving import using
from toffee_app import settings
from toffee_app.handoff.packing import Packing
from toffee_app.handoff.sources import sample_export
from toffee_app.memory import projects
from toffee_app.tui.review.cuts import Cuts

pytestmark = pytest.mark.anyio

QUICK, FLOATS = fixed.WORTHLESS


@pytest.fixture
def long_shop(library):
    """With more worthless words than the budget holds, so that none of them goes in."""
    padding = " ".join([QUICK] * 300)
    said = [*(turn.content for turn in fixed.SHOP.turns), "Thanks", padding]
    library.add([fixed.conversation("shop", "Orders", "chatgpt", 14, *said)])
    settings.save(budget=900)
    return library


@pytest.mark.parametrize("budget", [600, None])
def test_what_is_shown_as_kept_is_in_the_text_and_what_is_dim_is_not(empty_library, budget):
    empty_library.add(sample_export())
    packing = Packing.open(empty_library, [empty_library.entries()[0].id], budget=budget)
    handoff, [(source, view)] = packing.handoff(), packing.review.views.items()
    cuts, seen = Cuts(packing.review, handoff.bundle), {"kept": [], "cut": []}
    said = "\n".join(turn.content for turn in view.conversation.turns)
    stated = "\n".join(f"{item.text} {item.outline}" for item in handoff.bundle.items if not item.excerpt)
    for turn in view.conversation.turns:
        for start, end, fate in cuts.shades(source, turn.index):
            phrases = re.findall(r"[a-z]+(?: [a-z]+){5}", turn.content[start:end])
            seen[fate] += [each in handoff.text for each in phrases if said.count(each) == 1 and each not in stated]
    assert (set(seen["kept"]), set(seen["cut"])) == ({True}, {False})


async def test_one_key_restores_a_cut_or_makes_one(long_shop, copied, toffee):
    async with using(long_shop, "shop") as person:
        await person.press("c", "tab", "[")
        await person.sees("cut from the hand-off", f"│  {FLOATS}")
        await person.press("x")
        await person.sees("kept by you", f"│◆ {FLOATS}")
        await person.press("slash", *"we open", "enter", "x", "c")
    assert [FLOATS in text for text in copied] == [False, True]
    assert ["We open at six" in text for text in copied] == [True, False]
    assert toffee("pack", "shop").stdout.rstrip("\n") == copied[1]


async def test_the_latest_work_is_not_cut_from_the_dialogue_in_vain(library):
    async with using(library, "shop") as person:
        await person.press("slash", *"line.count", "enter", "x")
        await person.sees("This goes in as the latest work")
    assert library.edits.of(fixed.SHOP) == []


async def test_a_dropped_passage_leaves_the_text_and_a_transcript_that_was_already_written(library, copied, tmp_path):
    async with using(library, "shop") as person:
        await person.press("T", "enter")
        [file] = tmp_path.glob("transcript-*.md")
        assert "We open at six." in file.read_text("utf-8")
        await person.press("slash", *"we open", "enter", "d")
        await person.sees("│✕ ")
        await person.press("c")
        await person.sees("attach")
        written = file.read_text("utf-8")
        await person.press("d", "T")
        await person.fill("")
        await person.press("enter", "c")
    assert "at six" not in copied[0] + written
    assert fixed.SECRET not in written
    assert [file.name in text for text in copied] == [True, False]
    assert "We open at six." in copied[1]


async def test_a_drop_reaches_the_memory_that_the_chat_fed(library):
    def remembered():
        return any("PostgreSQL" in item.text for item in projects.get("bakery").items)

    async with using(library, "shop") as person:
        await person.press("m")
        await person.fill("bakery")
        await person.press("enter")
        assert remembered()
        await person.press("d")
        assert not remembered()
