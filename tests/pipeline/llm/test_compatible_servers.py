"""Where servers that imitate OpenAI, and models that are not held to the schema, depart from it."""

import json

import pytest

from pipeline.llm.errors import ModelError, QuotaExhausted, TooLong
from pipeline.run import extract
from tests.chats import chat
from tests.model_server import Reply, answer, error, finding
from tests.pipeline.llm.test_wires import FOUND, ask

TEXT = json.dumps({"items": FOUND})


def choice(content=TEXT, **fields):
    return Reply({"choices": [{"message": {"content": content}, **fields}]})


def invalid(field, fault, value):
    return [{"type": "invalid", "loc": ["body", field], "msg": fault, "input": value}]


@pytest.mark.parametrize(
    "reply",
    [
        choice(finish_reason="eos"),
        choice(finish_reason=None),
        choice([{"type": "thinking", "thinking": [{"text": "{hm}"}]}, {"type": "text", "text": TEXT}]),
    ],
)
def test_a_good_reply_is_taken_at_once(server, reply):
    server.script(reply)
    assert (len(ask(server).items), len(server.requests)) == (1, 1)


@pytest.mark.parametrize(
    ("reply", "told"),
    [
        (Reply({"error": {"code": 502, "message": "Provider is down"}}), "Provider is down"),
        (choice("{", finish_reason="error", error={"code": 429, "message": "Slow down"}), "Slow down"),
        (choice("{", finish_reason="error"), "failed while it was answering"),
        (error(402, {"retry-after": "0"}, message="Budget in flight"), "Budget in flight"),
        (Reply([{"error": {"message": "Unknown name response_format"}}], 400), "response_format"),
        (Reply({"detail": invalid("response_format", "Not permitted", {})}, 422), "response_format: Not permitted"),
    ],
)
def test_a_passing_failure_is_told_and_tried_again(server, reply, told):
    server.script(reply, answer(FOUND))
    lines = []
    assert len(ask(server, progress=lines.append).items) == 1
    assert told in lines[0]


@pytest.mark.parametrize(
    ("reply", "failure", "told"),
    [
        (Reply({"error": {"code": 402, "message": "Add credits"}}), QuotaExhausted, "Add credits"),
        (Reply({"error": "The prompt exceeds the context size"}), TooLong, "context size"),
        (Reply([{"error": {"message": "The input token count is too high"}}], 400), TooLong, "too high"),
        (Reply({"object": "error", "message": "Over the maximum context length"}, 400), TooLong, "Over the"),
        (error(400, message="input length and `max_tokens` exceed context limit: 9000 + 8192"), TooLong, "9000"),
        (Reply({"detail": "Unauthorized"}, 401), ModelError, "Unauthorized"),
        (Reply({"message": {"detail": invalid("model", "Unknown", "context size")}}, 422), ModelError, "model: Unk"),
        (Reply([], 400), ModelError, "Bad Request"),
    ],
)
def test_a_final_failure_keeps_the_servers_words(server, reply, failure, told):
    server.script(reply)
    with pytest.raises(ModelError, match=told) as raised:
        ask(server)
    assert (type(raised.value), len(server.requests)) == (failure, 1)


def test_a_kind_is_read_however_it_is_spelt(server):
    server.script(answer([finding(0, "a", kind="Fact"), finding("1", "b", kind="Dead end")]))
    assert [(each.turn, each.kind) for each in ask(server).items] == [(0, "fact"), (1, "dead_end")]
    assert len(server.requests) == 1


@pytest.mark.parametrize("bad", [finding(1, "OK", kind="remark"), {"turn": 1}, "OK"])
def test_only_the_bad_item_is_dropped_and_that_is_said_from_the_cache_too(server, caplog, bad):
    server.script(answer([*FOUND, bad]))
    for _ in range(2):
        caplog.clear()
        extract(chat("Use Redis.", "OK."), model=(model := server.model()))
        assert (model.kept, model.dropped.total()) == (1, 1)
        assert "may be missing" in caplog.text
    assert len(server.requests) == 1
