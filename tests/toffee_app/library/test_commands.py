import json

import pytest

from tests.chats import chat
from tests.toffee_app.library.exports import write_export


def test_import_list_show_delete(toffee, tmp_path):
    export = write_export(tmp_path / "export.json", 3)
    assert "3 new" in toffee("import", export).stderr
    assert "3 unchanged" in toffee("import", "-", stdin=export.read_bytes()).stderr
    listed = [json.loads(line) for line in toffee("list", "--json").stdout.splitlines()]
    assert [entry["id"] for entry in listed] == ["chat-0", "chat-1", "chat-2"]
    assert set(listed[0]) == {"id", "title", "platform", "updated", "turns", "characters"}
    assert "## [3] assistant" in toffee("show", "topic 1").stdout
    assert len(json.loads(toffee("show", "chat-1", "--json").stdout)["turns"]) == 4
    assert toffee("delete", "chat-1").exit_code == 0
    assert toffee("list", "claude", "topic").stdout.count("Topic") == 2


def test_one_bad_source_costs_only_itself(toffee, tmp_path):
    result = toffee("import", tmp_path / "missing.zip", write_export(tmp_path / "export.json", 2))
    assert result.exit_code == 1
    assert "missing.zip" in result.stderr
    assert "2 new" in result.stderr


@pytest.mark.parametrize(("command", "code"), [(["list"], 0), (["show", "x"], 1), (["delete", "x"], 1)])
def test_looking_creates_no_library(toffee, toffee_home, command, code):
    result = toffee(*command)
    assert (result.exit_code, result.stdout, "toffee import" in result.stderr) == (code, "", True)
    assert not toffee_home.exists()


def test_part_of_a_title_deletes_only_when_confirmed(toffee, library):
    library.add([chat("a", title="Tax return")])
    assert toffee("delete", "tax").exit_code == 1
    assert "chat" in library
    assert toffee("delete", "tax", "--yes").exit_code == 0
    assert "chat" not in library


def test_titles_and_turns_carry_no_terminal_escapes(toffee, library):
    library.add([chat("\x1b[2Jhello", title="two\nlines\x1b]0;x\x07")])
    assert len(toffee("list").stdout.splitlines()) == 1
    assert "\x1b" not in toffee("list").stdout + toffee("show", "chat").stdout


@pytest.mark.parametrize("shell", ["zsh", "fish"])
def test_completion_script(toffee, shell):
    assert f"_TOFFEE_COMPLETE={shell}_complete" in toffee("completion", shell).stdout
