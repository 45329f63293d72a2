import csv

from hypothesis import given
from hypothesis import strategies as st

from parsers.reader import read_source
from tests.parsers.agents.logs import assistant, claude, codex, gemini, message, prompt, said, user


def test_every_indexed_log(shared):
    with (shared / "agent-logs" / "INDEX.tsv").open(encoding="utf-8") as index:
        rows = list(csv.DictReader(index, delimiter="\t", quoting=csv.QUOTE_NONE))
    assert rows
    for row in rows:
        conversations = list(read_source(shared / "agent-logs" / row["file"], print))
        typed = [turn.content for each in conversations for turn in each.turns if turn.role == "user"]
        assert row["conversations"] in ("-", str(len(conversations))), row["file"]
        assert row["user_turns"] in ("-", str(len(typed))), row["file"]
        assert row["must_contain"] == "-" or row["must_contain"] in " ".join(typed), row["file"]
        assert {each.platform for each in conversations} <= {row["platform"]}


KEYS = ["message", "content", "payload", "item", "input", "attachment", "toolCalls", "output", "uuid", "id", "type"]
KINDS = ["user", "assistant", "gemini", "tool_use", "tool_result", "function_call", "function_call_output"]
VALUES = st.recursive(
    st.none() | st.integers() | st.sampled_from(KINDS),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=3),
    max_leaves=6,
)


@given(st.sampled_from(KINDS), st.dictionaries(st.sampled_from(KEYS[:-1]), VALUES, max_size=4))
def test_a_record_of_any_shape_costs_no_other(kind, fields):
    odd = {"type": kind, **fields}
    for log in (
        claude(user("first"), assistant("a"), odd, user("last")),
        codex(prompt("first"), odd, prompt("last")),
        gemini(message("a", "user", "first"), odd, message("z", "user", "last")),
    ):
        assert {"first", "last"} <= set(said(log))
