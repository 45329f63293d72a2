import pytest

from parsers.errors import ParseError
from tests.parsers.exports import claude, exchange, read, said, zipped


def tool(name, **request):
    return {"type": "tool_use", "name": name, "input": request}


def test_blocks_win_over_text_and_thinking_stays_out():
    blocks = [{"type": "thinking", "thinking": "hm"}, {"type": "novelty"}, {"type": "text", "text": "Larch."}]
    warnings = []
    assert said(claude("Which?", {"text": "hm Larch.", "content": blocks}), warnings) == exchange("Which?", "Larch.")
    assert warnings == ["Skipped 1 block of unknown type 'novelty'."]


def test_the_newest_branch_is_kept_when_no_leaf_is_named():
    record = claude(
        "Which?",
        {"text": "new", "parent_message_uuid": "m0", "created_at": "2026-01-02T00:00:00Z"},
        {"text": "old", "parent_message_uuid": "m0", "created_at": "2026-01-01T00:00:00Z", "sender": "assistant"},
    )
    assert said(record) == exchange("Which?", "new")
    assert said({**record, "current_leaf_message_uuid": "m2"}) == exchange("Which?", "old")


def test_unlinked_messages_are_put_in_order():
    record = claude(
        *({"text": text, "created_at": f"2024-01-0{day}"} for text, day in zip("abcd", "1122", strict=True))
    )
    record["chat_messages"].reverse()
    assert said(record) == exchange(*"abcd")


@pytest.mark.parametrize(
    ("create", "where"),
    [
        (
            '<antThinking>hm</antThinking><antArtifact identifier="a" language="python" title="cut.py">'
            "\nx = 1; y = 1\n</antArtifact>",
            {"id": "a"},
        ),
        ([tool("artifacts", id="a", title="cut.py", language="python", content="x = 1; y = 1")], {"id": "a"}),
        ([tool("create_file", path="/out/cut.py", file_text="x = 1; y = 1")], {"path": "/out/cut.py"}),
    ],
)
def test_artifact_updates_are_replayed_and_shown_once(create, where):
    name = "artifacts" if "id" in where else "str_replace"
    updates = [tool(name, **where, old_str=f"{letter} = 1", new_str=f"{letter} = 2") for letter in "xy"]
    first, second = (f'```python title="cut.py"\nx = {n}; y = {n}\n```' for n in (1, 2))
    assert said(claude("Write", create, "Change", updates)) == exchange("Write", first, "Change", second)


def test_an_edit_that_failed_is_not_applied():
    create = tool("create_file", path="a.txt", file_text="one one")
    failed = [
        tool("str_replace", path="a.txt", old_str="one", new_str="two"),
        {"type": "tool_result", "is_error": True},
    ]
    assert said(claude("Write", [create, *failed]))[1][1] == '```text title="a.txt"\none one\n```'


def test_attachment_text_is_not_typed_text():
    upload = {"attachments": [{"file_name": "rota.txt", "extracted_content": "Mon"}], "files": [{"file_name": "a.png"}]}
    (conversation,) = read(claude({"text": "Check", **upload}))
    assert [(turn.role, turn.content, turn.files) for turn in conversation.turns] == [
        ("attachment", "Mon", ["rota.txt"]),
        ("user", "Check", ["a.png"]),
    ]


def test_project_instructions_go_only_to_linked_conversations():
    conversations = [claude("In", project_uuid="p"), claude("Out", uuid="k2")]
    export = zipped(
        {"conversations.json": conversations, "projects/p.json": {"uuid": "p", "prompt_template": "Metric."}}
    )
    assert [conversation.instructions for conversation in read(export)] == [["Metric."], []]


def test_a_manifest_says_which_zip_to_fetch():
    with pytest.raises(ParseError, match=r"Download conversations-000\.zip"):
        read({"data_files": [{"filename": "conversations-000.zip", "export_url": "https://example.com/1"}]})
