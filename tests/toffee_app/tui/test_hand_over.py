import pytest

from bundles.render import render
from bundles.tokens import count_tokens
from tests.toffee_app.tui.driving import using
from toffee_app.keys import bundle_files
from toffee_app.review import feedback
from toffee_app.review.session import Review
from toffee_app.tui.widgets.pager import Pager

pytestmark = pytest.mark.anyio


async def test_the_text_shown_is_the_text_copied_and_saved(library, copied, tmp_path):
    async with using(library, "shop") as person:
        await person.press("h")
        await person.click("Claude")
        await person.press("b", "3", "enter")
        await person.sees("cannot hold")
        await person.fill("230")
        await person.press("enter", "c", "s", "enter")
        await person.sees("Signed and saved")
        shown = person.app.screen.query_one(Pager).text.plain
        await person.press("s", "enter")
        await person.sees("Replace the file?")
        await person.press("escape", "escape")
        await person.sees("What carries over")
    saved = bundle_files.load(tmp_path / "orders-for-the-bakery.toffee")
    assert copied == [shown] == [render(saved)]
    assert saved.target == "claude"
    assert count_tokens(shown) <= 230
    assert saved.budget == 230


async def test_the_text_alone_is_saved_but_never_over_an_imported_file(empty_library, copied, tmp_path):
    (source := tmp_path / "chat.md").write_text(said := "User: Is rye dense?\n\nAssistant: Quite.\n")
    async with using(empty_library, source) as person:
        await person.press("h", "c")
        for name, outcome in (("chat.md", "is also the input"), ("out.md", "Saved the text")):
            await person.press("s")
            await person.fill(name)
            await person.press("enter")
            await person.sees(outcome)
        await person.press("right", "c")
        await person.sees("tokens for ChatGPT")
        assert "key" not in person.screen_text
    assert (source.read_text(), (tmp_path / "out.md").read_text("utf-8")) == (said, f"{copied[0]}\n")


async def test_a_past_bundle_shows_whether_its_signature_holds(library, copied):
    library.bundles.add(Review.open(library, ["garden"]).bundle())
    changed = library.bundles.add(Review.open(library, ["shop"]).bundle())
    with library.database.write() as connection:
        connection.execute("UPDATE bundles SET file = replace(file, 'PostgreSQL', 'Oracle') WHERE id = ?", (changed,))
    async with using(library) as person:
        await person.press("4", "c")
        await person.sees("Not verified")
        assert "Oracle" not in person.screen_text
        assert copied == []
        await person.press("d", "y")
        await person.sees("The signature holds", "Which herbs like shade?")
        await person.press("c")
    assert "Which herbs like shade?" in copied[0]


async def test_a_sealed_file_opens_with_its_passphrase(library, tmp_path):
    bundle_files.save(Review.open(library, ["shop"]).bundle(), tmp_path / "shop.toffee", "warm rye loaves")
    async with using(library, tmp_path / "shop.toffee") as person:
        await person.sees("shop.toffee is sealed")
        await person.fill("warm rye loaves")
        await person.press("enter")
        await person.sees("The signature holds", "PostgreSQL")


async def test_a_rating_moves_the_weights_until_they_are_reset(library):
    async with using(library, "shop") as person:
        await person.press("h", "r", "2", "4", "w")
        weight = feedback.weights()["preference"]
        assert weight > 1
        await person.sees(f"Preferences        ×{weight:.2f}", "1 rating")
        await person.press("r", "y")
        await person.sees("0 ratings")
    assert feedback.weights() == {}
