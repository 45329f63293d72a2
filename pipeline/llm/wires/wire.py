"""What every wire format has in common."""

import math
import re
import time
from abc import ABC, abstractmethod
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any

import httpx

from bundles.tokens import count_tokens
from pipeline.llm.call import AnyCall
from pipeline.llm.endpoint import Endpoint
from pipeline.llm.errors import LimitTooHigh, ModelError, Passing, TooLong

Json = dict[str, Any]

_OVERFLOW = re.compile(r"context.(?:length|size|window)|prompt is too long|input token count|input length", re.I)
_OVER_RATE = re.compile(r"request too large(?:.*?\blimit:? (\d{1,9}))?", re.I)
_REPLY_LIMIT = re.compile(r"max_?(?:completion_|output_?|new_)?tokens", re.I)
_PROMPT_TOO = re.compile(
    r"context.(?:length|size|limit)|input(?! should)|prompt", re.I
)  # "Input should be" is a validator
_TOKEN_COUNT = re.compile(r"(?<![\w.-])([1-9]\d{3,5})\b(?!-)( \(exclusive)?")
_MESSAGE_CHARS = 2000
_LEAST_SHARE_READ = 0.65  # vocabularies differ, but none is this much more compact than ours


@dataclass(frozen=True)
class Request:
    path: str
    headers: dict[str, str]
    body: Json


class Wire(ABC):
    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint

    @abstractmethod
    def request(self, call: AnyCall) -> Request: ...

    @abstractmethod
    def text(self, reply: Json, call: AnyCall) -> str:
        """The model's whole answer. An unknown stop reason is a failure."""

    def failure(self, response: httpx.Response) -> ModelError:
        status, detail = response.status_code, describe(response)
        if status in (413, 429) and (over := _OVER_RATE.search(detail)):
            return TooLong(detail, int(over[1] or 0))  # more than a whole minute's tokens, so no wait helps
        if status in (400, 416, 422) and (most := _cap_in(detail)):
            return LimitTooHigh(detail, most)
        if status == 413 or (status in (400, 422, 500) and _OVERFLOW.search(detail)):
            window = error_of(response).get("n_ctx")
            return TooLong(detail, window if isinstance(window, int) else 0)
        advice = response.headers.get("x-should-retry")
        if advice == "true" or (advice != "false" and (status in (408, 409, 429) or status >= 500)):
            return Passing(detail, wait_in(response.headers))
        hints = {401: "the API key was not accepted", 403: "access was denied", 404: "no such model or address"}
        return ModelError(f"{hints[status]} ({detail})" if status in hints else detail)

    def bearer(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.endpoint.key}"} if self.endpoint.key else {}


def messages(call: AnyCall) -> list[Json]:
    return [{"role": "system", "content": call.system}, {"role": "user", "content": call.prompt}]


def error_of(response: httpx.Response) -> Json:
    """Gemini's compatible route wraps the usual body in a list. Mistral and vLLM leave out its outer object."""
    try:
        body = response.json()
        body = body[0] if isinstance(body, list) else body
        error = body.get("error") or body
    except (ValueError, LookupError, AttributeError):
        return {}
    return error if isinstance(error, dict) else {"message": error}


def describe(response: httpx.Response) -> str:
    message = _words(error_of(response)) or response.reason_phrase
    return f"HTTP {response.status_code}: {message[:_MESSAGE_CHARS]}"


def _words(told: object) -> str:
    """Of a list of invalid fields, each one's place and fault, but not its value, which can be the prompt."""
    match told:
        case {"loc": list(place), "msg": fault}:
            return f"{'.'.join(map(str, place))}: {fault}"
        case dict():
            return _words(told.get("message") or told.get("detail"))
        case list():
            return "; ".join(map(_words, told))
        case _:
            return str(told or "")


def _cap_in(detail: str) -> int:
    """The model's own cap, if the error is that the reply limit exceeds it; else 0. Of two numbers it is the lesser."""
    if not _REPLY_LIMIT.search(detail) or _PROMPT_TOO.search(detail):
        return 0
    return min((int(number) - bool(exclusive) for number, exclusive in _TOKEN_COUNT.findall(detail)), default=0)


def check_all_was_read(tokens_read: int | None, sent: str) -> None:
    """Some servers drop the start of a long prompt and still answer 200. Their own count gives them away."""
    if tokens_read and tokens_read < _LEAST_SHARE_READ * (tokens_sent := count_tokens(sent)):
        raise TooLong(f"the server read only {tokens_read:,} of about {tokens_sent:,} tokens", tokens_read)


def seconds(text: object, per_second: int = 1) -> float | None:
    try:
        value = float(str(text)) / per_second
    except ValueError:
        return None
    return max(value, 0.0) if math.isfinite(value) else None


def wait_in(headers: httpx.Headers) -> float | None:
    for wait in (seconds(headers.get("retry-after-ms"), 1000), seconds(headers.get("retry-after"))):
        if wait is not None:
            return wait
    try:
        return seconds(parsedate_to_datetime(headers.get("retry-after", "")).timestamp() - time.time())
    except ValueError:
        return None
