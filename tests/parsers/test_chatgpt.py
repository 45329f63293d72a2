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


def answer_of(*messages, warnings=None):
    return said(chatgpt(message("user", "Go"), *messages), warnings)[1][1]


def research(state):
    app = {"html_asset_pointer": "internal://deep-research", "widget_state": json.dumps(state)}
    return message("tool", "{}", metadata={"chatgpt_sdk": app})


def test_a_research_report_stands_once_or_is_named_as_missing():
    done = research({"report_message": message("assistant", "# Larch\n\nIt lasts.")})
    assert answer_of(research({"status": "running"}), done, done) == "# Larch\n\nIt lasts."
    (unfinished,) = read(chatgpt(message("user", "Go"), research({"status": "running"})))
    assert unfinished.missing == ["1 deep research report that the export does not hold"]


@pytest.mark.parametrize("attributes", ['id="7" subject="Roof {A}"', "id=7 subject=“Roof {A}”"])
def test_a_writing_block_is_a_document_as_the_person_left_it(attributes):
    block = f":::writing{{variant=email {attributes}}}\nDear Al,\n:::\nSend it."
    document = '```markdown title="Roof {{A}}"\nSubject: Roof {{A}}\n\n{}\n```\nSend it.'.format
    assert answer_of(message("assistant", block)) == document("Dear Al,")
    edited = {"writing_blocks": {"7": {"content": "Hi Al,"}}}
    assert answer_of(message("assistant", block, metadata=edited)) == document("Hi Al,")
    assert answer_of(message("assistant", f"```\n{block}\n```")) == f"```\n{block}\n```"


@pytest.mark.parametrize(
    ("kind", "data", "shown"),
    [
        ("genui", {"math_block_widget_v9": {"content": "x^2"}}, "$$x^2$$"),
        ("genui", {"ask_user_input": {"questions": [{"question": "Oak?", "options": ["Yes"]}]}}, "Oak?\n- Yes"),
        ("genui", {"timer": {"id": "t1", "minutes": 7}}, "- minutes: 7"),
        ("products", {"selections": [["turn0product1", "Larch board"]]}, "- selections:\n  - Larch board"),
        ("image_group", {"query": ["larch shed"]}, ""),
    ],
)
def test_a_widget_gives_its_words(kind, data, shown):
    marker = f"\ue200{kind}\ue202{json.dumps(data)}\ue201"
    assert answer_of(message("assistant", f"See:\n{marker}")) == f"See:\n{shown}".strip()


def test_unknown_content_is_kept_in_an_answer_and_counted_in_a_prompt():
    assert answer_of(message("assistant") | {"content": {"content_type": "card", "text": "Larch."}}) == "Larch."
    (chat,) = read(chatgpt(message("user", "Go"), message("user") | {"content": {"content_type": "card", "text": "x"}}))
    assert (len(chat.turns), chat.missing) == (1, ["1 block of unknown type 'card'"])


def test_what_is_missing_stays_with_its_conversation():
    lacking = chatgpt(message("user", "Go"), research({}))
    assert [bool(chat.missing) for chat in read([lacking, chatgpt(message("user", "Hi"), id="c2")])] == [True, False]


def test_an_answer_that_hit_the_length_limit():
    stopped = message("assistant", "Lar", metadata={"finish_details": {"type": "max_tokens"}})
    assert read(chatgpt(message("user", "Go"), stopped))[0].turns[1].cut_off == "length limit"


@pytest.mark.parametrize(
    "text",
    [
        "Here:\n\n:::writing{title='Lost key'}\nDear Jo\n:::",
        'Here::::writing{title="Lost key"}\nDear Jo\n:::',
        'Here:\n\n:::writing{title="Lost key"} Dear Jo :::',
    ],
)
def test_a_writing_block_need_not_stand_on_lines_of_its_own(text):
    record = chatgpt(message("user", "Write."), message("assistant", text))
    assert said([record])[1][1] == 'Here:\n\n```markdown title="Lost key"\nDear Jo\n```'


def test_a_tasks_result_is_the_answer_though_a_tool_sent_it():
    report = message("tool", "Larch.", metadata={"is_async_task_result_message": True})
    assert said([chatgpt(message("user", "Which?"), report)]) == exchange("Which?", "Larch.")
