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


def use(name, **given):
    return {"type": "tool_use", "name": name, "input": given}


def after(*blocks):
    (chat,) = read(claude("Go", list(blocks)))
    return "".join(turn.content for turn in chat.turns[1:]), chat.missing


def shell(command):
    return use("bash_tool", command=command)


@pytest.mark.parametrize(
    "command",
    [
        "cat > /tmp/cuts.csv << 'EOF'\na,b\n1,2\nEOF",
        'mkdir -p x && cd x && cat <<END >"cuts.csv"\na,b\n1,2\nEND\nwc -l cuts.csv',
        "tee cuts.csv >/dev/null <<-EOF\na,b\nEOF\necho '1,2' >> cuts.csv",
        "printf 'a,b\\n1,2\\n' > draft.csv; mv draft.csv /mnt/user-data/outputs/cuts.csv",
        "echo a,b > cuts.csv && echo 1,2 >> cuts.csv && cp cuts.csv /mnt/user-data/outputs/",
    ],
)
def test_a_file_written_by_a_command_stands_once(command):
    presented = use("present_files", filepaths=["/mnt/user-data/outputs/cuts.csv"])
    assert after(shell(command), presented) == ('```csv title="cuts.csv"\na,b\n1,2\n```', [])


def test_an_edit_reaches_a_renamed_copy():
    made = use("create_file", path="/home/a.md", file_text="1 litre")
    edit = use("str_replace", path="/out/b.md", old_str="1", new_str="3")
    assert after(made, shell("cp /home/a.md /out/b.md"), edit)[0].endswith('title="b.md"\n3 litre\n```')


def test_what_a_command_did_out_of_sight_is_named_as_missing():
    made = use("create_file", path="/home/a.md", file_text="1 litre")
    assert after(made, shell("cat a.md; cat > /tmp/scratch.py <<E\nx\nE")) == (
        '```markdown title="a.md"\n1 litre\n```',
        [],
    )
    assert after(made, shell("sed -i s/1/3/ a.md"))[1] == ["1 change to a file by a command that could not be replayed"]
    assert after(use("present_files", filepaths=["/out/plan.docx"])) == (
        "[file: plan.docx]",
        ["1 file that Claude made and the export does not hold"],
    )


@pytest.mark.parametrize(
    ("call", "shown"),
    [
        (
            use("message_compose_v1", variants=[{"label": "Firm", "subject": "Roof", "body": "Mend it."}]),
            '```markdown title="Firm"\nSubject: Roof\n\nMend it.\n```',
        ),
        (use("message_compose_v1", variants="label", body="Mend it."), "```markdown\nMend it.\n```"),
        (use("ask_user_input_v0", questions=[{"question": "Oak?", "options": ["Yes", "No"]}]), "Oak?\n- Yes\n- No"),
        (
            use("recipe_display_v0", title="Soup", ingredients=[{"id": "1", "name": "leek", "amount": 2}]),
            "- title: Soup\n- ingredients:\n  - name: leek; amount: 2",
        ),
        (
            use("Mail:create_draft", body="The roof has leaked since Monday, so please mend it."),
            "Sent to Mail:create_draft:\n- body: The roof has leaked since Monday, so please mend it.",
        ),
        (use("web_search", query="which wood lasts longest on a shed roof in the rain"), ""),
        ({"type": "note_card", "text": "Larch."}, "Larch."),
    ],
)
def test_what_the_person_saw_of_a_call_is_kept(call, shown):
    assert after(call) == (shown, [])


def test_a_design_chat_with_words_typed_during_the_answer():
    blocks = [
        {"type": "thinking", "text": "Oak?"},
        {"type": "text", "text": "A red door."},
        {"type": "user_interjection", "message": {"content": "Blue."}},
        {"type": "tool_call", "toolCall": use("write_file", path="a.css", content="red")},
        {"type": "tool_call", "toolCall": use("str_replace_edit", path="a.css", old_string="red", new_string="blue")},
    ]
    prompt = {"content": "Draw it.", "attachments": [{"type": "skill", "content": "You design."}]}
    messages = [{"role": "user", "content": prompt}, {"role": "assistant", "content": {"contentBlocks": blocks}}]
    assert said({"uuid": "d", "messages": messages}) == exchange(
        "Draw it.", "A red door.", "Blue.", '```css title="a.css"\nblue\n```'
    )
