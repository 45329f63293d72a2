import csv
import json
import re
from importlib.resources import files

import pytest

from parsers.errors import ParseError
from parsers.reader import read_source
from tests.parsers.exports import claude

SAMPLE = files("toffee_assets") / "sample" / "conversations.json"


def test_json_lines_carry_turns_and_their_code(toffee):
    result = toffee("read", "-", "--json", stdin=json.dumps([claude("Code?", "Run this:\n```sh\nls\n```")]))
    conversation = json.loads(result.stdout)
    assert (conversation["id"], conversation["title"], conversation["platform"]) == ("k1", "Sheds", "claude")
    assert [turn["role"] for turn in conversation["turns"]] == ["user", "assistant"]
    assert conversation["turns"][1]["code_blocks"] == [
        {"language": "sh", "title": "", "purpose": "Run this:", "code": "ls"}
    ]


def test_no_line_separator_splits_a_json_line(toffee):
    (line,) = toffee("read", "-", "--json", stdin=json.dumps(claude("a\u2028b\x85c"))).stdout.splitlines()
    assert json.loads(line)["turns"][0]["content"] == "a\u2028b\x85c"


def test_the_listing_of_the_sample(toffee):
    assert toffee("read", SAMPLE).stdout.startswith(
        "Loan reminders for the tool library\n  chatgpt, 2026-03-16, 16 turns"
    )


def test_a_library_id_is_a_source(toffee):
    toffee("import", SAMPLE)
    from_file = json.loads(toffee("read", SAMPLE, "--json").stdout)
    assert json.loads(toffee("read", from_file["id"], "--json").stdout) == from_file


def test_a_recognised_file_with_nothing_typed_is_no_failure(toffee, caplog):
    result = toffee("read", "-", "--json", stdin=json.dumps([claude("")]))
    assert (result.exit_code, result.stdout) == (0, "")
    assert "no conversation with a typed message" in caplog.text + result.stderr


def test_bad_input_is_one_line_and_exit_1(toffee):
    result = toffee("read", "-", stdin="")
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)


@pytest.mark.parametrize("name", ["INDEX.tsv", "INDEX-2.tsv"])
@pytest.mark.parametrize("folder", ["exports", "reports"])
def test_real_files_read_as_listed(shared, folder, name):
    with (shared / folder / name).open(encoding="utf-8", newline="") as index:
        for row in csv.DictReader(index, delimiter="\t", quoting=csv.QUOTE_NONE):
            try:
                conversations = list(read_source(shared / folder / row["file"], print))
            except ParseError:
                conversations = []
            turns = [turn for chat in conversations for turn in chat.turns]
            typed = sum(turn.role == "user" and bool(turn.content) for turn in turns)
            assert row["conversations"] in ("-", str(len(conversations))), row["file"]
            assert row["user_turns"] in ("-", str(typed)), row["file"]
            text = words(" ".join(turn.content for turn in turns))
            assert words(row["must_contain"]) in text, row["file"]
            assert row["must_not_contain"] == "-" or words(row["must_not_contain"]) not in text, row["file"]


def words(text):
    """Without case and punctuation, as the indexes are written."""
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))
