import os

import pytest

from toffee_app import settings
from toffee_app.errors import ToffeeError
from toffee_app.keys.store import key_file
from toffee_app.library.location import library_path
from toffee_app.memory.store import memory_path
from toffee_app.review import feedback
from toffee_app.system.overwriting import refuse_overwriting


def test_an_input_is_known_under_any_name(tmp_path, monkeypatch):
    source = tmp_path / "chat.md"
    source.write_text("You: hi")
    os.link(source, tmp_path / "link.md")
    monkeypatch.chdir(tmp_path)
    with source.open("rb") as opened:
        monkeypatch.setattr("sys.stdin", opened)
        for name in (source, "chat.md", "./link.md", opened, "-"):
            with pytest.raises(ToffeeError, match="also the input"):
                refuse_overwriting(source, ["a title", None, name])
        (tmp_path / "other.md").write_text("You: hi")
        for output in (tmp_path / "other.md", tmp_path / "new.md", None):
            refuse_overwriting(output, [source, "-", "x" * 5000, "a\0b"])


def test_what_lies_in_an_input_folder_is_input(tmp_path):
    (folder := tmp_path / "export" / "chats").mkdir(parents=True)
    for name in ("conversations.json", "AGENTS.md", "work.toffee"):
        (folder / name).write_text("{}")
    for name, adds in (("conversations.json", False), ("conversations.json", True), ("AGENTS.md", False)):
        with pytest.raises(ToffeeError, match="also the input"):
            refuse_overwriting(folder / name, [folder.parent], adds)
    refuse_overwriting(folder / "AGENTS.md", [folder.parent], adds=True)
    refuse_overwriting(folder / "work.toffee", [folder.parent])


@pytest.mark.parametrize("store", [library_path, key_file, memory_path, feedback.path, settings.path])
def test_toffees_own_stores_are_always_input(store):
    store().parent.mkdir(parents=True, exist_ok=True)
    store().write_text("")
    with pytest.raises(ToffeeError, match="also the input"):
        refuse_overwriting(store(), [])
