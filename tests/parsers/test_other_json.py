"""DeepSeek, Grok, Open WebUI and plain lists of messages."""

import json

import pytest

from tests.parsers.exports import exchange, read, said

PLAIN = [{"role": "user", "content": "Which?"}, {"role": "assistant", "content": "Larch."}]
THOUGHT = {"type": "THINK", "content": "hm"}


def fragments(parent, kind, content):
    return {"parent": parent, "message": {"fragments": [{"type": kind, "content": content}, THOUGHT]}}


def response(id, parent, sender, text, time):
    created = {"$date": {"$numberLong": str(1_750_000_000_000 + time)}}
    return {
        "response": {"_id": id, "parent_response_id": parent, "sender": sender, "message": text, "create_time": created}
    }


def webui(**answer):
    nodes = {
        "q": PLAIN[0],
        "a": {"parentId": "q", "role": "assistant", **answer},
        "b": {"parentId": "q", "content": "Oak"},
    }
    return [{"id": "w", "chat": {"history": {"currentId": "a", "messages": nodes}, "messages": PLAIN[:1]}}]


SHAPES = {
    "deepseek": {
        "mapping": {
            "root": {},
            "1": fragments("root", "REQUEST", "Which?"),
            "10": fragments("1", "RESPONSE", "Larch.[citation:1]"),
            "9": fragments("1", "RESPONSE", "Oak"),
        }
    },
    "deepseek web": {
        "data": {
            "biz_data": {
                "chat_session": {"id": "d"},
                "chat_messages": [{"role": "USER", "content": "Which?"}, {"role": "ASSISTANT", "content": "Larch."}],
            }
        }
    },
    "grok": {
        "conversations": [
            {
                "conversation": {"leaf_response_id": "gone"},
                "responses": [
                    response("1", None, "human", "Which?", 0),
                    response("3", "1", "ASSISTANT", "Larch.", 9),
                    response("2", "1", "assistant", "Oak", 5),
                ],
            }
        ]
    },
    "webui reasoning": webui(content='<details type="reasoning">hm</details>\nLarch.'),
    "webui output": webui(
        content="",
        output=[
            {"type": "reasoning", "content": "hm"},
            {"type": "message", "content": [{"type": "output_text", "text": "Larch."}]},
        ],
    ),
    "list": PLAIN,
    "list of lists": [PLAIN],
    "lines of messages": "\n".join(map(json.dumps, PLAIN)),
    "sharegpt": [{"conversations": [{"from": "human", "value": "Which?"}, {"from": "gpt", "value": "Larch."}]}],
    "openai": {
        "messages": PLAIN[:1],
        "choices": [{"message": {"role": "assistant", "content": "<think>hm</think>Larch."}}],
    },
    "anthropic": [
        PLAIN[0],
        {"role": "assistant", "content": [{"type": "thinking"}, {"type": "text", "text": "Larch."}]},
    ],
    "gemini": {
        "contents": [
            {"role": "user", "parts": [{"text": "Which?"}]},
            {"role": "model", "parts": [{"text": "hm", "thought": True}, {"text": "Larch."}]},
        ]
    },
    "exporter": {"messages": [{"role": "Prompt", "say": "Which?"}, {"role": "Response", "say": "Larch."}]},
    "any other author": {
        "messages": [{"author": "user", "content": "Which?"}, {"author": "Jeeves", "content": "Larch."}]
    },
    "langchain": [{"type": "human", "data": {"content": "Which?"}}, {"type": "ai", "data": {"content": "Larch."}}],
    "pairs": [{"prompt": "Which?", "response": "Larch."}],
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_same_exchange(shape):
    warnings = []
    assert said(SHAPES[shape], warnings) == exchange("Which?", "Larch.")
    assert not warnings


def test_a_plain_list_keeps_its_positions():
    turns = [("assistant", "a"), ("assistant", "b"), ("user", ""), ("user", " c\n"), ("assistant", "d")]
    assert said([{"role": role, "content": content} for role, content in turns]) == turns


def test_system_prompts_tool_results_and_images_are_not_typed_text():
    (conversation,) = read(
        [
            {"role": "system", "content": "Be brief."},
            {"role": "user", "content": [{"type": "image_url", "image_url": {}}, {"type": "text", "text": "Look"}]},
            {"role": "user", "content": [{"type": "tool_result", "content": "42"}]},
        ]
    )
    assert conversation.instructions == ["Be brief."]
    turns = [(turn.role, turn.content, turn.files) for turn in conversation.turns]
    assert turns == [("user", "Look", ["image"]), ("tool", "42", [])]


def test_lines_of_conversations_and_of_threaded_messages():
    conversations = "\n".join(json.dumps({"id": name, "messages": PLAIN}) for name in "ab")
    messages = "\n".join(json.dumps({**message, "conversation_id": name}) for message in PLAIN for name in "ab")
    for lines in (conversations, messages):
        assert [(chat.id, len(chat.turns)) for chat in read(lines)] == [("a", 2), ("b", 2)]


def test_a_derived_id_outlives_continuing_and_tells_chats_apart():
    other = [PLAIN[0], {"role": "assistant", "content": "Oak."}]
    assert read(PLAIN)[0].id == read(PLAIN + other)[0].id != read(other)[0].id
    assert len({chat.id for chat in read([PLAIN, PLAIN + other])}) == 2


def test_a_pasted_hand_off_lends_its_title():
    (chat,) = read([{"role": "user", "content": "# Toffee hand-off: Sheds\nCarry on."}])
    assert chat.title == "Sheds"


def test_button_questions_in_a_list_of_messages():
    asked = {"type": "tool_use", "name": "ask", "input": {"questions": [{"question": "Oak?", "options": ["Yes"]}]}}
    messages = [{"role": "user", "content": "Which?"}, {"role": "assistant", "content": [asked]}]
    assert said(messages) == exchange("Which?", "Oak?\n- Yes")
