import json
import threading
import zipfile

import pytest
from textual import events

from tests.chats import chat
from tests.toffee_app.bookmarklet.sites import chatgpt_tree
from tests.toffee_app.tui.driving import PATIENCE, using
from toffee_app.handoff.sources import sample_export

pytestmark = pytest.mark.anyio


def saved_chat(path, *questions):
    messages = [{"role": role, "content": text} for q in questions for role, text in (("user", q), ("assistant", "Ok"))]
    path.write_text(json.dumps(messages), encoding="utf-8")
    return path


async def test_a_newcomer_gets_from_a_download_to_the_clipboard_in_two_keys(empty_library, downloads, copied, toffee):
    with zipfile.ZipFile(downloads / "3f9a1c-2025.zip", "w") as archive:
        archive.write(sample_export(), "conversations.json")
    async with using(empty_library, size=(80, 24)) as person:
        await person.sees("3f9a1c-2025.zip", "found in Downloads", "ChatGPT", "Claude", "takeout.google.com")
        await person.press("enter")
        await person.sees("Decisions", "tokens")
        await person.press("c")
        await person.sees("Copied")
    assert copied == [toffee("pack", empty_library.entries()[0].id).stdout.rstrip("\n")]
    assert len(empty_library.bundles.entries()) == 1


async def test_a_file_can_be_picked_dropped_or_pasted(empty_library, downloads):
    (downloads / "old").mkdir()
    saved_chat(downloads / "old" / "[b]kiln.json", "How hot is a kiln?")
    dropped = saved_chat(downloads / "my chat.json", "How do I fold a crane?")
    async with using(empty_library) as person:
        await person.press("f", "enter")  # the first entry, not all of Downloads
        await person.sees("[b]kiln.json")
        await person.press("k", "enter")
        await person.sees("Review", "How hot is a kiln?")
        await person.paste(f"'{dropped}' ")
        await person.sees("Review", "How do I fold a crane?")
        await person.press("i", "p")
        await person.paste("You said:\rWhy is the sky blue?\rChatGPT said:\rAir scatters blue light.\r")
        await person.sees("Review", "Air scatters blue light.")
    assert len(empty_library.entries()) == 3


async def test_what_is_not_a_chat_is_explained_and_the_app_carries_on(empty_library, downloads):
    (broken := downloads / "photo.zip").write_bytes(b"PK\x03\x04 cut off")
    async with using(empty_library, broken) as person:
        await person.sees("photo.zip", "Start with")
        await person.paste("hello")
        await person.sees("neither a file nor a chat")
        await person.stops_seeing("photo.zip")
        await person.press("s")
        await person.sees("Decisions")


async def test_stopping_an_import_keeps_what_was_read(empty_library):
    go_on = threading.Event()

    def slow_export():
        yield chat("First question", "Answer", id="one", title="Read in time")
        go_on.wait(PATIENCE)
        yield chat("Second question", "Answer", id="two")

    async with using(empty_library) as person:
        person.app.import_sources([slow_export()])
        await person.sees("Read 1 conversation")
        await person.pilot.press("escape")
        go_on.set()
        await person.sees("Import stopped: 1 new", "Read in time")
    assert [entry.id for entry in empty_library.entries()] == ["one"]


def test_without_a_terminal_the_command_says_what_to_use(toffee, toffee_home):
    result = toffee()
    assert result.exit_code == 1
    assert "needs a terminal" in result.stderr
    assert "toffee pack" in result.stderr
    assert not toffee_home.exists()


async def test_what_the_bookmark_saves_opens_by_itself_but_not_over_a_dialog(empty_library, downloads, monkeypatch):
    def download(name):
        capture = {"toffee_capture": 1, "site": "chatgpt", "id": name, "pages": [chatgpt_tree() | {"title": name}]}
        (downloads / f"toffee-chatgpt-2026 {name}.json").write_text(json.dumps(capture), encoding="utf-8")

    monkeypatch.setattr("toffee_app.tui.app._DOWNLOADS_INTERVAL", 0.02)
    monkeypatch.setattr("toffee_app.handoff.bookmarklet.open_page", lambda: "Drag the button")
    download("Earlier")
    async with using(empty_library, size=(80, 24)) as person:
        await person.sees("Earlier.json")
        await person.press("b")
        await person.sees("Drag the button")
        await person.press("f")
        download("Glazes")
        await person.pilot.pause(0.2)
        assert empty_library.entries() == []
        await person.press("escape")
        await person.sees("Review  Glazes")
        person.app.post_message(events.AppBlur())  # the person is in the browser
        download("Kilns")
        await person.sees("Review  Kilns", "y Confirm")
        assert person.rows.has_focus
    assert {entry.title for entry in empty_library.entries()} == {"Glazes", "Kilns"}
