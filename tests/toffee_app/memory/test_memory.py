import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import to_builtins

from bundles.model import Bundle, Item, Source
from bundles.render import render
from bundles.tokens import count_tokens
from tests.chats import chat
from toffee_app.errors import ToffeeError
from toffee_app.library.store import Library
from toffee_app.memory import feeding, profile, projects, recall, store
from toffee_app.memory.intake import take_in

OLD = chat("Let's use MongoDB for storage.", "Fine.", id="old", updated=1000.0)
NEW = chat("Let's use PostgreSQL instead of MongoDB for storage.", "Fine.", id="new", updated=2000.0)


def texts(name):
    return [item.text for item in projects.get(name).active]


def add(name, text, kind="fact", **options):
    return projects.add(name, text, kind, **options).added[0]


def bundle_of(source, *items, updated=None):
    sources = [Source(id=source, platform="messages", updated=updated)]
    return Bundle(title="", sources=sources, items=[Item(source=source, **fields) for fields in items])


@pytest.mark.parametrize("order", [(OLD, NEW), (NEW, OLD)])
def test_the_newer_decision_wins_in_whichever_order_they_are_fed(order):
    for conversation in order:
        feeding.feed("shop", [conversation])
    old, new = sorted(projects.get("shop").items, key=lambda item: item.source == "new")
    assert (old.status, old.superseded_by, new.status) == ("superseded", new.id, "active")
    assert "PostgreSQL" in new.text
    assert feeding.feed("shop", order) == ([], [], [])


def test_a_restored_item_stays_and_a_forgotten_one_stays_away():
    feeding.feed("shop", [OLD, NEW])
    old, new = projects.get("shop").items
    projects.restore("shop", old.id)
    feeding.feed("shop", [OLD, NEW])
    assert len(texts("shop")) == 2
    projects.forget("shop", [new.id[:6]])
    feeding.feed("shop", [OLD, NEW])
    assert "PostgreSQL" not in store.memory_path().read_text(encoding="utf-8")


def test_a_later_schema_replaces_the_one_of_that_name():
    for source, columns in (("one", "id INT"), ("two", "id INT, total INT")):
        code = f"CREATE TABLE orders ({columns});\nCREATE TABLE users (id INT);"
        feeding.merge("shop", bundle_of(source, {"kind": "code", "text": code}))
    assert sorted(texts("shop")) == ["CREATE TABLE orders (id INT, total INT);", "CREATE TABLE users (id INT);"]


def test_by_hand_a_choice_supersedes_its_rival_or_the_item_named():
    add("shop", "Use tabs", "preference")
    add("shop", "Use spaces instead of tabs", "preference")
    add("shop", "The limit is 20", replaces=[add("shop", "The limit is 10").id])
    assert texts("shop") == ["Use spaces instead of tabs", "The limit is 20"]


def test_an_edit_reaches_whoever_merges_the_memory_again():
    item = add("mine", "Prices are in euros")
    before = feeding.export("mine")
    feeding.merge("theirs", before)
    projects.edit("mine", item.id, "Prices are in cents")
    feeding.merge("theirs", feeding.export("mine"))
    feeding.merge("theirs", before)
    assert texts("theirs") == ["Prices are in cents"]


CHOICES = ["Use Redis", "Use Kafka instead of Redis", "Use Redis instead of Kafka", "Use Go", "Limit it to 5 rows"]
SAID = st.lists(st.tuples(st.sampled_from(CHOICES), st.integers(1, 4), st.integers(0, 3)), max_size=6)


@given(SAID, SAID)
def test_taking_the_same_items_in_twice_changes_nothing(known, incoming):
    project, sources = store.Project("p"), [Source(id=str(n), platform="x", updated=n) for n in range(1, 5)]
    for said in (known, incoming):
        items = [Item(kind="decision", text=text, source=str(n), turns=[turn]) for text, n, turn in said]
        take_in(project, items, sources)
    once = to_builtins(project)
    assert take_in(project, items, sources) == ([], [], [])
    assert to_builtins(project) == once


def test_a_sealed_memory_merges_elsewhere_once_and_a_changed_one_never(toffee, tmp_path, monkeypatch):
    feeding.feed("shop", [OLD, NEW])
    sealed, signed = tmp_path / "sealed.toffee", tmp_path / "signed.toffee"
    monkeypatch.setenv("TOFFEE_PASSPHRASE", "a long enough phrase")
    toffee("memory", "export", "shop", sealed, "--passphrase")
    toffee("memory", "export", "shop", signed)
    signed.write_bytes(signed.read_bytes().replace(b"PostgreSQL", b"Oracle"))
    assert toffee("memory", "merge", "shop", signed).exit_code == 1
    monkeypatch.setenv("TOFFEE_HOME", str(tmp_path / "elsewhere"))
    assert "Remembered 1 new" in toffee("memory", "merge", "ours", sealed).stderr
    once = store.memory_path().read_bytes()
    assert "Nothing new" in toffee("memory", "merge", "ours", sealed).stderr
    assert store.memory_path().read_bytes() == once
    assert "superseded by" in toffee("memory", "list", "ours", "--history").stdout


def test_rendering_keeps_to_the_budget_and_favours_the_task(tmp_path):
    add("shop", "Refunds need a manager's approval")
    rules = [{"kind": "fact", "text": f"Warehouse shelf {n} must hold at most {n + 5} crates"} for n in range(200)]
    feeding.merge("shop", bundle_of("rules", *rules))
    projects.link("shop", tmp_path)
    assert 1300 < count_tokens(recall.for_directory(tmp_path)) <= 1500
    assert "Refunds" in recall.for_directory(tmp_path, "reimburse a customer's payment", budget=75)
    assert "Refunds" not in recall.for_directory(tmp_path, "stack crates", budget=75)
    projects.pin("shop", projects.get("shop").items[0].id)
    assert "Refunds" in recall.for_directory(tmp_path, "stack crates", budget=75)


def test_a_folder_gets_the_nearest_linked_memory_or_its_repositorys(tmp_path, toffee_home):
    for folder in ("shop/.git", "shop/api/src", "shop/web", "other"):
        (tmp_path / folder).mkdir(parents=True)
    assert (recall.for_directory(tmp_path), toffee_home.exists()) == ("", False)
    add("Shop", "Prices are in cents")
    projects.link("api", tmp_path / "shop/api")
    assert recall.project_at(tmp_path / "shop/api/src").name == "api"
    assert "cents" in recall.for_directory(tmp_path / "shop/web")
    assert recall.for_directory(tmp_path / "other") == ""


def test_a_recurring_preference_is_offered_and_then_joins_any_bundle():
    for name, wordings in {
        "a": ["Always use British spelling", "Use emoji", "Keep answers short"],
        "b": ["Use British spelling, please.", "Do not use emoji", "Keep answers short"],
    }.items():
        for text in wordings:
            add(name, text, "preference")
    spelling, short = profile.offers()
    assert (spelling.item.text, spelling.projects) == ("Always use British spelling", ["a", "b"])
    profile.accept(spelling.item.id)
    profile.decline(short.item.id)
    assert profile.offers() == []
    assert "British" in render(recall.with_profile(Bundle(title="Any", budget=200)))


def test_writers_do_not_lose_each_others_items():
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: add("shop", f"Rule {n}"), range(8)))
    assert len(texts("shop")) == 8


def test_secrets_are_not_stored():
    key = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iLxY12"
    add("shop", f"Deploy with {key}", "decision", reason=f"{key} works")
    assert key not in store.memory_path().read_text(encoding="utf-8")


@pytest.mark.parametrize(("content", "cause"), [("{", "damaged"), ('{"format": "toffee-memory/2"}', "newer")])
def test_a_file_that_cannot_be_read_is_left_alone(toffee_home, content, cause):
    toffee_home.mkdir()
    store.memory_path().write_text(content)
    with pytest.raises(ToffeeError, match=cause):
        add("shop", "Anything")
    assert store.memory_path().read_text() == content


def test_the_commands(toffee):
    item_id = toffee("memory", "add", "shop", "-", stdin="Prices are in euros\n").stdout.split()[0]
    toffee("memory", "edit", "shop", item_id, "Prices are in cents")
    toffee("memory", "rename", "shop", "store")
    assert json.loads(toffee("memory", "list", "--json").stdout) == {
        "name": "store",
        "items": 1,
        "suggestions": 0,
        "directories": [],
    }
    shown = toffee("memory", "show", "Store").stdout
    assert "cents" in shown
    assert "euros" not in shown
    assert "There are: store" in toffee("memory", "show", "shop").stderr
    assert toffee("memory", "forget", "store").exit_code == 2
    toffee("memory", "forget", "store", "--all")
    assert projects.all_projects() == []


def test_deleting_a_conversation_says_which_memory_still_holds_its_items(toffee, caplog):
    with Library() as library:
        library.add([OLD])
    toffee("memory", "feed", "shop", "old")
    toffee("delete", "old")
    assert "'shop' still holds items from old" in caplog.text
    toffee("memory", "forget", "shop", "--from", "old")
    assert "MongoDB" not in store.memory_path().read_text(encoding="utf-8")


def test_a_damaged_memory_does_not_stop_a_deletion(toffee, caplog):
    with Library() as library:
        library.add([OLD])
    store.memory_path().write_text("{")
    assert toffee("delete", "old").exit_code == 0
    assert "Memory was not checked" in caplog.text
