"""Anthropic's Messages API."""

import httpx

from pipeline.llm.call import AnyCall
from pipeline.llm.errors import CutOff, Malformed, ModelError, QuotaExhausted, Refused, TooLong
from pipeline.llm.wires.wire import Json, Request, Wire, describe, error_of

_VERSION = "2026-10-21"
_QUOTA_SIGNS = ("enforced_spend_limit_reached", "credit balance", "usage limits")


class Anthropic(Wire):
    def request(self, call: AnyCall) -> Request:
        body = {
            "model": self.endpoint.model,
            "max_tokens": call.reply_tokens,
            "system": call.system,
            "messages": [{"role": "user", "content": call.prompt}],
            "output_config": {"format": {"type": "json_schema", "schema": call.schema(bounded=False)}},
        }
        return Request("/v1/messages", self.bearer() | {"anthropic-version": _VERSION}, body)

    def text(self, reply: Json, call: AnyCall) -> str:
        match reply["stop_reason"]:
            case "end_turn":
                return "".join(block["text"] for block in reply["content"] if block["type"] == "text")
            case "max_tokens":
                raise CutOff
            case "model_context_window_exceeded":
                raise TooLong("the reply ran into the end of the model's window")
            case "refusal":
                details = reply.get("stop_details") or {}
                raise Refused(details.get("explanation") or details.get("category") or "refusal")
            case "schema_enforcement_failed":
                raise Malformed
            case ending:
                raise ModelError(f"the reply ended for an unknown reason ({ending})")

    def failure(self, response: httpx.Response) -> ModelError:
        status, error = response.status_code, error_of(response)
        told = str(error.get("message" if status == 400 else "details"))
        if status == 402 or any(sign in told for sign in _QUOTA_SIGNS):
            return QuotaExhausted(describe(response))
        return super().failure(response)
