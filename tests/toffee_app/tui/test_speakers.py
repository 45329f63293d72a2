import pytest

from parsers.copied.split import Split
from tests.toffee_app.tui.driving import using
from toffee_app.tui.screens.speakers import SpeakersScreen

pytestmark = pytest.mark.anyio

UNLABELLED = """how hot should I fire stoneware?

Stoneware matures between 1,200 and 1,300 °C. Here are the usual choices:

- Cone 6 suits most electric kilns, and spares the elements.
- Cone 10 needs a gas kiln, and gives deeper colours.

Would you like a firing schedule?

yes please, for cone 6

Certainly! Here is a schedule that works well for most clay bodies:

1. Rise by 100 °C an hour to 600 °C, with the vents open.
2. Rise by 150 °C an hour to 1,222 °C, and hold for ten minutes.
"""
WRONG = Split.of(
    "Recents\nHow hot?",
    [
        ("assistant", "About 1,200 [b]degrees.\n\nAnd porcelain?"),
        ("user", "Hotter."),
        ("user", "Try cone 10.\nUpgrade to Pro"),
    ],
    "",
)


@pytest.mark.parametrize("way", ["pasted", "dropped"])
async def test_a_guess_is_shown_before_anything_is_stored(empty_library, downloads, way):
    (file := downloads / "chat.txt").write_text(UNLABELLED, encoding="utf-8")
    text = UNLABELLED.replace("\n", "\r") if way == "pasted" else str(file)
    async with using(empty_library, size=(80, 24)) as person:
        await person.paste(text)
        await person.sees("Who said what?", "You ┬ how hot", "You ┬ yes please", "4 messages")
        await person.press("escape")
        assert empty_library.entries() == []
        await person.paste(text)
        await person.press("enter")
        await person.sees("Review  how hot")


async def test_every_kind_of_wrong_guess_can_be_put_right(empty_library):
    async with using(empty_library, size=(80, 24)) as person:
        await person.app.push_screen(SpeakersScreen(WRONG))
        await person.sees("left out: 2 lines above", "AI ┬ About 1,200 [b]degrees.")
        await person.press("k", "t", "j", "s", "f", "k", "f", "j", "j", "s", "right", "f", "right", "m", "t", "u", "b")
        await person.sees("4 messages, 2 of them yours", "left out: 1 line above and 1 line below")
        await person.press("enter")
        await person.sees("Review  How hot?")
    turns = empty_library.get(empty_library.entries()[0].id).turns
    assert [(turn.role, turn.content) for turn in turns] == [
        ("user", "How hot?"),
        ("assistant", "About 1,200 [b]degrees."),
        ("user", "And porcelain?"),
        ("assistant", "Hotter.\nTry cone 10."),
    ]


async def test_a_chat_with_nothing_of_the_persons_is_not_accepted(empty_library):
    async with using(empty_library) as person:
        await person.app.push_screen(SpeakersScreen(Split.of("", [("user", "Hello"), ("assistant", "Hi")], "")))
        await person.press("f", "enter")
        await person.sees("No message is yours", "Who said what?")
