import threading

import pytest
from msgspec.structs import replace

from tests.chats import chat
from tests.toffee_app.tui import fixed
from tests.toffee_app.tui.driving import PATIENCE, using
from toffee_app.review.session import Review
from toffee_app.tui.widgets.meter import Meter
from toffee_app.tui.widgets.transcript import Transcript

pytestmark = pytest.mark.anyio


def highlighted(person):
    transcript = person.app.screen.query_one(Transcript)
    return [transcript.conversation.turns[each.turn].content[each.start : each.end] for each in transcript.passages]


def tokens(person):
    return person.app.screen.query_one(Meter).handoff.figures.tokens_out


async def test_each_row_shows_its_source(library):
    async with using(library, "shop") as person:
        await person.sees("not MongoDB; a spreadsheet", "why payments need transactions", "was: Use MongoDB.")
        assert highlighted(person) == ["switch to PostgreSQL, because payments need transactions."]
        await person.press("j")
        assert highlighted(person) == ["Use MongoDB."]
        await person.go_to("1 earlier version")
        await person.press("enter", "j")
        await person.sees("-    return sum(line.price for", "+    return sum(line.price * line.count")
        await person.press("k", "k", "enter")
        await person.sees("Changes since turn 3")
        await person.press("escape", "G", "enter", "j")
        await person.sees("1 secret redacted")
        assert highlighted(person)[0].startswith("[REDACTED:")
        assert fixed.SECRET[:20] not in person.screen_text


async def test_edits_reach_the_clipboard_outlive_the_app_and_apply_to_pack(library, copied, toffee):
    async with using(library, "shop") as person:
        await person.press("e", *", 16", "tab", "tab", "right", "shift+tab")
        await person.fill("Redis; MySQL")
        await person.press("enter")
        await person.go_to("Refunds")
        before = tokens(person)
        await person.press("d")
        await person.until(lambda: tokens(person) < before)
        await person.go_to("1 more, not stated")
        await person.press("enter")
        await person.go_to("Floats")
        await person.press("p", "t", "5", "c")
    assert "DECIDED: Switch to PostgreSQL, 16, REJECTED: Redis; MySQL, REASON: payments" in copied[0]
    assert "Refunds" not in copied[0]
    assert toffee("pack", "shop").stdout.rstrip("\n") == copied[0]
    assert [item.text for item in Review.open(library, ["shop"]).by_kind()["dead_end"]] == ["Floats can round badly."]

    extra = [replace(turn, index=turn.index + 6) for turn in chat("And refunds?", "Later.").turns]
    library.add([replace(fixed.SHOP, turns=fixed.SHOP.turns + extra, updated=fixed.SHOP.updated + 60)])
    async with using(library, "shop") as person:
        await person.sees("✕ Refunds", "◆ Floats can round badly.", "PostgreSQL, 16")
        await person.press("u", "u", "u", "c")
    assert "Refunds are still" in copied[1]
    assert "dead_end" not in Review.open(library, ["shop"]).by_kind()


async def test_guesses_are_settled_with_one_key_each_and_only_the_confirmed_are_stated(library, copied):
    async with using(library, "shop", size=(80, 24)) as person:
        await person.sees("? Open at six", "→ early shift", "? Count quantities")
        await person.go_to("Open at six")
        await person.press("c", "x", "y", "c")
        await person.sees("– Open at six", "✓ Count quantities")
        await person.press("y", "c")
    assert ["DECIDED: Count quantities" in text for text in copied] == [False, True, False]
    assert "early shift" not in copied[1]
    assert "We open at six." in copied[1]  # a dismissal leaves the dialogue alone


async def test_confirming_what_is_sure_leads_on_to_the_guesses(library):
    async with using(library, "shop", size=(80, 24)) as person:
        await person.press("y", "y")
        await person.sees("✓ Switch to PostgreSQL", "✓ Open at six")


async def test_the_screen_shows_the_way_to_the_cuts(library):
    async with using(library, "shop", size=(80, 24)) as person:
        await person.sees("tab to cut or keep")
        await person.press("tab")
        await person.sees("The dialogue · dim is cut", "x Cut or keep", "] Next cut")


async def test_a_message_does_not_stay_over_the_text_to_hand_over(library, copied):
    async with using(library, "shop") as person:
        await person.press("c")
        await person.sees("Copied")
        await person.press("h")
        assert "Copied" not in person.screen_text


async def test_rewording_clears_the_old_reason(library, copied):
    async with using(library, "shop") as person:
        await person.press("e", *" later")
        await person.sees("brings back: payments need transactions")
        await person.press("enter", "c")
    assert "DECIDED: Switch to PostgreSQL later\n" in copied[0]


async def test_a_note_a_goal_and_the_next_step_are_typed(library, copied, toffee):
    async with using(library, "shop") as person:
        for keys, text in ((("o", "1"), "The oven is gas."), (("o", "2"), "Open in May."), ("n", "Design refunds")):
            await person.press(*keys)
            await person.fill(text)
            await person.press("enter")
        await person.sees("◆ Open in May.", "Next: Design refunds")
        await person.press("c")
    assert all(text in copied[0] for text in ("The oven is gas.", "Open in May.", "Design refunds"))
    assert toffee("pack", "shop").stdout.rstrip("\n") == copied[0]


async def test_a_focus_and_a_range_give_what_the_command_gives(library, copied, toffee):
    async with using(library, "shop") as person:
        await person.press("f", *"refunds", "tab", *"9:", "enter")
        await person.sees("holds no turns")
        await person.fill("4:")
        await person.press("enter")
        await person.sees("turns 4: · focus: refunds")
        await person.press("c")
    assert "type hints" not in copied[0]
    assert toffee("pack", "shop", "--turns", "4:", "--focus", "refunds").stdout.rstrip("\n") == copied[0]


async def test_a_copy_right_after_a_drop_lacks_the_item(library, copied):
    async with using(library, "shop") as person:
        await person.app.run_action("screen.drop")
        await person.app.run_action("screen.copy")
    assert "PostgreSQL" not in copied[0]
    assert "type hints" in copied[0]


async def test_a_missed_passage_becomes_an_item_by_keys_or_mouse(library, copied):
    async with using(library, "shop") as person:
        await person.press("a", "j")
        await person.press("enter")
        await person.sees("Add “We open at six.” as")
        await person.press("3")
        await person.sees("◆ We open at six.")
        await person.click("You could keep")
        await person.press("J", "a", "enter", "c")
    added = [(item.kind, item.text[-27:]) for item in Review.open(library, ["shop"]).items if item.pinned]
    assert added == [("preference", "We open at six."), ("fact", ". Both are quick to set up.")]
    assert "We open at six." in copied[0]


async def test_earlier_versions_are_listed_newest_first(library, monkeypatch):
    def with_a_first_draft(conversation, **options):
        draft = fixed.extract(conversation)
        old = next(item for item in draft.items if item.text == fixed.OLD_CODE)
        draft.items.insert(0, replace(old, id="first", text="def total(): ...", turns=[1], passages=[]))
        return draft

    monkeypatch.setattr("toffee_app.review.reading.extract", with_a_first_draft)
    async with using(library, "shop") as person:
        await person.go_to("2 earlier versions")
        await person.press("enter")
        await person.sees("turn 3: orders.py", "turn 1: orders.py")
        assert person.screen_text.index("turn 3: orders.py") < person.screen_text.index("turn 1: orders.py")


async def test_jumping_to_a_section_shows_its_items(library):
    async with using(library, "shop", size=(80, 13)) as person:
        await person.press("]", "]", "]")
        await person.sees("Still open", "Refunds are still", "Latest work")


async def test_every_section_can_be_folded(library):
    async with using(library, "garden") as person:
        await person.press("k", "enter")
        await person.sees("▸ The dialogue and its cuts")


async def test_a_replaced_decision_can_be_reinstated(library, copied):
    async with using(library, "shop") as person:
        await person.press("j", "p", "c")
    assert "DECIDED: Use MongoDB" in copied[0]


async def test_an_edit_that_no_longer_matches_is_shown_until_it_is_dropped(library, monkeypatch):
    review = Review.open(library, ["shop"])
    review.reinstate(next(item.id for item in review.items if item.text == "Use MongoDB." and item.superseded_by))

    def without_decisions(conversation, **options):
        draft = fixed.extract(conversation)
        draft.items = [item for item in draft.items if item.kind != "decision"]
        return draft

    monkeypatch.setattr("toffee_app.review.reading.extract", without_decisions)
    async with using(library, "shop") as person:
        await person.go_to("reinstate: Use MongoDB")
        await person.sees("Edits that no longer match")
        await person.press("d")
        await person.stops_seeing("no longer match")
    assert library.edits.of(fixed.SHOP) == []


async def test_marked_conversations_make_one_bundle_and_their_conflict_is_shown(empty_library, copied):
    first = fixed.conversation("a", "Monday", "claude", 3, "We decided to use MongoDB for the orders database.", "Ok.")
    later = "We decided to use PostgreSQL instead of MongoDB for the orders database."
    empty_library.add([first, fixed.conversation("b", "Friday", "chatgpt", 7, later, "Ok.")])
    async with using(empty_library) as person:
        await person.press("space", "space", "enter")
        await person.sees("Conflicts: the newer wins", "Chat 1: Friday")
        await person.press("j")
        await person.sees("Chat 2: Monday")
        await person.press("c")
    assert [line for line in copied[0].splitlines() if "DECIDED" in line and "PostgreSQL" not in line] == []
    assert "DECIDED" in copied[0]


async def test_keys_pressed_while_the_engine_runs_do_nothing(library, monkeypatch):
    go_on = threading.Event()
    monkeypatch.setattr(
        "toffee_app.review.reading.extract", lambda chat, **_: go_on.wait(PATIENCE) and fixed.extract(chat)
    )
    async with using(library) as person:
        await person.pilot.press("enter", "j", "d", "c")
        await person.sees("Reading the conversation")
        go_on.set()
        await person.sees("● Switch to PostgreSQL")
