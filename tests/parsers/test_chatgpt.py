import html
import json

import pytest

from tests.parsers.exports import chatgpt, exchange, message, read, said, short_chatgpt


def branched(leaf):
    record = chatgpt(message("user", "Which wood?", create_time=1.0))
    for name, time in (("first", 2.0), ("middle", 3.0), ("newest", 4.0)):
        record["mapping"][name] = {"parent": "1", "message": message("assistant", name, create_time=time)}
    return {**record, "current_node": leaf}


@pytest.mark.parametrize(("leaf", "kept"), [("middle", "middle"), (None, "newest"), ("gone", "newest")])
def test_only_the_kept_branch_is_read(leaf, kept):
    assert said([branched(leaf)]) == exchange("Which wood?", kept)


def test_a_cycle_of_parents_ends():
    record = short_chatgpt()
    record["mapping"]["0"]["parent"] = "2"
    assert said(record) == exchange("Which wood?", "Larch.")


def test_hidden_and_tool_text_is_nobodys_turn():
    record = chatgpt(
        message("user", "context", metadata={"is_visually_hidden_from_conversation": True}),
        message("user", "Plot it"),
        message("assistant", "musing", kind="thoughts"),
        message("assistant", "likes plots", recipient="bio"),
        message("tool", "Model set context updated."),
        {"author": {"role": "assistant"}, "recipient": "python", "content": {"content_type": "code", "text": "plot()"}},
        message("assistant", "Done."),
    )
    assert said(record) == exchange("Plot it", "```python\nplot()\n```\n\nDone.")


def test_custom_instructions_lose_the_platforms_preamble():
    content = {"content_type": "user_editable_context", "user_instructions": "The user provided this:\n```Be brief.```"}
    (conversation,) = read(chatgpt({"author": {"role": "user"}, "content": content}, message("user", "Hi")))
    assert conversation.instructions == ["Be brief."]
    assert [turn.content for turn in conversation.turns] == ["Hi"]


def test_uploads_are_named_and_voice_is_text():
    image = {"content_type": "image_asset_pointer", "asset_pointer": "file-service://f1"}
    voice = {"content_type": "audio_transcription", "text": "What is this?"}
    attached = {"attachments": [{"id": "f1", "name": "roof.png"}]}
    (conversation,) = read(chatgpt(message("user", image, voice, kind="multimodal_text", metadata=attached)))
    assert (conversation.turns[0].content, conversation.turns[0].files) == ("What is this?", ["roof.png"])


@pytest.mark.parametrize(
    "marked",
    [
        'Use \ue200entity\ue202["tree","larch",0]\ue201. \ue200cite\ue202turn0search1\ue201',
        "Use larch【13†source】.",
        "\ue203Use larch.\ue204\ue206",
        "Use larch. :contentReference[oaicite:0]{index=0}",
    ],
)
def test_citation_marks_go_and_names_stay(marked):
    assert said(chatgpt(message("user", "Which?"), message("assistant", marked)))[1][1] == "Use larch."


def canvas(action, document_id, **request):
    reply = message("tool", "ok", metadata={"canvas": {"textdoc_id": document_id}})
    return message("assistant", json.dumps(request), recipient=f"canmore.{action}_textdoc"), reply


def edited_canvas(*updates):
    return chatgpt(
        message("user", "Write both"),
        *canvas("create", "a", name="cut.py", type="code/python", content="x = 1\ny = 1"),
        *canvas("create", "b", name="notes", type="document", content="Notes"),
        message("user", "Change the first"),
        *canvas("update", "a", updates=list(updates)),
    )


@pytest.mark.parametrize(
    ("update", "document"),
    [
        ({"pattern": ".*", "replacement": r'print("\n")'}, r'print("\n")'),
        ({"pattern": r"(\w) = 1", "replacement": r"\1 = 2"}, "x = 2\ny = 1"),
        ({"pattern": "1", "replacement": "3", "multiple": True}, "x = 3\ny = 3"),
    ],
)
def test_a_canvas_edit_gives_the_whole_document(update, document):
    assert said(edited_canvas(update))[-1] == ("assistant", f'```python title="cut.py"\n{document}\n```')


@pytest.mark.parametrize("pattern", ["absent", "(", "((a{999}){999}){999}"])
def test_an_edit_that_cannot_be_replayed_is_kept_apart_and_counted(pattern):
    warnings = []
    answer = said(edited_canvas({"pattern": pattern, "replacement": "z = 9"}), warnings)[-1][1]
    assert "z = 9" in answer and "cut.py" not in answer
    assert "1 document edit that could not be replayed" in warnings[0]


def test_an_unknown_content_type_costs_only_itself():
    warnings = []
    record = chatgpt(message("user", "Hi"), message("assistant", "?", kind="hologram"), message("assistant", "Hello"))
    assert said(record, warnings) == exchange("Hi", "Hello")
    assert warnings == ["Skipped 1 block of unknown type 'hologram'."]


def test_a_missing_title_comes_from_the_first_prompt():
    assert read({**short_chatgpt(), "title": None})[0].title == "Which wood?"


def test_the_viewer_page_is_unescaped():
    prompt = 'Is "a" < b && c?x=1&copy=2'
    data = json.dumps([short_chatgpt(prompt=html.escape(prompt))])
    assert said(f"<html><script>var jsonData = {data};\nvar other = [1]</script>") == exchange(prompt, "Larch.")
