"""Gemini's generateContent."""

import re
from urllib.parse import quote

import httpx

from pipeline.llm.call import AnyCall
from pipeline.llm.errors import CutOff, Malformed, ModelError, Passing, QuotaExhausted, Refused
from pipeline.llm.wires.wire import Json, Request, Wire, describe, error_of, seconds

_REFUSALS = ("SAFETY", "RECITATION", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII", "LANGUAGE")


class Gemini(Wire):
    def request(self, call: AnyCall) -> Request:
        body = {
            "systemInstruction": {"parts": [{"text": call.system}]},
            "contents": [{"role": "user", "parts": [{"text": call.prompt}]}],
            "generationConfig": {
                "maxOutputTokens": call.reply_tokens,
                "responseMimeType": "application/json",
                "responseJsonSchema": call.schema(bounded=False),
            },
        }
        model = quote(self.endpoint.model.removeprefix("models/"), safe="")
        headers = {"x-goog-api-key": self.endpoint.key} if self.endpoint.key else {}
        return Request(f"/v1beta/models/{model}:generateContent", headers, body)

    def text(self, reply: Json, call: AnyCall) -> str:
        if blocked := reply.get("promptFeedback", {}).get("blockReason"):
            raise Refused(blocked)
        candidate = reply["candidates"][0]
        match candidate["finishReason"]:
            case "STOP":
                return "".join(
                    part.get("text", "") for part in candidate["content"]["parts"] if not part.get("thought")
                )
            case "MAX_TOKENS":
                raise CutOff
            case "MALFORMED_RESPONSE":
                raise Malformed
            case ending if ending in _REFUSALS:
                raise Refused(ending)
            case ending:
                raise ModelError(f"the reply ended for an unknown reason ({ending})")

    def failure(self, response: httpx.Response) -> ModelError:
        detail, details = describe(response), error_of(response).get("details")
        entries = [entry for entry in details if isinstance(entry, dict)] if isinstance(details, list) else []
        violations = str([entry.get("violations") for entry in entries])
        if response.status_code == 429 and (re.search("PerDay|Daily", violations) or re.search(r"limit: 0\b", detail)):
            return QuotaExhausted(detail)
        failure = super().failure(response)
        delay = next((entry["retryDelay"] for entry in entries if "retryDelay" in entry), None)
        if isinstance(failure, Passing) and delay:
            failure.wait = seconds(str(delay).removesuffix("s"))
        return failure
