"""OpenAI's chat completions, the servers that imitate it, and llama.cpp."""

import httpx

from pipeline.llm.call import AnyCall
from pipeline.llm.endpoint import Endpoint
from pipeline.llm.errors import CutOff, ModelError, Passing, QuotaExhausted, Refused
from pipeline.llm.wires.wire import Json, Request, Wire, check_all_was_read, describe, error_of, messages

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
        check_all_was_read((reply.get("usage") or {}).get("prompt_tokens"), call.system + call.prompt)
        choice = reply["choices"][0]
        ending = choice["finish_reason"]
        if (refusal := choice["message"].get("refusal")) or ending == "content_filter":
            raise Refused(refusal or ending)
        if ending == "length":
            raise CutOff
        if ending != "stop":
            raise ModelError(f"the reply ended for an unknown reason ({ending})")
        return str(choice["message"]["content"])

    def failure(self, response: httpx.Response) -> ModelError:
        error, detail = error_of(response), describe(response)
        if response.status_code == 402 or error.get("code") in _QUOTA_CODES or error.get("type") in _QUOTA_CODES:
            return QuotaExhausted(detail)
        if response.status_code in (400, 422):
            if self._limit_field == "max_tokens" and "max_completion_tokens" in detail:
                self._limit_field = "max_completion_tokens"
                return Passing(detail, wait=0)
            if self._takes_schema and ("json_schema" in detail or "response_format" in detail):
                self._takes_schema = False  # the prompt describes the shape too, and every reply is validated
                return Passing(detail, wait=0)
        return super().failure(response)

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
