"""Offering the bookmark, and finding and reading what it saved."""

import json
import os
from urllib.parse import unquote

import pytest

from parsers.errors import ParseError
from parsers.reader import read_text
from tests.toffee_app.bookmarklet.sites import chatgpt_tree
from toffee_app.errors import ToffeeError
from toffee_app.handoff import bookmarklet
from toffee_app.library.store import Library


@pytest.fixture(autouse=True)
def downloads(tmp_path, monkeypatch):
    (folder := tmp_path / "<Down> $loads").mkdir()
    monkeypatch.setenv("TOFFEE_DOWNLOADS", str(folder))
    return folder


def captured(site, warn=pytest.fail, **fields):
    [conversation] = read_text(json.dumps({"toffee_capture": 1, "site": site, "id": "1a2b", **fields}), warn)
    return conversation


def gemini(prompt, drafts, chosen=None, warn=pytest.fail):
    exchange = [["c_1a2b", "r_1"], None, [prompt], [drafts, None, None, chosen], [1_790_000_000, 5]]
    return captured("gemini", warn, title="\u200eGoogle Gemini", pages=[[[exchange]]])


def draft(text, *canvases):
    return ["rc_1", [text], *[None] * 28, list(canvases)]


def test_the_command_opens_a_page_that_names_the_folder(toffee, downloads, monkeypatch):
    started = []
    monkeypatch.setattr("subprocess.Popen", lambda command, **_: started.append(command))
    page = downloads / "toffee-bookmarklet.html"
    assert str(page) in toffee("bookmarklet").stderr
    assert started[0][-1] == page.as_uri()
    assert "&lt;Down&gt; $loads" in page.read_text("utf-8")
    assert unquote(toffee("bookmarklet", "--print").stdout).startswith("javascript:// Saves the open")
    assert len(started) == 1


def test_without_a_downloads_folder_the_page_is_kept_with_toffees_files(downloads, toffee_home):
    downloads.rmdir()
    assert bookmarklet.write_page().parent == toffee_home
    with pytest.raises(ToffeeError, match="TOFFEE_DOWNLOADS"):
        bookmarklet.latest_capture()


def test_the_latest_download_is_the_newest_whole_one(downloads):
    names = ["toffee-gemini-2026-12-02.json", "toffee-claude-2026-12-01 (1).json", "toffee-claude-2026.json.crdownload"]
    for age, name in enumerate([*names, "toffee-notes.json"]):
        (downloads / name).write_text("{}")
        os.utime(downloads / name, (age, age))
    (downloads / "toffee-chatgpt-2026-12-03.json").touch()
    assert bookmarklet.latest_capture().name == names[1]


def test_gemini_gives_the_chosen_draft_and_the_names_of_uploads():
    upload = [None, 11, "kiln.pdf", "https://example.test/signed", None, "$AQ", None, "application/pdf"]
    drafts = [["rc_1", ["Not chosen"]], ["rc_2", ["[cite_start]Cone 6[cite: 1, 2]."]]]
    conversation = gemini(["How hot?", None, None, None, [[None, None, None, [upload]]]], drafts, "rc_2")
    assert [(turn.content, turn.files) for turn in conversation.turns] == [("How hot?", ["kiln.pdf"]), ("Cone 6.", [])]
    assert (conversation.title, conversation.created) == ("How hot?", 1_790_000_000)


def test_geminis_canvases_stand_where_their_placeholders_did():
    code = ["c_1", None, "Timer", None, "```python\nwait(3)\n```", None, None, None, None, "timer.py"]
    report = ["c_2", None, "Glazes", None, "# Glazes\n\n```\nash\n```\n\nEnd."]
    text = "Here:\nhttp://googleusercontent.com/immersive_entry_chip/0\nRun it."
    answer = gemini(["Write it"], [draft(text, code, report)]).turns[1]
    blocks = [answer.content[block.start : block.end] for block in answer.code_blocks]
    assert [block.split("\n")[1:-1] for block in map(str.strip, blocks)] == [["wait(3)"], report[4].split("\n")]
    assert answer.content.index("timer.py") < answer.content.index("Run it.") < answer.content.index("# Glazes")


@pytest.mark.parametrize("answer", [draft("See http://googleusercontent.com/map_content/0"), ["rc_1", None, ["Moved"]]])
def test_what_gemini_no_longer_gives_is_missed_aloud(answer):
    warnings = []
    assert gemini(["Where?"], [answer], warn=warnings.append).missing
    assert warnings


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"pages": [{"thread": []}]}, "probably changed"),
        ({"pages": 3}, "probably changed"),
        ({"html": "<html><body><p>Welcome", "problem": "you are not signed in"}, "not signed in"),
        ({"toffee_capture": 2}, "newer Toffee"),
    ],
)
@pytest.mark.parametrize("site", ["chatgpt", "claude", "gemini"])
def test_a_download_without_a_conversation_says_why(site, fields, message):
    with pytest.raises(ParseError, match=message):
        captured(site, **fields)


def test_a_part_never_replaces_the_whole_in_the_library():
    whole = chatgpt_tree() | {"create_time": 1e9, "update_time": 1.1e9}
    later = [node["message"] for node in chatgpt_tree(first=8)["mapping"].values()]
    later.append(later[0] | {"id": "new", "content": {"parts": ["One more"]}})
    part = {"create_time": 1e9, "update_time": 1.2e9, "messages": later}
    with Library() as library:
        library.add([captured("chatgpt", pages=[whole])])
        library.add([captured("chatgpt", lambda _: None, pages=[part], problem="the site had a fault")])
        assert sorted(entry.turns for entry in library.entries()) == [3, 10]
