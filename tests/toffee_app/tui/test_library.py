import pytest

from tests.toffee_app.tui.driving import using

pytestmark = pytest.mark.anyio


async def test_filtering_narrows_the_list_and_the_preview_follows(library):
    async with using(library) as person:
        await person.sees(
            "3 conversations", "ChatGPT · 2025-03-14 · 6 turns", "order system for my bakery", "[REDACTED:"
        )
        await person.press("slash", *"cafe")
        await person.sees("1 of 3 conversations", "Mint and chervil")
        await person.press("q")
        await person.sees("No title, platform or date holds those words.")
        await person.press("enter", "escape", "j", "j")
        await person.sees("Is there a night train?")
        await person.click("Planting a café garden")
        await person.click("Claude · 2025-03-09")
        await person.sees("Review  Planting a café garden")


async def test_leaving_a_review_that_was_opened_by_name_shows_it_in_the_library(library):
    async with using(library, "trip") as person:
        await person.press("4")
        await person.sees("Past bundles")
        await person.press("escape")
        await person.sees("3 conversations")
        assert person.rows.current.id == "trip"


async def test_deleting_asks_first_and_an_emptied_library_starts_again(library):
    async with using(library) as person:
        await person.press("d", "enter")
        assert len(library.entries()) == 3
        await person.press("space", "space", "d")
        await person.sees("Delete 2 conversations?")
        await person.press("y")
        await person.sees("1 conversation")
        assert [entry.id for entry in library.entries()] == ["trip"]
        await person.press("d", "y")
        await person.sees("Start with")


async def test_a_gemini_conversation_is_split_and_joined(library):
    async with using(library) as person:
        await person.press("S")
        await person.sees("Only Gemini conversations")
        await person.press("G", "S", "down", "down", "S")
        await person.sees("4 conversations")
        assert [turn.content for turn in library.get("trip").turns] == ["Is there a night train?", "Not now."]
        await person.press("space", "space", "M")
        await person.sees("3 conversations")
        assert len(library.get("trip").turns) == 4
