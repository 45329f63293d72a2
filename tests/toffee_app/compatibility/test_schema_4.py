"""A library of schema 4, and a memory with suggestions. Never regenerate them: later releases must open them."""

import shutil
from pathlib import Path

import pytest

from toffee_app.library.store import Library
from toffee_app.memory import projects
from toffee_app.memory.conflicts import conflicts
from toffee_app.search.filters import Filters
from toffee_app.search.searcher import Searcher


@pytest.fixture(autouse=True)
def home(toffee_home):
    shutil.copytree(Path(__file__).parents[1] / "fixtures" / "schema-4", toffee_home, copy_function=shutil.copyfile)


def test_the_library_keeps_its_correction_its_drop_and_its_index():
    with Library() as library:
        assert library.corrections("till").hidden == {"Bluebell"}
        searcher = Searcher(library)
        searcher.index()
        snippet = searcher.search("receipts")[0].snippet
        assert ("ten years" in snippet, "Bluebell" in snippet, "Zebedee" in snippet) == (True, False, False)
        assert "PostgreSQL" in searcher.search("till", Filters(kind="decision"))[0].items[0].text


def test_the_memory_keeps_its_suggestion_its_dates_and_what_was_settled():
    shop = projects.get("shop")
    assert [item.text for item in shop.active[1:]] == ["Use Redis", "Use Memcached"]
    assert "Receipts must be kept for ten years." in [item.text for item in shop.suggestions]
    assert (shop.time_of(shop.active[0]), conflicts(shop)) == (1_749_900_000, {})
