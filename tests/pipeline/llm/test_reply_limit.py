"""Models that think at length, cap their replies, or belong to an account with few tokens a minute."""

from dataclasses import replace

import pytest

from bundles.tokens import count_tokens
from pipeline.llm.errors import CutOff, ModelError
from pipeline.run import extract
from tests.chats import chat
from tests.model_server import Reply, answer, error, finding
from tests.pipeline.llm.test_wires import CALL, FOUND
from toffee_app.llm import models as llm

THINKING = {"content": "", "thinking": "Hm.", "reasoning_content": "Hm."}
CUT_OFF = {
    "openai": answer("", ending="length"),
    "anthropic": answer("", "anthropic", "max_tokens"),
    "gemini": Reply({"candidates": [{"finishReason": "MAX_TOKENS"}]}),
    "ollama": Reply({"message": THINKING, "done_reason": "length"}),
    "llamacpp": Reply({"choices": [{"message": THINKING, "finish_reason": "length"}]}),
}
LONG_CALL = replace(CALL, reply_tokens=8000)


def limits(server):
    return [request.reply_limit for request in server.requests]


@pytest.mark.parametrize("provider", CUT_OFF)
def test_a_model_that_thinks_past_the_limit_gets_a_higher_one_from_then_on(server, provider):
    server.script(lambda request: CUT_OFF[provider] if request.reply_limit < 1500 else answer(FOUND, provider))
    client = server.model(provider).client
    assert client.ask(CALL).items == client.ask(replace(CALL, prompt="Another.")).items != []
    assert limits(server) == [500, 2000, 2000]


@pytest.mark.parametrize(("window", "highest"), [(20_000, 20_000), (200_000, 64_000)])
def test_the_raised_limit_follows_the_window(server, window, highest):
    server.script(CUT_OFF["openai"], answer(FOUND))
    extract(chat("Use Redis.", "OK."), model=server.model(window=window))
    last = server.requests[-1]
    assert highest * 0.8 < last.reply_limit <= min(highest, window - count_tokens(last.prompt))


def test_a_model_that_never_finishes_ends_with_advice(server):
    server.script(CUT_OFF["anthropic"])
    with pytest.raises(ModelError, match="thinks less"):
        extract(chat("Use Redis. " * 600, "OK."), model=server.model("anthropic"))
    assert len(server.requests) <= 4


def test_gpt_oss_is_given_a_level_of_thinking(server):
    server.script(answer(FOUND, "ollama"))
    llm.model("ollama:gpt-oss:20b", url=server.url).client.ask(CALL)
    assert server.requests[0].body["think"] == "low"


@pytest.mark.parametrize(
    ("provider", "message"),
    [
        ("openai", "max_tokens is too large: 8000. This model supports at most 4096 completion tokens."),
        ("openai", "Invalid max_tokens value, the valid range of max_tokens is [1, 4096]"),
        ("openai", "`max_completion_tokens` must be at most `4096`, which is less than the `context_window`"),
        ("openai", "body.max_tokens: Input should be less than or equal to 4096"),
        ("anthropic", "max_tokens: 8000 > 4096, the maximum allowed number of output tokens for model-2024-02-29"),
        ("gemini", "maxOutputTokens value of 8000 but the supported range is from 1 (inclusive) to 4097 (exclusive)"),
    ],
)
def test_a_models_own_cap_is_learnt_from_its_refusal(server, provider, message):
    server.script(error(400, message=message), answer(FOUND, provider))
    assert server.model(provider).client.ask(LONG_CALL).items
    assert limits(server) == [8000, 4096]


def test_a_cap_that_was_kept_is_not_tried_again(server):
    server.script(error(400, message="max_tokens must be at most 4096"))
    with pytest.raises(ModelError, match="at most 4096"):
        server.model().client.ask(LONG_CALL)
    assert limits(server) == [8000, 4096]


@pytest.mark.parametrize("refusal", ["max_tokens must be at most 8192", "The maximum context length is exceeded"])
def test_when_the_limit_cannot_rise_the_same_call_is_not_paid_for_twice(server, refusal):
    server.script(CUT_OFF["openai"], error(400, message=refusal))
    with pytest.raises(CutOff):
        server.model().client.ask(LONG_CALL)
    assert len(server.requests) == 2


def test_a_request_above_the_accounts_tokens_a_minute_is_made_smaller(server):
    def account(request):
        if (asked := count_tokens(request.prompt) + request.reply_limit) > 10_000:
            told = f"Request too large for m in organization o on tokens per min (TPM): Limit 10000, Requested {asked}."
            return error(429, message=told, code="rate_limit_exceeded")
        return answer([finding(0, "Use Redis")])

    server.script(account)
    extract(chat("Use Redis.", "OK."), model=server.model(window=128_000))
    assert limits(server) == [16_000, 2500]
