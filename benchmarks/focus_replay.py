"""Cumulative input tokens of real sessions, with and without Focus: `python benchmarks/focus_replay.py LOGS`.

No model runs, so this says nothing about task success. The logged calls go through the real `Focus`; a stand-in
completes a focus at each reminder, with notes of a fixed size. Focus pays for its tool definitions, instructions,
Knowledge block and extra requests. With re-reading, a file whose text was dropped is read again before an edit.
"""

import json
import statistics
import sys
from functools import cache
from itertools import count
from pathlib import Path

from focus_replay_logs import read_sessions

from bundles.tokens import count_tokens
from toffee_app.agents.focus.loop import COMPLETE, START, Focus
from toffee_app.agents.focus.messages import calls, opens_with

tokens = cache(count_tokens)
IDS = count()


def size(message):
    if isinstance(message["content"], str):
        return 4 + tokens(message["content"])
    parts = (b.get("text") or b.get("content") or json.dumps(b.get("input", "")) for b in message["content"])
    return 4 + sum(map(tokens, parts))


def exchange(name, arguments, result):
    call_id = f"replay-{next(IDS)}"
    return [
        {"role": "assistant", "content": [{"type": "tool_use", "id": call_id, "name": name, "input": arguments}]},
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": call_id, "content": result}]},
    ]


def fixed_tokens(session):
    """The system prompt and tools: the first request's logged usage, less its messages."""
    messages = session.stretches[0]
    first_reply = next(index for index, message in enumerate(messages) if message["role"] == "assistant")
    return max(next(iter(session.usage.values())) - sum(map(size, messages[:first_reply])), 0)


def without_focus(session):
    total = 0
    for messages in session.stretches:
        context = fixed_tokens(session)
        for message in messages:
            total += context * (message["role"] == "assistant")
            context += size(message)
    return total


class Replay:
    def __init__(self, session, note_tokens, rereads):
        self.focus = Focus()
        self.note_tokens = note_tokens
        self.fixed = fixed_tokens(session) + tokens(json.dumps(self.focus.tools("anthropic")) + Focus.instructions)
        self.total = 0
        self.history = []
        self.reads = {}  # path -> (the id of the call that last read it, its text)
        logged_reads = {
            call["id"]: (call["input"].get("file_path"), result["content"])
            for call, result in session.tool_results()
            if rereads and call["name"] in ("Read", "read_file")
        }
        for messages in session.stretches:
            self.history, self.is_open = [], False
            for message in messages:
                if message["role"] == "assistant":
                    self.before_reply(message)
                self.history.append(message)
                for call_id in calls(message).keys() & logged_reads.keys():
                    path, text = logged_reads[call_id]
                    self.reads[path] = (call_id, text)

    def request(self):
        self.history = self.focus.prepare(self.history)
        self.total += self.fixed + sum(map(size, self.history))

    def use(self, name, arguments, result=None):
        self.request()
        self.history += exchange(name, arguments, self.focus.call(name, arguments) if result is None else result)

    def before_reply(self, reply):
        self.history = self.focus.prepare(self.history)
        if self.history and opens_with(self.history[-1], "<toffee-reminder>"):
            self.use(COMPLETE, {"learned": f"{next(IDS)}{' note' * self.note_tokens}"})
            self.is_open = False
        if calls(reply) and not self.is_open:
            self.use(START, {"topic": "The next step of the task"})
            self.is_open = True
        for block in reply["content"]:
            path = block["input"].get("file_path") if block.get("name") in ("Edit", "MultiEdit", "replace") else None
            if path in self.reads and not any(self.reads[path][0] in calls(message) for message in self.history):
                self.use("Read", {"file_path": path}, self.reads[path][1])
                self.reads[path] = (next(iter(calls(self.history[-2]))), self.reads[path][1])
        self.request()


def main():
    sessions = list(read_sessions(Path(sys.argv[1])))
    before = [without_focus(session) for session in sessions]
    logged = sum(sum(session.usage.values()) for session in sessions)
    print(f"Input tokens: {logged:,} in the logs' own usage figures, {sum(before):,} as counted here")
    largest = before.index(max(before))
    for note_tokens, rereads in ((300, True), (300, False), (150, True), (600, True)):
        after = [Replay(session, note_tokens, rereads).total for session in sessions]
        savings = [1 - new / old for old, new in zip(before, after, strict=True)]
        if (note_tokens, rereads) == (300, True):
            for session, old, new, saving in zip(sessions, before, after, savings, strict=True):
                made = sum(1 for _ in session.tool_results())
                print(f"{session.name:40}{made:4} calls {old:12,} -> {new:12,} {saving:6.1%}")
        print(
            f"notes of {note_tokens} tokens, {'with' if rereads else 'no'} re-reading: {sum(before):,} -> "
            f"{sum(after):,}, saved {1 - sum(after) / sum(before):.1%}, median {statistics.median(savings):.1%}, "
            f"without the largest {1 - (sum(after) - after[largest]) / (sum(before) - before[largest]):.1%}"
        )


if __name__ == "__main__":
    main()
