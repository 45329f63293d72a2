"""A scripted model on a loopback port. Import the `server` fixture to use it."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from pipeline.llm.endpoint import PROVIDERS
from toffee_app.llm import models as llm


@dataclass
class Reply:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Received:
    path: str
    headers: dict
    body: dict

    @property
    def prompt(self):
        if "contents" in self.body:
            return self.body["contents"][0]["parts"][0]["text"]
        return self.body["messages"][-1]["content"]

    @property
    def reply_limit(self):
        settings = self.body | self.body.get("generationConfig", {}) | self.body.get("options", {})
        names = ("max_tokens", "max_completion_tokens", "maxOutputTokens", "num_predict")
        return next(settings[name] for name in names if name in settings)


SILENCE = object()


def finding(turn, quote, text="", kind="decision", **fields):
    empty = {"rejected": [], "reason": "", "id": "a", "replaces": []}
    return {"turn": turn, "quote": quote, "kind": kind, "text": text or quote} | empty | fields


def answer(content, provider="openai", ending=None, **extra):
    """A 200 reply in the provider's format. A list is a list of findings."""
    content = {"items": content} if isinstance(content, list) else content
    text = content if isinstance(content, str) else json.dumps(content)
    if provider == "anthropic":
        blocks = [{"type": "thinking", "thinking": "{hm}"}, {"type": "text", "text": text}]
        body = {"content": blocks, "stop_reason": ending or "end_turn"}
    elif provider == "gemini":
        parts = [{"text": "{hm}", "thought": True}, {"text": text[:5]}, {"text": text[5:]}]
        body = {"candidates": [{"content": {"parts": parts}, "finishReason": ending or "STOP"}]}
    elif provider == "ollama":
        body = {"message": {"content": text}, "done": True, "done_reason": ending or "stop"}
    else:
        body = {"choices": [{"message": {"content": text, "refusal": None}, "finish_reason": ending or "stop"}]}
    return Reply(body | extra)


def error(status, headers=None, **fields):
    return Reply({"error": {"message": "no"} | fields}, status, headers or {})


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        request = Received(self.path, {name.lower(): value for name, value in self.headers.items()}, body)
        reply = self.server.reply_to(request)
        if reply is SILENCE:
            self.rfile.read(1)
            self.server.hung_up.set()
            return
        data = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        for name, value in (reply.headers | {"content-length": len(data)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass


class ModelServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.hung_up = threading.Event()
        self._script = [error(400, message="nothing was scripted")]

    def script(self, *replies):
        """Each is a Reply, SILENCE or a function of the request. The last one repeats."""
        self._script = list(replies)

    def reply_to(self, request):
        self.requests.append(request)
        reply = self._script.pop(0) if len(self._script) > 1 else self._script[0]
        return reply(request) if callable(reply) else reply

    def model(self, provider="openai", **options):
        return llm.model(f"{provider}:test", url=self.url, **options)


@pytest.fixture
def server(monkeypatch):
    """Every provider's address is this server's, so no test can reach a vendor, or use the developer's keys."""
    with ModelServer() as running:
        for provider in PROVIDERS.values():
            monkeypatch.setenv(provider.url_variable, running.url)
            for variable in provider.key_variables:
                monkeypatch.delenv(variable, raising=False)
        monkeypatch.setattr("pipeline.llm.client._FIRST_WAIT_SECONDS", 0.001)
        threading.Thread(target=running.serve_forever, args=(0.005,), daemon=True).start()
        yield running
        running.shutdown()
