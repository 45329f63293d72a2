import pytest

from pipeline.summary.request import request
from tests.toffee_app.tui import fixed
from tests.toffee_app.tui.driving import using

pytestmark = pytest.mark.anyio

SUMMARY = "## Decisions\r- Orders are kept in PostgreSQL.\r- Totals are worked out in `billing.py`.\r"


@pytest.fixture(autouse=True)
def shop(empty_library):
    empty_library.add([fixed.SHOP])


async def test_the_request_goes_out_and_its_answer_is_checked(empty_library, copied, toffee):
    async with using(empty_library, "shop", size=(80, 24)) as person:
        await person.press("s")
        assert copied == [request()]
        await person.paste(SUMMARY)
        await person.sees("Not found in the chat", "not found: billing.py", "● Orders are kept in PostgreSQL.")
        await person.press("x", "c")
        assert toffee("pack", "shop").stdout.rstrip("\n") == copied[1]
        await person.press("s", "x")
        await person.stops_seeing("Orders are kept")
    assert "Orders are kept in PostgreSQL" in copied[1]
    assert "billing.py" not in copied[1]


async def test_the_request_itself_is_refused_and_a_dropped_file_is_read(empty_library, tmp_path):
    (file := tmp_path / "summary.md").write_text(SUMMARY.replace("\r", "\r\n"), encoding="utf-16")
    async with using(empty_library, "shop") as person:
        await person.press("s")
        await person.paste(request())
        await person.sees("That is the request")
        await person.press("s")
        await person.paste(str(file))
        await person.sees("Orders are kept in PostgreSQL.")


async def test_a_paste_on_the_review_is_a_summary_or_another_chat(empty_library):
    async with using(empty_library, "shop") as person:
        await person.paste(SUMMARY)
        await person.press("1")
        await person.sees("Orders are kept in PostgreSQL.")
        await person.press("u")
        await person.stops_seeing("Orders are kept")
        await person.paste("You said:\rWhy is the sky blue?\rChatGPT said:\rAir scatters blue light.\r")
        await person.press("2")
        await person.sees("Review  Why is the sky blue?")
