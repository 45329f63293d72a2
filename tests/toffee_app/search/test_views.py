"""Search shows only the redacted view, follows it as it changes, and repairs what the first release stored."""

import msgspec
import pytest

from bundles.model import Passage
from pipeline.distil.model import Distilled
from tests.chats import chat
from toffee_app.library.store import Library
from toffee_app.review.session import Review
from toffee_app.search import indexing
from toffee_app.search.filters import Filters
from toffee_app.search.searcher import Searcher

SECRET = "Harbor7xq_2291"
BARE = ("What do I type at the migration prompt?", f"At the migration prompt, type {SECRET} exactly.")
NAMED = (f"My .env has DB_PASSWORD={SECRET}.", "Fine.")


@pytest.fixture
def library():
    with Library() as library:
        yield library


def everything(searcher):
    hits = [*searcher.search("migration prompt"), *searcher.distilled("chat")]
    return msgspec.json.encode([hits, searcher.rooms(everything=True)]).decode().lower()


@pytest.mark.parametrize("is_indexed", [False, True])
def test_a_secret_named_in_another_exchange_is_not_shown(library, is_indexed):
    library.add([chat(*NAMED, *BARE, title=f"About {SECRET}")])
    searcher = Searcher(library)
    if is_indexed:
        searcher.index()
    assert "migration prompt" in everything(searcher)
    assert "harbor7xq" not in everything(searcher)


@pytest.mark.parametrize(
    "change", [lambda library: library.add([chat(*BARE, *NAMED)]), lambda library: library.hide("chat", SECRET)]
)
def test_a_secret_that_is_recognised_after_indexing_goes_at_once(library, change):
    library.add([chat(*BARE)])
    searcher = Searcher(library)
    searcher.index()
    assert "harbor7xq" in everything(searcher)
    change(library)
    assert "harbor7xq" not in everything(searcher)
    searcher.index()
    assert "harbor7xq" not in everything(searcher)
    assert searcher.distilled("chat")[0].core


def test_work_on_a_conversation_that_changed_meanwhile_is_not_saved(library):
    library.add([chat(*BARE)])
    searcher = Searcher(library)
    searcher.index(lambda done, total: library.hide("chat", SECRET))
    assert searcher.pending() == 1
    assert "harbor7xq" not in everything(searcher)


@pytest.mark.parametrize(
    ("engine", "core", "is_kept"),
    [("local", f"type {SECRET}", False), ("a:model", f"Told to type {SECRET}", False), ("a:model", "Signed in", True)],
)
def test_what_the_first_release_distilled_is_kept_only_if_it_is_clean(library, engine, core, is_kept):
    library.add([chat(*BARE, *NAMED)])
    with library.database.write() as connection:
        old = msgspec.json.encode(Distilled(core, "", [], []))
        connection.execute("INSERT INTO distilled (exchange, engine, json) VALUES (1, ?, ?)", (engine, old))
        connection.execute("INSERT INTO rooms VALUES (1, ?)", (core.split()[-1],))
    searcher = Searcher(library)
    assert "harbor7xq" not in everything(searcher)
    searcher.index()
    assert "harbor7xq" not in everything(searcher)
    assert (searcher.distilled("chat")[0].core == core, searcher.pending()) == (is_kept, 0)


def test_a_query_for_decisions_runs_no_engine_and_follows_review(library, monkeypatch):
    library.add([chat("Let's use JWT for auth instead of cookies.", "Fine.")])
    searcher = Searcher(library)
    searcher.index()
    review = Review.open(library, ["chat"])
    with monkeypatch.context() as patch:
        patch.delattr("toffee_app.review.session.Review")
        assert searcher.index() == 0
        assert "JWT" in searcher.search("what did I decide about auth")[0].items[0].text
    review.drop(next(item.id for item in review.items if item.kind == "decision"))
    searcher.index()
    assert searcher.search("auth", Filters(kind="decision")) == []


def test_another_release_makes_its_own_views(library, monkeypatch):
    library.add([chat(*BARE)])
    Searcher(library).index()
    monkeypatch.setattr(indexing, "edition", lambda: "next")
    assert (Searcher(library).index(), Searcher(library).pending()) == (1, 0)


def test_words_dropped_in_review_are_in_no_hit(library):
    library.add([chat("What do I type at the migration prompt? My colleague Zebedee was dismissed.", "Type yes.")])
    searcher = Searcher(library)
    searcher.index()
    assert "zebedee" in everything(searcher)
    Review.open(library, ["chat"]).change_passage("drop", Passage(0, 40, 75))
    assert "zebedee" not in everything(searcher)
    searcher.index()
    assert "zebedee" not in everything(searcher)
