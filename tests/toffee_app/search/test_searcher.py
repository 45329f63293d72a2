from datetime import date

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.chats import chat
from toffee_app.errors import ToffeeError
from toffee_app.library.store import Library
from toffee_app.search.about import conversations_about
from toffee_app.search.filters import Filters, parse_days
from toffee_app.search.searcher import Searcher


def chats_of(hits):
    return {hit.conversation for hit in hits}


def test_a_hit_opens_at_the_turn_that_holds_the_words(searcher):
    hit = searcher.search("rotating keys")[0]
    assert (hit.conversation, hit.turns, hit.turn) == ("auth", [2, 3], 3)
    assert "rotate the keys" in hit.snippet


@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        ("dog", "pet"),
        ("invoice_key_unique", "billing"),
        ("数据库查询", "zh"),
        ("索", "zh"),
        ("認証のライブラリ", "ja"),
        ("ａｒｇｏｎ２", "ja"),
        ('"webhook" AND (NEAR* -x:', "billing"),
    ],
)
def test_finds_by_meaning_and_in_any_script(searcher, query, wanted):
    assert searcher.search(query)[0].conversation == wanted


@pytest.mark.parametrize("query", ["volcano", "???", "火山", "98765"])
def test_what_is_not_there_is_not_found(searcher, query):
    assert searcher.search(query) == []


@pytest.mark.parametrize("mode", ["verbatim", "distilled"])
def test_each_half_of_the_fusion_works_alone(searcher, mode):
    assert searcher.search("billing webhook", mode=mode)[0].conversation == "billing"


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(st.characters(exclude_categories=())))
def test_any_characters_are_a_valid_query_or_filter(searcher, text):
    assert "billing" in chats_of(searcher.search(f"idempotency {text}"))
    assert len(searcher.search(text, Filters(room=text, file=text, platform=text), limit=2)) <= 2


@pytest.mark.parametrize(
    ("filters", "wanted"),
    [
        (Filters(platform="Claude"), {"billing"}),
        (Filters(since=date(2025, 3, 15)), {"billing"}),
        (Filters(until=date(2025, 3, 14)), {"auth"}),
        (Filters(room="Billing"), {"billing"}),
        (Filters(file="auth.py"), {"auth"}),
        (Filters(file="src\\*.PY"), {"auth"}),
        (Filters(file="uth.py"), set()),
    ],
)
def test_filters(searcher, filters, wanted):
    assert chats_of(searcher.search("", filters)) == wanted
    assert chats_of(searcher.search("auth billing", filters)) == wanted


def test_days():
    assert parse_days("2024-02") == (date(2024, 2, 1), date(2024, 2, 29))
    assert parse_days("2025") == (date(2025, 1, 1), date(2025, 12, 31))
    assert (date.today() - parse_days("2w")[0]).days == 14
    with pytest.raises(ToffeeError, match="not a date"):
        parse_days("2025-13")


def test_a_question_about_decisions_puts_the_decision_first(searcher):
    first, *others = searcher.search("What did I decide about auth?")
    assert first.turns == [2, 3]
    assert "JWT" in first.items[0].text
    assert others
    assert [hit.turns for hit in searcher.search("auth", Filters(kind="decision"))] == [[2, 3]]


def test_keywords_work_before_indexing_and_a_stopped_index_carries_on(library):
    searcher = Searcher(library)
    assert searcher.search("idempotency")[0].core == ""
    steps = []
    assert searcher.index(lambda *step: steps.append(step), cancelled=lambda: bool(steps)) == 2
    assert (steps, searcher.pending()) == ([(2, 7)], 5)
    assert searcher.index() == 5
    assert chats_of(searcher.search("dog")) == {"pet"}


def test_another_connection_can_import_and_delete_during_indexing(library):
    def interfere(done, total):
        with Library() as other:
            if "billing" in other:
                other.delete(["billing", "pet"])
                other.add([chat("Name a volcano.", "Etna.", id="new")])

    searcher = Searcher(library)
    searcher.index(interfere)
    assert searcher.pending() == 1
    assert chats_of(searcher.search("volcano webhook puppy")) == {"new"}


def test_an_open_searcher_follows_a_continued_conversation(library, searcher):
    library.add([chat("Name a volcano.", "Etna.", id="new")])
    assert searcher.search("volcano")[0].turns == [0, 1]
    library.add([chat("Name a volcano.", "Etna.", "And a glacier?", "Aletsch.", id="new")])
    assert searcher.search("glacier")[0].turns == [2, 3]


def test_deleting_removes_distilled_text_and_vectors_from_the_disk(library, searcher, toffee_home):
    with library.database.read() as connection:
        traces = connection.execute(
            """SELECT json, vector, sketch FROM exchanges JOIN distilled d ON d.exchange = id
            JOIN vectors v ON v.exchange = id JOIN sketches s ON s.exchange = id WHERE conversation = 'pet'"""
        ).fetchone()

    def on_disk():
        data = b"".join(path.read_bytes() for path in toffee_home.glob("library.db*") if "shm" not in path.name)
        return [trace in data for trace in (*traces, b"zanzibar")]

    assert all(on_disk())
    assert searcher.search("dog")
    library.delete(["pet"])
    assert not any(on_disk())
    assert searcher.search("dog") == []


def test_about_leaves_out_passing_mentions(library):
    assert [conversation.id for conversation in conversations_about("the billing service")] == ["billing"]
    with pytest.raises(ToffeeError, match="No conversation"):
        conversations_about("volcano")


def test_about_joins_the_title_with_the_text(library):
    filler = ["Which region is nearest?", "Belgium."] * 3
    uses = ["It is written in Django.", "Run Django in a container.", *filler, "And Django's files?", "In a bucket."]
    aside = [*filler, "Name a framework.", "Django.", *filler, "Name a business.", "A webshop.", *filler]
    library.add([chat(*uses, id="shop", title="Google Cloud Webshop Architecture"), chat(*aside, id="aside")])
    assert [conversation.id for conversation in conversations_about("Django webshop")] == ["shop"]


@pytest.mark.parametrize("is_one_chat", [True, False])
def test_a_change_of_mind_ranks_above_what_it_replaced(library, searcher, is_one_chat):
    first = ["Let's use MongoDB for the ledger database.", "MongoDB suits the ledger database."]
    aside = ["Name a colour.", "Teal."]
    second = [f"Let's use PostgreSQL instead of MongoDB{'' if is_one_chat else ' for the ledger'}.", "Fine."]
    if is_one_chat:
        library.add([chat(*first, *aside, *second, id="ledger")])
    else:
        library.add([chat(*first, id="old", updated=1000.0), chat(*second, id="new", updated=2000.0)])
    searcher.index()
    new, old = searcher.search("What did I decide about the ledger database?")[:2]
    assert ("PostgreSQL" in new.items[0].text, "MongoDB for the ledger" in old.snippet) == (True, True)


def test_a_change_of_plan_that_names_no_subject_ranks_above_the_choice_before_it(library, searcher):
    first = ["We'll go with Lisbon for the holiday.", "Stay in Alfama."]
    library.add([chat(*first, "What do I pack?", "A hat.", "Change of plan, we're going with Madeira.", "Fine.")])
    searcher.index()
    new, old = searcher.search("What did I decide about the holiday?")[:2]
    assert ("Madeira" in new.snippet, "Lisbon" in old.snippet) == (True, True)


def test_a_switch_in_another_chat_ranks_above_the_choice_that_it_names(library, searcher):
    first = chat("Let's go with Auth0 for authentication.", "Create a tenant.", id="old", updated=1000.0)
    second = chat("We're switching to Keycloak for login, Auth0 is too dear.", "OK.", id="new", updated=2000.0)
    library.add([first, second])
    searcher.index()
    assert [hit.conversation for hit in searcher.search("What did I decide about auth?")[:2]] == ["new", "old"]


def test_only_rooms_that_hold_several_chats_are_listed(library, searcher):
    library.add(
        [chat("How do I index a Postgres table?", "Use a SQL index.", id=f"db{n}", title=f"T{n}") for n in (1, 2)]
    )
    searcher.index()
    assert "databases" in [room.name for room in searcher.rooms()]
    assert min(room.conversations for room in searcher.rooms()) >= 2
    assert min(room.conversations for room in searcher.rooms(everything=True)) == 1
