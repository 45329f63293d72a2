import re
from pathlib import Path

import pytest

import toffee_app.tui
from tests.toffee_app.tui import fixed
from tests.toffee_app.tui.driving import using
from toffee_app import settings

HOSTILE = "[red]a[/red] [/] [@click=app.quit]b[/] \x1b[2J\x1b]0;title\x07 \x9b31m \u202eend"


@pytest.mark.anyio
async def test_keys_are_remapped_by_id_and_the_help_and_palette_follow(library):
    settings.save(keys={"review.drop": "z"})
    async with using(library, "shop") as person:
        await person.press("d")
        assert library.edits.of(fixed.SHOP) == []
        await person.press("z")
        await person.sees("✕ Switch to PostgreSQL", "z Drop")
        await person.press("question_mark", "G")
        await person.sees("z        Keep these words out")
        await person.press("escape", "ctrl+p", *"undo")
        await person.sees("Take back the last edit (u)")
        await person.press("enter")
        await person.sees("● Switch to PostgreSQL")
        await person.press("ctrl+t")
    assert settings.load().theme == "light"
    assert settings.load().keys == {"review.drop": "z"}


@pytest.mark.anyio
async def test_a_conversation_is_never_read_as_markup_or_escapes(library):
    library.add([fixed.conversation("odd", HOSTILE, "claude", 20, HOSTILE, HOSTILE)])
    async with using(library) as person:
        journey = (
            "d",
            "escape",
            "enter",
            "a",
            "a",
            "enter",
            "enter",
            "escape",
            "e",
            "escape",
            "p",
            "u",
            "h",
            "c",
            "4",
            "2",
        )
        for key in journey:
            await person.press(key)
            await person.sees("[red]a[/red]")
            assert not re.search("[\x1b\x07\x9b\u202e]", person.screen_text), key


@pytest.mark.anyio
async def test_the_footer_shows_as_many_keys_as_fit_and_always_the_help(library):
    async with using(library, "shop") as person:
        await person.sees("u Undo", "? Help")
        for width, keys in ((80, "c Copy  h Hand over  ? Help"), (40, "e Edit  ? Help")):
            await person.pilot.resize_terminal(width, 24)
            await person.sees(keys)
            assert person.screen_text.rstrip().endswith(keys)


def test_the_manual_lists_every_binding():
    source = "".join(file.read_text(encoding="utf-8") for file in Path(toffee_app.tui.__file__).parent.rglob("*.py"))
    manual = (Path(__file__).parents[3] / "docs" / "tui.md").read_text(encoding="utf-8")
    ids = set(re.findall(r'key\(\s*"(\w+\.\w+)"', source))
    assert len(ids) > 40
    assert ids == set(re.findall(r"`((?:%s)\.\w+)`" % "|".join({each.split(".")[0] for each in ids}), manual))  # noqa: UP031
