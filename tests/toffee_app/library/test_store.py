import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bundles.errors import BundleError
from bundles.model import Bundle, Item, Source
from parsers.errors import ParseError
from parsers.model import Conversation, Turn
from tests.chats import chat
from tests.toffee_app.library.exports import contents, hits, rows, write_export
from toffee_app.errors import ToffeeError
from toffee_app.library import schema
from toffee_app.library.exchanges import space_cjk
from toffee_app.library.store import Library


def bundle_of(*ids, text="Use quokkadb"):
    sources = [Source(id=each, platform="messages") for each in ids]
    return Bundle(title="Plan", sources=sources, items=[Item(id="1", kind="decision", text=text, source=ids[0])])


def test_a_newer_export_adds_new_and_continued_conversations(library):
    library.add([chat("a", "b", id="one"), chat("c", "d", id="two")])
    report = library.add([chat("a", "b", "e", "f", id="one"), chat("c", "d", id="two"), chat("g", id="three")])
    assert (report.added, report.updated, report.unchanged) == (1, 1, 1)
    assert contents(library) == {"one": ["a", "b", "e", "f"], "two": ["c", "d"], "three": ["g"]}


@pytest.mark.parametrize("updated", [None, 100.0, 200.0, 300.0])
def test_a_copy_with_fewer_turns_never_shortens_a_conversation(library, updated):
    library.add([chat("a", "b", "c", "d", updated=200.0)])
    library.add([chat("a", "b", updated=updated)])
    library.add([chat("c", "d", updated=updated)])
    assert contents(library) == {"chat": ["a", "b", "c", "d"]}


@pytest.mark.parametrize("message_id", ["", "m1"])
def test_an_answer_saved_half_written_is_completed_and_stays_so(library, message_id):
    half, whole = chat("a", "First"), chat("a", "First, then")
    half.turns[1].id = whole.turns[1].id = message_id
    for conversation in (half, whole, half):
        library.add([conversation])
    assert contents(library) == {"chat": ["a", "First, then"]}


def test_the_newer_branch_wins_in_either_order(library):
    old, new = chat("a", "b", "stale", "d", created=1.0, updated=1.0), chat("a", "b", "fresh", created=1.0, updated=2.0)
    for conversation in (old, new, old):
        library.add([conversation])
    assert contents(library) == {"chat": ["a", "b", "fresh"]}
    assert hits(library, "stale") == []


def test_different_chats_that_share_an_id_are_both_kept_once(library):
    for conversation in [chat("tea", "a", updated=1.0), chat("taxes", "b", updated=2.0)] * 2:
        library.add([conversation])
    library.add([chat("taxes", "b", "more", updated=3.0)])
    assert sorted(contents(library).values()) == [["taxes", "b", "more"], ["tea", "a"]]


def test_a_rename_is_taken_up_and_not_undone_by_an_older_export(library):
    for title, updated in (("Old", 1.0), ("New", 2.0), ("Old", 1.0)):
        library.add([chat("a", "b", title=title, updated=updated)])
    assert [entry.title for entry in library.entries()] == ["New"]


def test_exchange_ids_stay_while_unchanged_and_are_never_reused(library):
    library.add([chat("a", "b", "c")])
    library.add([chat("a", "b", "c", "d")])
    assert rows(library, "SELECT id, first_turn, last_turn FROM exchanges") == [(1, 0, 1), (3, 2, 3)]
    library.delete(["chat"])
    library.add([chat("a", "b")])
    assert rows(library, "SELECT id FROM exchanges") == [(4,)]


@settings(max_examples=25)
@given(st.lists(st.tuples(st.sampled_from("xy"), st.lists(st.sampled_from(["ant", "bee"]), min_size=1, max_size=6))))
def test_the_index_matches_the_transcripts_after_any_imports(tmp_path_factory, versions):
    with Library(tmp_path_factory.mktemp("index") / "library.db") as library:
        library.add([chat(*words, id=name, updated=when + 1.0) for when, (name, words) in enumerate(versions)])
        expected = [
            (name, turn)
            for name, turns in contents(library).items()
            for turn in range(0, len(turns), 2)
            if "ant" in turns[turn : turn + 2]
        ]
        assert hits(library, "ant") == sorted(expected)


def test_the_index_stems_splits_cjk_and_leaves_out_tool_output(library):
    said = [("attachment", "invoice"), ("user", "running 数据库Redis"), ("tool", "noise"), ("assistant", "Café")]
    library.add([Conversation("c", "T", "codex", [Turn(role, text, n) for n, (role, text) in enumerate(said)])])
    for word in ("runs", "redis", "cafe", "invoice", f'"{space_cjk("数据")}"'):
        assert hits(library, word) == [("c", 0)]
    assert hits(library, "noise") == []


def test_delete_leaves_no_trace_on_disk(library, toffee_home, tmp_path):
    library.add(write_export(tmp_path / "export.json", 50))
    library.add([chat("quokkadb " * 2000, "early", title="quokkadb")])
    library.add([chat("quokkadb " * 2000, "early", "more quokkadb", title="quokkadb")])
    library.bundles.add(bundle_of("chat", "chat-1"))

    def on_disk():
        return b"".join(path.read_bytes() for path in toffee_home.glob("library.db*"))

    assert b"uokkadb" in on_disk()
    library.delete(["chat"])
    assert b"uokkadb" not in on_disk()
    assert library.bundles.entries() == []
    assert len(hits(library, "common")) == 100


def test_deleting_an_unknown_id_deletes_nothing(library):
    library.add([chat("a")])
    with pytest.raises(ToffeeError, match="no conversation"):
        library.delete(["chat", "other"])
    assert hits(library, "a") == [("chat", 0)]


def test_the_same_file_is_not_parsed_again_until_something_is_deleted(library, tmp_path, monkeypatch):
    export = write_export(tmp_path / "export.json", 20, words=3000)
    first = library.add(export)
    with monkeypatch.context() as patch:
        patch.setattr("parsers.reader.read_source", None)
        again = library.add(export)
    assert (again.unchanged, again.ids) == (20, first.ids)
    library.delete(["chat-3"])
    assert library.add(export).added == 1


def test_a_cancelled_import_keeps_what_it_read_and_can_be_finished(library, tmp_path):
    export, seen = write_export(tmp_path / "export.json", 20, words=3000), []
    report = library.add(export, progress=lambda report: seen.append(report.read), cancelled=lambda: len(seen) >= 5)
    assert (report.cancelled, report.added, seen[:5]) == (True, 5, [1, 2, 3, 4, 5])
    assert library.add(export).added == 15


def test_what_was_read_before_a_parse_error_is_kept(library):
    def cut_short():
        yield chat("a")
        raise ParseError("cut short")

    with pytest.raises(ParseError):
        library.add(cut_short())
    assert "chat" in library


def test_threads_share_one_library(library):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: library.add([chat("a", id=f"c{number}")]), range(12)))
    assert len(library.entries()) == 12


@pytest.mark.skipif(os.name == "nt", reason="POSIX modes")
def test_only_the_owner_can_read_the_library(library, toffee_home):
    library.add([chat("a")])
    assert {path.stat().st_mode & 0o077 for path in (toffee_home, *toffee_home.iterdir())} == {0}


def test_a_migration_applies_once_and_whole(library, monkeypatch):
    library.add([chat("a")])
    released = list(schema.MIGRATIONS)
    monkeypatch.setattr(schema, "MIGRATIONS", [*released, ["CREATE TABLE extra (x)", "NOT SQL"]])
    with pytest.raises(ToffeeError):
        Library()
    monkeypatch.setattr(schema, "MIGRATIONS", [*released, ["CREATE TABLE extra (x)"]])
    for _ in range(2):
        with Library() as upgraded:
            assert (contents(upgraded), rows(upgraded, "SELECT * FROM extra")) == ({"chat": ["a"]}, [])


def test_past_bundles_are_listed_once_and_verified_when_opened(library):
    library.add([chat("a")])
    first = library.bundles.add(bundle_of("chat"))
    library.bundles.add(bundle_of("chat", text="Use files"))
    assert library.bundles.add(bundle_of("chat")) == first
    assert len(library.bundles.entries()) == 2
    assert library.bundles.open(first).items[0].text == "Use quokkadb"
    with library.database.write() as connection:
        connection.execute("UPDATE bundles SET file = replace(file, 'quokkadb', 'mongodb')")
    with pytest.raises(BundleError):
        library.bundles.open(first)
