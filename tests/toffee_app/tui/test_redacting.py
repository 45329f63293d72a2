import pytest

from pipeline.redacted import redacted
from tests.chats import chat
from tests.toffee_app.tui import fixed
from tests.toffee_app.tui.driving import using

pytestmark = pytest.mark.anyio

DOUBTFUL = "Xk9fQ2vLm7RtB4nWz8Hc"


async def test_a_redaction_is_shown_only_on_asking_then_restored_and_undone(library, copied):
    async with using(library, "shop") as person:
        await person.press("G", "enter", "j")
        assert fixed.SECRET[:20] not in person.screen_text
        await person.press("r")
        await person.sees("Restore this value?", fixed.SECRET[:20])
        await person.press("y", "c", "u", "c")
    assert [fixed.SECRET in text for text in copied] == [True, False]


async def test_a_missed_secret_is_hidden_everywhere_at_once(empty_library, copied, toffee):
    empty_library.add([chat("The side door opens with marzipan77 today.", "So marzipan77 it is.")])
    async with using(empty_library, "chat", size=(80, 24)) as person:
        await person.press("tab", "r")
        assert person.app.focused.value == "marzipan77"
        await person.fill("nougat")
        await person.press("enter")
        assert not empty_library.corrections("chat").hidden
        await person.fill("marzipan77")
        await person.press("enter", "c")
        await person.sees("hidden by you")
        await person.stops_seeing("marzipan77")
    assert "marzipan77" not in copied[0] + toffee("pack", "chat").stdout
    assert "The side door" in copied[0]


@pytest.mark.parametrize(("key", "stays"), [("y", False), ("x", True)])
async def test_a_doubtful_value_comes_first_and_is_settled_with_one_key(empty_library, copied, key, stays):
    empty_library.add([conversation := chat(f"The printer showed {DOUBTFUL} and stopped.", "Restart it.")])
    assert [spot.value for spot in redacted(conversation).doubtful] == [DOUBTFUL]
    async with using(empty_library, "chat") as person:
        await person.sees("May be secret", f"? {DOUBTFUL}")
        await person.press(key)
        await person.stops_seeing("May be secret")
        await person.press("c")
    assert (DOUBTFUL in copied[0]) == stays
