"""OpenAI's chat completions, the servers that imitate it, and llama.cpp."""

import httpx

from pipeline.llm.call import AnyCall
from pipeline.llm.endpoint import Endpoint
from pipeline.llm.errors import CutOff, LimitTooHigh, ModelError, Passing, QuotaExhausted, Refused, TooLong
from pipeline.llm.wires.wire import Json, Request, Wire, check_all_was_read, describe, error_of, messages, wait_in

_GOOD_ENDINGS = ("stop", "eos", "eos_token", None)  # a reply that is not whole then fails as JSON
_QUOTA_CODES = (
    "insufficient_quota",
    "credit_balance_exhausted",
    "project_spend_limit_exceeded",
    "organization_spend_limit_exceeded",
)


class OpenAI(Wire):
    def __init__(self, endpoint: Endpoint) -> None:
        super().__init__(endpoint)
        # OpenAI's reasoning models reject the old name, and many compatible servers know no other.
        self._limit_field = "max_completion_tokens" if endpoint.is_vendors_own else "max_tokens"
        self._takes_schema = True

    def request(self, call: AnyCall) -> Request:
        schema = {"type": "json_schema", "json_schema": {"name": "reply", "strict": True, "schema": self._schema(call)}}
        body = {
            "model": self.endpoint.model,
            "messages": messages(call),
            "response_format": schema if self._takes_schema else {"type": "json_object"},
            self._limit_field: call.reply_tokens,
        }
        return Request("/chat/completions", self.bearer(), body | self._extras())

    def text(self, reply: Json, call: AnyCall) -> str:
        if reply.get("error"):
            raise self._failure_in_success(reply["error"])
        choice = reply["choices"][0]
        ending = choice.get("finish_reason")
        if choice.get("error") or ending == "error":
            raise self._failure_in_success(choice.get("error") or "the model failed while it was answering")
        check_all_was_read((reply.get("usage") or {}).get("prompt_tokens"), call.system + call.prompt)
        message = choice["message"]
        if (refusal := message.get("refusal")) or ending == "content_filter":
            raise Refused(refusal or ending)
        content = message.get("content") or ""
        if isinstance(content, list):  # Mistral's reasoning models
            content = "".join(part["text"] for part in content if part["type"] == "text")
        if ending in ("length", "model_length"):
            raise CutOff(after_thinking=bool(message.get("reasoning_content")) or "<think>" in content)
        if ending not in _GOOD_ENDINGS:
            raise ModelError(f"the reply ended for an unknown reason ({ending})")
        return str(content)

    def failure(self, response: httpx.Response) -> ModelError:
        error, detail, usual = error_of(response), describe(response), super().failure(response)
        if response.status_code == 402 and (wait := wait_in(response.headers)) is not None:
            return Passing(detail, wait)  # OpenRouter, while calls under way hold the credit
        if response.status_code == 402 or error.get("code") in _QUOTA_CODES or error.get("type") in _QUOTA_CODES:
            return QuotaExhausted(detail)
        if response.status_code in (400, 422) and not isinstance(usual, LimitTooHigh | TooLong):
            if self._limit_field == "max_tokens" and "max_completion_tokens" in detail:
                self._limit_field = "max_completion_tokens"
                return Passing(detail, wait=0)
            if self._takes_schema and ("json_schema" in detail or "response_format" in detail):
                self._takes_schema = False  # the prompt describes the shape too, and every reply is validated
                return Passing(detail, wait=0)
        return usual

    def _failure_in_success(self, error: object) -> ModelError:
        """OpenRouter has sent its 200 before the model fails, and gives the real status as the error's code."""
        code = error.get("code") if isinstance(error, dict) else None
        return self.failure(httpx.Response(code if isinstance(code, int) else 500, json={"error": error}))

    def _schema(self, call: AnyCall) -> Json:
        return call.schema(bounded=False)

    def _extras(self) -> Json:
        return {"store": False} if self.endpoint.is_vendors_own else {}


class LlamaCpp(OpenAI):
    def _schema(self, call: AnyCall) -> Json:
        return call.schema(bounded=True)

    def _extras(self) -> Json:
        # Reasoning would use up the reply's few tokens.
        return {"temperature": 0, "chat_template_kwargs": {"enable_thinking": False}}
