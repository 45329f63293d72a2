import json
import threading
import time
from email.utils import formatdate

import httpx
import jsonschema
import pytest

from pipeline.llm.call import Call
from pipeline.llm.client import Client
from pipeline.llm.endpoint import PROVIDERS, Endpoint
from pipeline.llm.errors import Cancelled, CutOff, Malformed, ModelError, QuotaExhausted, Refused, TooLong
from pipeline.llm.findings import Findings
from pipeline.llm.wires.gemini import Gemini
from pipeline.llm.wires.openai import OpenAI
from tests.model_server import SILENCE, Reply, answer, error, finding

CALL = Call("Take notes.", "word " * 200, Findings, reply_tokens=500, most_entries=5)
FOUND = [finding(0, "Use Redis")]
KEY = "plain-" + "test-key"


def ask(server, provider="openai", **options):
    return server.model(provider, key=KEY, **options).client.ask(CALL)


def sent(server, provider):
    server.script(answer(FOUND, provider))
    assert ask(server, provider).items[0].quote == "Use Redis"
    (request,) = server.requests
    return request


def test_openai_compatible_request(server):
    request = sent(server, "openai")
    assert (request.path, request.headers["authorization"]) == ("/v1/chat/completions", f"Bearer {KEY}")
    assert request.body.keys() == {"model", "messages", "response_format", "max_tokens"}
    assert request.body["response_format"] == {
        "type": "json_schema",
        "json_schema": {"name": "reply", "strict": True, "schema": CALL.schema(bounded=False)},
    }


def test_openai_itself_is_asked_not_to_store_and_gets_the_new_limit_field():
    body = OpenAI(Endpoint("openai", "o3", PROVIDERS["openai"].url, 128_000)).request(CALL).body
    assert (body["store"], body["max_completion_tokens"], "max_tokens" in body) == (False, 500, False)


def test_anthropic_request(server):
    request = sent(server, "anthropic")
    assert (request.path, request.headers["authorization"]) == ("/v1/messages", f"Bearer {KEY}")
    assert request.headers["anthropic-version"]
    assert request.body.keys() == {"model", "max_tokens", "system", "messages", "output_config"}
    assert request.body["output_config"] == {"format": {"type": "json_schema", "schema": CALL.schema(bounded=False)}}


def test_gemini_request(server):
    request = sent(server, "gemini")
    assert (request.path, request.headers["x-goog-api-key"]) == ("/v1beta/models/test:generateContent", KEY)
    assert request.body["systemInstruction"] == {"parts": [{"text": "Take notes."}]}
    assert request.body["generationConfig"]["responseJsonSchema"] == CALL.schema(bounded=False)


def test_ollama_request_forbids_truncation(server):
    request = sent(server, "ollama")
    assert request.path == "/api/chat"
    assert [request.body[name] for name in ("stream", "think", "truncate", "shift")] == [False] * 4
    assert request.body["options"]["num_ctx"] == 8192
    assert request.body["format"]["properties"]["items"]["maxItems"] == 5


def test_llamacpp_request_nests_the_schema(server):
    schema = sent(server, "llamacpp").body["response_format"]["json_schema"]["schema"]
    assert schema == CALL.schema(bounded=True)


def test_the_hosted_schema_is_closed_and_has_no_keyword_that_a_vendor_rejects():
    schema = CALL.schema(bounded=False)
    jsonschema.validate({"items": FOUND}, schema)
    for broken in (FOUND[0] | {"more": 1}, FOUND[0] | {"kind": "entity"}, {"turn": 0}):
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate({"items": [broken]}, schema)
    assert not any(word in json.dumps(schema) for word in ("$ref", "maxItems", "maxLength", "const", "anyOf"))


def quota_failure(quota_id):
    return [{"violations": [{"quotaId": quota_id}]}, {"retryDelay": "0.01s"}]


@pytest.mark.parametrize(
    ("provider", "reply", "failure"),
    [
        ("openai", answer('{"items": [', ending="length"), CutOff),
        ("openai", answer("", ending="content_filter"), Refused),
        ("openai", Reply({"choices": [{"message": {"refusal": "I cannot"}, "finish_reason": "stop"}]}), Refused),
        ("openai", answer(FOUND, ending="novel"), ModelError),
        ("openai", answer(FOUND, usage={"prompt_tokens": 60}), TooLong),
        ("openai", error(429, code="insufficient_quota"), QuotaExhausted),
        ("openai", error(400, message="This model's maximum context length is 8192 tokens"), TooLong),
        ("openai", error(401), ModelError),
        ("openai", error(500, {"x-should-retry": "false"}), ModelError),
        ("openai", error(429, {"retry-after": "3600"}), ModelError),
        ("openai", Reply(b"", 307, {"location": "/elsewhere"}), ModelError),
        ("llamacpp", error(400, message="request exceeds the available context size", n_ctx=2048), TooLong),
        ("anthropic", answer("{", "anthropic", "max_tokens"), CutOff),
        ("anthropic", answer("{", "anthropic", "model_context_window_exceeded"), TooLong),
        ("anthropic", answer(FOUND, "anthropic", "refusal"), Refused),
        ("anthropic", error(402, type="billing_error"), QuotaExhausted),
        ("anthropic", error(400, message="Your credit balance is too low"), QuotaExhausted),
        ("anthropic", error(429, details={"error_code": "enforced_spend_limit_reached"}), QuotaExhausted),
        ("anthropic", error(400, message="prompt is too long: 210000 tokens > 200000 maximum"), TooLong),
        ("gemini", Reply({"candidates": [{"finishReason": "MAX_TOKENS"}]}), CutOff),
        ("gemini", Reply({"candidates": [{"finishReason": "RECITATION"}]}), Refused),
        ("gemini", Reply({"promptFeedback": {"blockReason": "SAFETY"}}), Refused),
        ("gemini", answer(FOUND, "gemini", "OTHER"), ModelError),
        ("gemini", error(429, details=quota_failure("RequestsPerDayPerProject")), QuotaExhausted),
        ("gemini", error(429, message="Quota exceeded, limit: 0, model: x"), QuotaExhausted),
        ("ollama", answer("{", "ollama", "length"), CutOff),
        ("ollama", answer(FOUND, "ollama", prompt_eval_count=50), TooLong),
        ("ollama", answer(FOUND, "ollama", prompt_eval_count=8192), TooLong),
        ("ollama", Reply({"error": "model 'test' not found"}, 404), ModelError),
        ("ollama", Reply({"error": "runner stopped"}), ModelError),
    ],
)
def test_final_failures_are_named_and_not_retried(server, provider, reply, failure):
    server.script(reply)
    with pytest.raises(ModelError) as raised:
        ask(server, provider)
    is_given_more_room = failure is CutOff and PROVIDERS[provider].hosted
    assert (type(raised.value), len(server.requests)) == (failure, 1 + is_given_more_room)


@pytest.mark.parametrize(
    ("provider", "reply"),
    [
        ("openai", error(429)),
        ("openai", Reply(b"<html>Bad gateway</html>", 502)),
        ("openai", Reply(b"<html>Sign in</html>")),
        ("openai", error(400, {"x-should-retry": "true"})),
        ("openai", answer("Sure! Here are the notes.")),
        ("openai", answer({"items": [{"turn": "first"}]})),
        ("anthropic", error(529, type="overloaded_error")),
        ("anthropic", answer(FOUND * 2, "anthropic", "schema_enforcement_failed")),
        ("gemini", error(429, details=quota_failure("RequestsPerMinute"))),
        ("ollama", Reply({"error": "busy"}, 503)),
    ],
)
def test_passing_failures_are_retried(server, provider, reply):
    server.script(reply, answer(FOUND, provider))
    assert len(ask(server, provider).items) == 1
    assert len(server.requests) == 2


@pytest.mark.parametrize(("reply", "failure", "tries"), [(error(503), ModelError, 4), (answer("prose"), Malformed, 2)])
def test_retries_end(server, reply, failure, tries):
    server.script(reply)
    with pytest.raises(failure):
        ask(server)
    assert len(server.requests) == tries


def test_the_wait_is_read_where_each_vendor_puts_it():
    endpoint = Endpoint("openai", "test", "http://127.0.0.1", 8192)

    def wait(headers):
        return OpenAI(endpoint).failure(httpx.Response(429, headers=headers)).wait

    assert wait({"retry-after-ms": "1500", "retry-after": "9"}) == 1.5
    assert wait({"retry-after": "9"}) == 9
    assert wait({"retry-after": formatdate(time.time() + 90, usegmt=True)}) == pytest.approx(90, abs=20)
    assert wait({"retry-after": "soon"}) is wait({"retry-after": "nan"}) is wait({}) is None
    body = {"error": {"message": "Quota exceeded, limit: 10", "details": [{"retryDelay": "34s"}]}}
    assert Gemini(endpoint).failure(httpx.Response(429, json=body)).wait == 34


def test_the_wait_that_was_asked_for_is_kept(server):
    server.script(error(429, {"retry-after-ms": "300"}), answer(FOUND))
    started = time.monotonic()
    ask(server)
    assert time.monotonic() - started >= 0.29


def test_a_compatible_server_that_rejects_fields_is_asked_in_its_own_way(server):
    server.script(
        error(400, message="Use 'max_completion_tokens' instead."),
        error(400, message="This response_format type is unavailable"),
        answer(f"<think>{{maybe}}</think>\n```json\n{json.dumps({'items': FOUND})}\n```"),
    )
    assert len(ask(server).items) == 1
    body = server.requests[-1].body
    assert (body["response_format"], body["max_completion_tokens"]) == ({"type": "json_object"}, 500)


def test_a_timeout_is_retried(server):
    server.script(SILENCE)
    with pytest.raises(ModelError, match="no answer within"):
        Client(server.model().client.endpoint, timeout=0.1).ask(CALL)


def test_cancelling_hangs_up_on_a_call_under_way(server):
    model = server.model()
    server.script(lambda request: model.cancel() or SILENCE)
    with pytest.raises(Cancelled):
        model.client.ask(CALL)
    assert server.hung_up.wait(10)


def test_cancelling_ends_a_wait(server):
    server.script(error(429, {"retry-after": "100"}))
    model = server.model(progress=lambda message: threading.Timer(0.01, model.cancel).start())
    with pytest.raises(Cancelled):
        model.client.ask(CALL)
    assert len(server.requests) == 1


def test_a_loopback_server_is_never_reached_through_a_proxy(server, monkeypatch):
    monkeypatch.setenv("http_proxy", server.url)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    assert sent(server, "ollama").path == "/api/chat"  # a proxy is sent the whole URL
