"""Whatever the first release wrote still opens, whole."""

import json
import os

import pytest

from parsers.model import ToolCall
from tests.toffee_app.library.exports import gemini, hits
from tests.toffee_app.released import FORMAT_1, OBSERVATION, PASSPHRASE
from toffee_app import Knowledge, load, settings
from toffee_app.library.store import Library
from toffee_app.memory import projects
from toffee_app.search.searcher import Searcher


@pytest.fixture
def library(used_home):
    with Library() as opened:
        yield opened


def test_the_key_export_and_the_bundle(toffee, monkeypatch):
    signed = FORMAT_1 / "signed.toffee"
    assert "key you do not have" in toffee("verify", signed).stderr
    monkeypatch.setenv("TOFFEE_PASSPHRASE", PASSPHRASE)
    assert toffee("keys", "import", FORMAT_1 / "keys.json").exit_code == 0
    assert toffee("verify", signed).stdout.startswith('Intact: "Café orders", 2 items')
    assert "print('商店')" in toffee("inject", signed, "--budget", "500").stdout


def test_the_key_file_and_the_sealed_bundle(used_home):
    sealed, signed = load(FORMAT_1 / "sealed.toffee", PASSPHRASE), load(FORMAT_1 / "signed.toffee")
    assert (sealed.sources, sealed.items) == (signed.sources, signed.items)
    decision = signed.items[0]
    assert (decision.text, decision.rejected, decision.turns) == ("Use PostgreSQL", ["MongoDB"], [3, 4])


def test_conversations(library):
    assert [(entry.title, entry.platform, entry.turns) for entry in library.entries()] == [
        ("Café orders", "chatgpt", 4),
        ("Fix the till", "claude-code", 3),
        ("ask2", "gemini", 2),
        ("ask1", "gemini", 2),
    ]
    cafe, session = library.get("cafe"), library.get("session")
    assert (cafe.instructions, cafe.created, cafe.turns[0].files) == (["Be brief."], 1_750_000_000, ["menu.png"])
    assert cafe.turns[2].content.endswith("The sign says 商店.")
    assert (session.directory, session.turns[1].tool) == ("/shop", ToolCall("Bash", "pytest", ["till.py"], True))


def test_importing_again_duplicates_nothing_and_keeps_a_split(library):
    before = library.entries()
    report = library.add([library.get("cafe"), gemini("walks", 1, 2)])
    assert (report.unchanged, library.entries()) == (2, before)


def test_the_index_serves_and_is_added_to(library):
    searcher = Searcher(library)
    searcher.index()
    assert hits(library, "raspberry") == [("cafe", 2)]
    assert searcher.search("receipt", mode="distilled")[0].files == ["till.py"]
    library.add([gemini("later", 500)])
    assert searcher.index() == 1
    assert searcher.search("ask500")[0].conversation == "later"


def test_review_edits(library, toffee):
    assert [edit.describe() for edit in library.edits.of(library.get("cafe"))] == [
        "pin: Let's use PostgreSQL instead of MongoDB",
        "drop: Be brief.",
        "edit: Take orders at the café",
        "add: The sign says 商店.",
    ]
    text = toffee("pack", "cafe").stdout
    assert ("Take orders at the café" in text, "The sign says 商店." in text, "Be brief" in text) == (True, True, False)


def test_past_bundles(library):
    [past] = library.bundles.entries()
    bundle = library.bundles.open(past.id)
    assert (past.title, bundle.target) == ("Café orders", "claude")
    assert "payments need transactions" in [item.reason for item in bundle.items]


def test_memory(used_home):
    shop = projects.get("shop")
    assert [(item.text, item.status, item.pinned) for item in shop.items] == [
        ("Prices are stored in euros", "superseded", False),
        ("Prices are stored in cents", "active", True),
        ("Use PostgreSQL", "active", False),
    ]
    assert (shop.directories, len(shop.forgotten)) == (["/shop"], 1)
    assert [item.text for item in projects.get("profile").items] == ["Keep answers short"]


def test_ratings(used_home, toffee):
    assert "Ratings: 1 (0 understood). Review edits: 3." in toffee("rate").stdout


def test_observations(used_home, toffee):
    assert toffee("recall", OBSERVATION).stdout == "collected 2 items\nFAILED test_till.py::test_receipt\n"
    listed = json.loads(toffee("recall", "--json").stdout)
    assert (listed["command"], listed["exit_code"], listed["directory"]) == ("pytest", 1, "/shop")


@pytest.mark.skipif(os.name == "nt", reason="the file is named after a POSIX path")
def test_the_knowledge_block(used_home):
    [note] = Knowledge.of_project("/shop").notes
    assert (note.topic, note.learned, note.tried) == ("Receipts", "The printer needs CRLF", "Plain LF")


def test_settings(used_home, caplog):
    expected = {"target": "claude", "budget": 900, "theme": "light", "llm": "ollama:llama3.2"}
    assert settings.load() == settings.Settings(**expected, keys={"review.drop": "x"})
    assert not caplog.records
