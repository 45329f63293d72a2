import pytest

from tests.chats import chat
from tests.model_server import answer
from tests.toffee_app.check.venue import KNOWING, MESSAGES, QUESTIONS, answers, as_copied
from tests.toffee_app.tui.driving import using
from toffee_app.review import feedback
from toffee_app.review.session import Review

pytestmark = pytest.mark.anyio


async def test_the_test_by_pasting_adds_what_was_missed(empty_library, copied):
    empty_library.add([chat(*MESSAGES)])
    async with using(empty_library, "chat") as person:
        await person.press("h", "v")
        await person.sees("? No fault found", "Prompts left out: 0 of 4")
        await person.press("c")
        await person.paste("Sorry?")
        await person.sees("step 1 of 2", "not the JSON")
        await person.paste(as_copied(QUESTIONS))
        await person.sees("step 2 of 2")
        await person.paste(as_copied(answers(copied[-1], [("", ""), KNOWING[1]])))
        await person.sees("✕ Failed", "missed: Birch Manor")
        await person.press("a")
        await person.sees("Pinned turn 5")
    assert [item.turns for item in Review.open(empty_library, ["chat"]).items if item.pinned] == [[5]]


async def test_the_test_with_a_model_asks_first(empty_library, server):
    empty_library.add([chat(*MESSAGES)])
    server.script(answer(QUESTIONS), lambda request: answer(answers(request.prompt)))
    async with using(empty_library, "chat") as person:
        await person.press("h", "v", "L")
        await person.fill("openai:test")
        await person.press("enter")
        await person.sees("the conversation and the bundle")
        assert not server.requests
        await person.press("y")
        await person.sees("✓ Passed", "2 of 2 right")


async def test_a_rating_can_say_that_the_chat_erred(empty_library):
    empty_library.add([chat(*MESSAGES)])
    async with using(empty_library, "chat") as person:
        await person.press("h", "r", "3")
    assert (feedback.learned().wrong, feedback.weights()) == (1, {})
