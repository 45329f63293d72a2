"""A small agent that answers a question about a folder, and keeps its context small with Focus.

    python examples/focus_agent.py docs                      # no model, key or network: a script plays the model
    python examples/focus_agent.py docs --model MODEL --ask "How are bundles signed?"

With --model, the files that the agent reads are sent to OPENAI_BASE_URL (OpenAI by default), using OPENAI_API_KEY.
"""

import argparse
import json
import os
import sys
from functools import partial
from itertools import count
from pathlib import Path

import httpx

from toffee_app.agents.focus.loop import Focus

READ_FILE = {
    "type": "function",
    "function": {
        "name": "read_file",
        "description": "Read one of the listed files.",
        "parameters": {"type": "object", "properties": {"path": {"type": "string"}}, "required": ["path"]},
    },
}
MAX_REQUESTS = 100


def run_agent(model, files, question):
    focus = Focus()  # Focus(Knowledge.of_project()) would keep the notes for the next run
    messages = [
        {"role": "system", "content": f"{focus.instructions}\nFiles: {', '.join(files)}"},
        {"role": "user", "content": question},
    ]
    for request in range(1, MAX_REQUESTS + 1):
        messages = focus.prepare(messages)
        print(f"request {request}: {len(messages)} messages, {len(json.dumps(messages)):,} characters", file=sys.stderr)
        reply = model(messages, [READ_FILE, *focus.tools("openai")])
        if not reply.get("tool_calls"):
            return reply["content"]
        messages.append(reply)
        for call in reply["tool_calls"]:
            name, arguments = call["function"]["name"], call["function"]["arguments"]
            result = focus.call(name, arguments) if name in focus.tool_names else read_file(files, arguments)
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
    sys.exit(f"No answer after {MAX_REQUESTS} requests.")


def read_file(files, arguments):
    try:
        return files[json.loads(arguments)["path"]].read_text(encoding="utf-8", errors="replace")[:20_000]
    except (ValueError, KeyError, TypeError, OSError) as error:
        return f"Error: {error!r}"


def ask_openai(name, messages, tools):
    key = os.environ.get("OPENAI_API_KEY")
    response = httpx.post(
        f"{os.environ.get('OPENAI_BASE_URL', 'https://api.openai.com/v1').rstrip('/')}/chat/completions",
        headers={"Authorization": f"Bearer {key}"} if key else {},
        json={"model": name, "messages": messages, "tools": tools},
        timeout=600,
    )
    return response.raise_for_status().json()["choices"][0]["message"]


class ScriptedModel:
    """Reads up to nine files, three a focus, notes each one's first line, and answers with its notes."""

    def __init__(self, paths):
        self.ids = count()
        self.steps = []
        for start in range(0, min(len(paths), 9), 3):
            group = paths[start : start + 3]
            self.steps.append(("start_focus", {"topic": ", ".join(group)}))
            self.steps += [("read_file", {"path": path}) for path in group]
            self.steps.append(("complete_focus", {"tried": "Read them."}))

    def __call__(self, messages, tools):
        if not self.steps:
            return {"role": "assistant", "content": messages[-1]["content"]}
        name, arguments = self.steps.pop(0)
        if name == "complete_focus":
            texts = [message["content"] for message in messages if message["role"] == "tool"][1:]
            arguments["learned"] = "They open with: " + " | ".join(text.partition("\n")[0][:80] for text in texts)
        call = {"name": name, "arguments": json.dumps(arguments)}
        return {"role": "assistant", "tool_calls": [{"id": f"c{next(self.ids)}", "type": "function", "function": call}]}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--ask", default="What does each file cover?")
    arguments = parser.parse_args()
    paths = sorted(path for pattern in ("*.md", "*.py") for path in arguments.folder.glob(pattern))
    if not paths:
        parser.error(f"{arguments.folder} holds no .md or .py files")
    files = {path.name: path for path in paths}
    model = partial(ask_openai, arguments.model) if arguments.model else ScriptedModel(list(files))
    try:
        print(run_agent(model, files, arguments.ask))
    except httpx.HTTPStatusError as error:
        sys.exit(f"The model's server answered {error.response.status_code}.")
    except httpx.HTTPError as error:
        sys.exit(f"The request failed: {type(error).__name__}")


if __name__ == "__main__":
    main()
