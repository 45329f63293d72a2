import pytest

from bundles.model import Bundle, Item, Source
from tests.toffee_app.tui.driving import using
from toffee_app.memory import feeding, projects
from toffee_app.search.background import BackgroundIndex
from toffee_app.search.searcher import Searcher
from toffee_app.tui.widgets.transcript import Transcript

pytestmark = pytest.mark.anyio


async def test_a_hit_opens_at_its_turn_and_filters_narrow_the_hits(library, monkeypatch):
    monkeypatch.setattr("toffee_app.tui.app.ToffeeApp.start_indexing", lambda app: app.index.start())
    monkeypatch.setattr("toffee_app.search.background._NICENESS", 0)  # or a busy machine would starve it
    async with using(library) as person:
        await person.press("2")
        await person.until(lambda: not person.app.index.is_running)
        assert Searcher(library).pending() == 0, person.app.index.failure
        await person.fill("boil an egg")
        await person.press("enter", "enter")
        await person.sees("Read  Train to Lisbon")
        assert [passage.turn for passage in person.app.screen.query_one(Transcript).passages] == [2]
        await person.press("escape", "slash")
        await person.fill("")
        await person.press("enter", "p", "3")
        await person.until(lambda: {hit.conversation for hit in person.rows.rows} == {"garden"})
        await person.press("x", "r", "down", "enter")
        room = Searcher(library).rooms()[0]
        await person.sees(f"room: {room.name}")
        await person.until(lambda: len(person.rows.rows) == room.exchanges)
        await person.press("space", "b")
        await person.sees("What carries over")


def test_indexing_that_fails_says_why(toffee_home):
    toffee_home.mkdir()
    (toffee_home / "library.db").write_text("not a database, though long enough to be taken for one")
    index = BackgroundIndex()
    index.start()
    index._process.wait()
    assert "is damaged" in index.failure
    index.stop()


async def test_a_review_feeds_a_memory_that_can_be_changed_and_copied(library, copied):
    async with using(library, "shop") as person:
        await person.press("m")
        await person.fill("bakery")
        await person.press("enter", "3")
        await person.sees("bakery", "● Switch to PostgreSQL", "Always use type hints.")
        await person.press("enter")
        while person.app.screen.focused.current.item.text != "Switch to PostgreSQL":
            await person.press("down")
        await person.press("e", *" 16", "enter")
        await person.sees("● Switch to PostgreSQL 16", "was: Switch to PostgreSQL")
        await person.press("c", "enter")
        assert "PostgreSQL 16" in copied[0]
        await person.press("d", "y")
        await person.stops_seeing("PostgreSQL 16")
    assert not any("16" in item.text for item in projects.get("bakery").items)


async def test_a_recurring_preference_joins_the_profile_and_then_a_bundle(library, copied):
    for name in ("blog", "shop"):
        projects.add(name, "Answer in British English.", "preference")
    async with using(library) as person:
        await person.press("3", "G")
        await person.sees("Offered", "in blog, shop")
        await person.press("enter", "enter", "1", "enter", "h", "c", "p", "c")
    assert ["British English" in text for text in copied] == [False, True]


async def test_one_key_accepts_or_dismisses_a_suggestion(library):
    said = ["Invoices must be numbered by year", "Refunds must go by bank transfer"]
    items = [Item(kind="decision", text=text, source="s", turns=[n], likely=True) for n, text in enumerate(said)]
    feeding.merge("shop", Bundle(title="", sources=[Source(id="s", platform="messages")], items=items))
    async with using(library) as person:
        await person.press("3", "enter")
        await person.sees("Suggested", "2 to check")
        await person.press("d", "y")
        await person.sees("● Invoices must be numbered")
    assert [item.text for item in (*projects.get("shop").items, *projects.get("shop").suggestions)] == said[:1]
