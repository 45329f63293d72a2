"""Claude Code, Codex and Gemini CLI logs as Anthropic-style message lists, tool calls and results included."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Session:
    name: str
    # The agent's own compaction starts the context afresh, so each stretch between compactions is one list.
    stretches: list[list[dict]] = field(default_factory=lambda: [[]])
    # Input tokens of each request, as the provider counted them, by any key that is unique to the request.
    usage: dict[object, int] = field(default_factory=dict)

    def add(self, role, block, new_message=False):
        messages = self.stretches[-1]
        if new_message or not messages or messages[-1]["role"] != role:
            messages.append({"role": role, "content": []})
        messages[-1]["content"].append(block)

    def say(self, role, text):
        if text:
            self.add(role, {"type": "text", "text": text})

    def call(self, call_id, name, arguments):
        self.add("assistant", {"type": "tool_use", "id": call_id, "name": name, "input": arguments})

    def result(self, call_id, text, failed=False):
        self.add("user", {"type": "tool_result", "tool_use_id": call_id, "content": text, "is_error": failed})

    def tool_results(self):
        """Yields (the call, its result)."""
        calls = {}
        for block in (block for messages in self.stretches for message in messages for block in message["content"]):
            if block["type"] == "tool_use":
                calls[block["id"]] = block
            elif block["type"] == "tool_result" and block["tool_use_id"] in calls:
                yield calls[block["tool_use_id"]], block


def read_sessions(folder: Path) -> Iterator[Session]:
    for pattern, read in (("claude-code/*.jsonl", _claude), ("codex/*.jsonl", _codex), ("gemini-cli/*.json", _gemini)):
        for path in sorted(folder.glob(pattern)):
            session = Session(f"{path.parent.name}/{path.stem}")
            read(path, session)
            yield session


def _records(path):
    for line in path.read_text(encoding="utf-8").split("\n"):
        try:
            yield json.loads(line)
        except ValueError:
            continue


def _text(content):
    return content if isinstance(content, str) else "\n".join(part.get("text", "") for part in content or ())


def _claude(path, session):
    for record in _records(path):
        if record.get("subtype") == "compact_boundary":
            session.stretches.append([])
        if record.get("type") not in ("user", "assistant") or record.get("isSidechain"):
            continue
        usage, content = record["message"].get("usage", {}), record["message"]["content"]
        names = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
        if used := sum(usage.get(name, 0) for name in names):
            session.usage[record["message"]["id"]] = used
        for block in [{"type": "text", "text": content}] if isinstance(content, str) else content:
            if block["type"] == "text":
                session.say(record["type"], block["text"])
            elif block["type"] == "tool_use":
                session.call(block["id"], block["name"], block["input"])
            elif block["type"] == "tool_result":
                session.result(block["tool_use_id"], _text(block.get("content")), bool(block.get("is_error")))


def _codex(path, session):
    for record in _records(path):
        payload = record.get("payload", {})
        kind = payload.get("type")
        if record.get("type") == "compacted":
            session.stretches.append([])
        elif kind == "token_count" and (info := payload.get("info")):
            session.usage[info["total_token_usage"]["input_tokens"]] = info["last_token_usage"]["input_tokens"]
        elif record.get("type") != "response_item":
            continue
        elif kind == "message":
            session.say("assistant" if payload["role"] == "assistant" else "user", _text(payload["content"]))
        elif kind == "function_call":
            session.call(payload["call_id"], payload["name"], json.loads(payload["arguments"]))
        elif kind == "custom_tool_call":
            session.call(payload["call_id"], payload["name"], {"input": payload["input"]})
        elif kind in ("function_call_output", "custom_tool_call_output"):
            text = _text(payload["output"])
            if text.startswith('{"output"'):
                result = json.loads(text)
                session.result(payload["call_id"], result["output"], bool(result["metadata"]["exit_code"]))
            else:
                failed = "Process exited with code" in text and "Process exited with code 0" not in text
                session.result(payload["call_id"], text, failed)


def _gemini(path, session):
    for message in json.loads(path.read_text(encoding="utf-8"))["messages"]:
        if message["type"] not in ("user", "gemini"):
            continue
        if message.get("tokens"):
            session.usage[message["id"]] = message["tokens"]["input"]
        session.say("user" if message["type"] == "user" else "assistant", _text(message["content"]))
        for call in message.get("toolCalls", ()):
            session.call(call["id"], call["name"], call["args"])
            response = call["result"][0]["functionResponse"]["response"] if call.get("result") else {}
            session.result(call["id"], str(response.get("output") or response.get("error", "")), "error" in response)
