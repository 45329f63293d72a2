"""Asks a model for JSON of a given shape, with retries and a cache."""

import hashlib
import random
import threading
from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

import msgspec

from bundles.redact import redact
from pipeline.llm import transport
from pipeline.llm.call import AnyCall, Call, Reply
from pipeline.llm.endpoint import Endpoint
from pipeline.llm.errors import Cancelled, Malformed, ModelError, Passing
from pipeline.llm.wires.anthropic import Anthropic
from pipeline.llm.wires.gemini import Gemini
from pipeline.llm.wires.ollama import Ollama
from pipeline.llm.wires.openai import LlamaCpp, OpenAI
from pipeline.llm.wires.wire import Wire

TIMEOUT_SECONDS = 600.0
_WIRES: dict[str, Callable[[Endpoint], Wire]] = {
    "openai": OpenAI,
    "anthropic": Anthropic,
    "gemini": Gemini,
    "ollama": Ollama,
    "llamacpp": LlamaCpp,
}
_RETRIES = 3
_FIRST_WAIT_SECONDS = 1.0
_LONGEST_WAIT_SECONDS = 120.0
_ERROR_CHARS = 400
_REMINDER = "\n\nReply with the JSON object alone."


class Cache(Protocol):
    def get(self, key: str) -> bytes | None: ...

    def put(self, key: str, reply: bytes) -> None: ...


class Client:
    """`progress` gets a line whenever something starts. It is called on the thread that asks."""

    def __init__(
        self,
        endpoint: Endpoint,
        cache: Cache | None = None,
        progress: Callable[[str], None] | None = None,
        timeout: float = TIMEOUT_SECONDS,
    ) -> None:
        self.endpoint = endpoint
        self.progress = progress or (lambda message: None)
        self.answered = 0
        self.from_cache = 0
        self._cache = cache
        self._timeout = timeout
        self._wire = _WIRES[endpoint.provider](endpoint)
        self._cancelled = threading.Event()

    def cancel(self) -> None:
        """From any thread. The call under way, and any later one, raises Cancelled."""
        self._cancelled.set()

    def ask(self, call: Call[Reply]) -> Reply:
        if self._cancelled.is_set():
            raise Cancelled
        identity = [self.endpoint.name, self.endpoint.url, call.system, call.prompt, call.schema(bounded=True)]
        key = hashlib.sha256(msgspec.json.encode(identity)).hexdigest()
        if (reply := self._cached(key, call.shape)) is not None:
            self.from_cache += 1
            return reply
        try:
            reply = _decode(self._text(call), call.shape)
        except Malformed:
            self.progress("The reply was malformed; asking once more")
            reply = _decode(self._text(replace(call, prompt=call.prompt + _REMINDER)), call.shape)
        self.answered += 1
        if self._cache:
            self._cache.put(key, msgspec.json.encode(reply))
        return reply

    def explain(self, error: ModelError, advice: str = "") -> ModelError:
        """The failure as one line for the person. Servers repeat keys in their messages."""
        if isinstance(error, Cancelled):
            return error
        kept = "Finished calls are kept, so trying again pays only for the rest." if self.answered else ""
        cause = f"{self.endpoint.name} at {self.endpoint.host} failed: {self._harmless(error)}"
        return ModelError(" ".join(filter(None, [cause if cause.endswith((".", "?")) else f"{cause}.", advice, kept])))

    def _harmless(self, error: ModelError) -> str:
        text = str(error).replace(self.endpoint.key, "[REDACTED:api-key]") if self.endpoint.key else str(error)
        return " ".join(redact(text)[0].split())[:_ERROR_CHARS]

    def _cached(self, key: str, shape: type[Reply]) -> Reply | None:
        try:
            return msgspec.json.decode((self._cache and self._cache.get(key)) or b"", type=shape)
        except (msgspec.DecodeError, UnicodeError):
            return None

    def _text(self, call: AnyCall) -> str:
        for attempt in range(_RETRIES):
            try:
                return self._try(call)
            except Passing as error:
                backoff = _FIRST_WAIT_SECONDS * 2**attempt * random.uniform(0.75, 1.0)
                wait = backoff if error.wait is None else error.wait
                if wait > _LONGEST_WAIT_SECONDS:
                    raise ModelError(f"the server asks for a wait of {wait:,.0f} seconds ({error})") from None
                self.progress(f"Trying again in {wait:.0f} s: {self._harmless(error)}")
                if self._cancelled.wait(wait):
                    raise Cancelled from None
        return self._try(call)

    def _try(self, call: AnyCall) -> str:
        response = transport.post(self.endpoint, self._wire.request(call), self._timeout, self._cancelled.is_set)
        if not response.is_success:
            raise self._wire.failure(response)
        try:
            return self._wire.text(response.json(), call)
        except (ValueError, LookupError, TypeError, AttributeError):
            raise Passing(f"the answer is not in the format of {self.endpoint.provider}'s API", wait=0) from None


def _decode(text: str, shape: type[Reply]) -> Reply:
    # A server that ignores the schema may leave the model's reasoning before the JSON, and a fence around it.
    if text.lstrip().startswith("<think>"):
        text = text.partition("</think>")[2]
    try:
        return msgspec.json.decode(text[text.find("{") : text.rfind("}") + 1], type=shape)
    except (msgspec.DecodeError, UnicodeError):
        raise Malformed from None
