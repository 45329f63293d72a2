"""Asks a model for JSON of a given shape, with retries and a cache."""

import hashlib
import random
import threading
from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

import msgspec

from bundles.redact import redact
from pipeline.llm import replies, transport
from pipeline.llm.call import AnyCall, Call, Reply
from pipeline.llm.endpoint import PROVIDERS, Endpoint
from pipeline.llm.errors import Cancelled, CutOff, LimitTooHigh, Malformed, ModelError, Passing, TooLong
from pipeline.llm.reply_limit import ReplyLimit
from pipeline.llm.wires.anthropic import Anthropic
from pipeline.llm.wires.gemini import Gemini
from pipeline.llm.wires.ollama import Ollama
from pipeline.llm.wires.openai import LlamaCpp, OpenAI
from pipeline.llm.wires.wire import Wire

TIMEOUT_SECONDS = 600.0
_TOKENS_IN_TIME = 16_000  # a reply that may be longer gets more time in proportion
_LEAST_RISE = 1.25  # in the reply limit, to be worth paying for the same call again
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
        self.unreadable = 0  # entries that were left out of replies
        self._cache = cache
        self._timeout = timeout
        self._wire = _WIRES[endpoint.provider](endpoint)
        self._limit = ReplyLimit(endpoint.window)
        self._cancelled = threading.Event()

    def cancel(self) -> None:
        """From any thread. The call under way, and any later one, raises Cancelled."""
        self._cancelled.set()

    def ask(self, call: Call[Reply]) -> Reply:
        if self._cancelled.is_set():
            raise Cancelled
        identity = [self.endpoint.name, self.endpoint.url, call.system, call.prompt, call.schema(bounded=True)]
        key = hashlib.sha256(msgspec.json.encode(identity)).hexdigest()
        try:
            reply, unreadable = replies.decode((self._cache and self._cache.get(key)) or b"", call.shape)
            self.from_cache += 1
        except Malformed:
            reply, unreadable = self._ask_afresh(call, key)
        self.unreadable += unreadable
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

    def _ask_afresh(self, call: Call[Reply], key: str) -> tuple[Reply, int]:
        try:
            decoded = replies.decode(text := self._whole_json(call), call.shape)
        except Malformed:
            self.progress("The reply was malformed; asking once more")
            text = self._whole_json(replace(call, prompt=call.prompt + _REMINDER))
            decoded = replies.decode(text, call.shape)
        self.answered += 1
        if self._cache:
            self._cache.put(key, text.encode())
        return decoded

    def _whole_json(self, call: AnyCall) -> str:
        """Moves the reply limit as far as the model needs and the server allows."""
        cut_at = 0
        while (limit := self._limit.of(call)) >= cut_at * _LEAST_RISE:
            if cut_at:
                self.progress(f"The reply was cut off; allowing it {limit:,} tokens")
            try:
                return replies.json_in(self._text(replace(call, reply_tokens=limit)))
            except CutOff as error:
                # A small local model that runs over without thinking is repeating itself.
                if not (error.after_thinking or PROVIDERS[self.endpoint.provider].hosted):
                    raise
                self._limit.is_raised, cut_at = True, limit
            except LimitTooHigh as error:
                if error.most >= limit:
                    raise
                self._limit.ceiling = error.most
            except TooLong:
                if limit <= call.reply_tokens:
                    raise
                self._limit.ceiling = call.reply_tokens  # it may be the raised limit that did not fit
        raise CutOff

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
        timeout = self._timeout * max(1, call.reply_tokens / _TOKENS_IN_TIME)
        response = transport.post(self.endpoint, self._wire.request(call), timeout, self._cancelled.is_set)
        if not response.is_success:
            raise self._wire.failure(response)
        try:
            return self._wire.text(response.json(), call)
        except (ValueError, LookupError, TypeError, AttributeError):
            raise Passing(f"the answer is not in the format of {self.endpoint.provider}'s API", wait=0) from None
