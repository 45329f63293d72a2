import pytest

from tests.model_server import SILENCE, answer, error, finding, server
from tests.toffee_app.tui import fixed
from tests.toffee_app.tui.driving import using
from toffee_app import settings

__all__ = ["server"]

pytestmark = pytest.mark.anyio


@pytest.fixture(autouse=True)
def shop(empty_library):
    empty_library.add([fixed.SHOP])
    settings.save(llm="ollama:test")


async def test_nothing_is_sent_until_the_person_agrees(empty_library, server):
    server.script(answer([finding(4, "switch to PostgreSQL", "Switch to PostgreSQL for payments")], "ollama"))
    async with using(empty_library, "shop") as person:
        await person.press("L", "enter")
        await person.sees("Send to a model?", "127.0.0.1", "tokens")
        await person.press("enter")
        assert server.requests == []
        await person.press("L", "enter", "y")
        await person.sees("● Switch to PostgreSQL for payments", "ollama:test · 1 secret")
        assert fixed.SECRET not in server.requests[0].prompt
        await person.press("L")
        await person.stops_seeing("ollama:test · 1 secret")


async def test_a_restored_secret_is_not_sent_on_the_strength_of_an_earlier_consent(empty_library, server):
    server.script(answer([finding(4, "switch to PostgreSQL", "Switch to PostgreSQL for payments")], "ollama"))
    async with using(empty_library, "shop") as person:
        await person.press("L", "enter", "y")
        await person.sees("ollama:test · 1 secret")
        await person.press("G", "enter", "j", "r", "y")
        await person.sees("Back to the local engine", "left in:")
    assert len(server.requests) == 1


async def test_a_failed_or_stopped_call_leaves_the_local_items_and_says_so(empty_library, server):
    server.script(error(400), SILENCE)
    async with using(empty_library, "shop") as person:
        await person.press("L", "enter", "y")
        await person.sees("still the earlier items")
        await person.press("L", "enter")
        await person.pilot.press("y")
        await person.until(lambda: len(server.requests) == 2)
        await person.sees("esc stops")
        await person.press("escape")
        await person.sees("Stopped.", "What carries over")
        await person.until(server.hung_up.is_set)
        assert "ollama:test · 1 secret" not in person.screen_text
