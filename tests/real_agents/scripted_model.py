"""A model that follows a script, in the three agents' protocols, and the program that runs one agent against it.

    python scripted_model.py JOB.json COMMAND...

It is started inside the network namespace, so it needs only the standard library. Each step of the job's script
answers one request: {"say": text}, {"shell": command}, {"write": [path, text]}, {"mcp": [tool, arguments]},
{"tool": [name, arguments]} or {"limit": true}, with "tokens" for the size of request to report. Requests that are not
part of the dialogue, for a title or a summary, use up no step.
"""

import json
import subprocess
import sys
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PORT = 8471  # nothing else listens in the namespace
SUMMARY = "The work so far: the ledger was moved to whole pence."
_QUOTA = {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [{"quotaId": "RequestsPerDay"}]}


def new_id(prefix):
    return f"{prefix}_{uuid.uuid4().hex[:20]}"


class Anthropic:
    def limit(self):
        return {"type": "rate_limit_error"}

    def aside(self, path, body):
        last = json.dumps(body["messages"][-1])
        if "create a detailed summary of the conversation" in last:
            return f"<summary>{SUMMARY}</summary>"
        return None if body.get("tools") else "Ledger"

    def events(self, step):
        match step:
            case {"shell": command}:
                call = "Bash", {"command": command}
            case {"write": [path, text]}:
                call = "Write", {"file_path": str(Path(path).absolute()), "content": text}
            case {"mcp": [tool, arguments]}:
                call = f"mcp__toffee__{tool}", arguments
            case _:
                call = step.get("tool")
        blocks = [({"type": "text", "text": ""}, {"type": "text_delta", "text": step["say"]})] if "say" in step else []
        if call:
            opening = {"type": "tool_use", "id": new_id("toolu"), "name": call[0], "input": {}}
            blocks.append((opening, {"type": "input_json_delta", "partial_json": json.dumps(call[1])}))
        usage = {"input_tokens": step.get("tokens", 100), "output_tokens": 10}
        message = {"id": new_id("msg"), "type": "message", "role": "assistant", "model": "scripted", "content": []}
        yield {"type": "message_start", "message": {**message, "usage": usage}}
        for index, (opening, delta) in enumerate(blocks):
            yield {"type": "content_block_start", "index": index, "content_block": opening}
            yield {"type": "content_block_delta", "index": index, "delta": delta}
            yield {"type": "content_block_stop", "index": index}
        yield {"type": "message_delta", "delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage}
        yield {"type": "message_stop"}


class OpenAI:
    def limit(self):
        return {"type": "usage_limit_reached"}

    def aside(self, path, body):
        return SUMMARY if "CONTEXT CHECKPOINT COMPACTION" in json.dumps(body["input"][-1]) else None

    def events(self, step):
        match step:
            case {"shell": command}:
                call = "exec_command", {"cmd": command, "yield_time_ms": 30_000}
            case {"write": [path, text]}:
                added = "".join(f"+{line}\n" for line in text.splitlines())
                call = "apply_patch", f"*** Begin Patch\n*** Add File: {path}\n{added}*** End Patch"
            case {"mcp": [tool, arguments]}:
                call = f"mcp__toffee__{tool}", arguments
            case _:
                call = step.get("tool")
        items = []
        if "say" in step:
            content = [{"type": "output_text", "text": step["say"]}]
            items.append({"type": "message", "id": new_id("msg"), "role": "assistant", "content": content})
        if call:
            script = f'// @exec: {{"yield_time_ms": 60000}}\ntext(await tools.{call[0]}({json.dumps(call[1])}))'
            named = {"call_id": new_id("call"), "name": "exec", "namespace": "functions"}
            items.append({"type": "custom_tool_call", **named, "input": script})
        id, tokens = new_id("resp"), step.get("tokens", 100)
        usage = {"input_tokens": tokens, "output_tokens": 10, "total_tokens": tokens + 10}
        yield {"type": "response.created", "response": {"id": id}}
        for item in items:
            yield {"type": "response.output_item.done", "item": item}
        yield {"type": "response.completed", "response": {"id": id, "usage": usage}}


class Google:
    def limit(self):
        return {"code": 429, "status": "RESOURCE_EXHAUSTED", "details": [_QUOTA]}

    def aside(self, path, body):
        if "streamGenerateContent" in path:
            return None
        return f"<state_snapshot>{SUMMARY}</state_snapshot>" if "state_snapshot" in json.dumps(body) else "Ledger"

    def events(self, step):
        match step:
            case {"shell": command}:
                call = "run_shell_command", {"command": command}
            case {"write": [path, text]}:
                call = "write_file", {"file_path": path, "content": text}
            case {"mcp": [tool, arguments]}:
                call = f"mcp_toffee_{tool}", arguments
            case _:
                call = step.get("tool")
        parts = [{"text": step["say"]}] if "say" in step else []
        parts += [{"functionCall": {"name": call[0], "args": call[1]}}] if call else []
        tokens = step.get("tokens", 100)
        yield {
            "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}],
            "usageMetadata": {"promptTokenCount": tokens, "candidatesTokenCount": 10, "totalTokenCount": tokens + 10},
        }


PROTOCOLS = {
    "/v1/messages": Anthropic(),
    "/v1/responses": OpenAI(),
    ":streamGenerateContent": Google(),
    ":generateContent": Google(),
}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        data, path = self.rfile.read(int(self.headers.get("Content-Length", 0))), self.path.partition("?")[0]
        protocol = next((each for ending, each in PROTOCOLS.items() if path.endswith(ending)), None)
        if protocol is None:
            return self.send_error(404)
        body, script = json.loads(data), self.server.script
        if aside := protocol.aside(path, body):
            step = {"say": aside}
        else:
            self.server.requests.append(body)
            step = script[0] if script else {"say": "The script has ended."}
            del script[: "limit" not in step]  # a limit lasts
        if "limit" in step:
            error = {**protocol.limit(), "message": "You have reached your usage limit."}
            return self.reply(429, "application/json", json.dumps({"type": "error", "error": error}))
        events = list(protocol.events(step))
        if path.endswith(":generateContent"):
            return self.reply(200, "application/json", json.dumps(events[0]))
        lines = (f"event: {event['type']}\n" if "type" in event else "" for event in events)
        stream = "".join(f"{line}data: {json.dumps(event)}\n\n" for line, event in zip(lines, events, strict=True))
        return self.reply(200, "text/event-stream", stream)

    def reply(self, status, kind, text):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(text.encode())))
        self.send_header("X-Should-Retry", "false")
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *given):
        pass


def main(job, command):
    server = ThreadingHTTPServer(("127.0.0.1", PORT), Handler)
    server.script, server.requests = json.loads(job.read_text()), []
    threading.Thread(target=server.serve_forever, daemon=True).start()
    code = subprocess.run(command, timeout=180).returncode
    job.write_text(json.dumps(server.requests))
    return code


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:]))
