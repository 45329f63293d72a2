"""Codex CLI's rollouts, which hold each message twice: as the model saw it, and as the screen showed it."""

import html
import re
from collections.abc import Iterator
from pathlib import PureWindowsPath

from parsers import injected
from parsers.agents.codex_calls import Calls
from parsers.agents.steps import INTERRUPTED, Steps, text_of
from parsers.model import Conversation, Turn
from parsers.origin import Origin
from parsers.values import SHAPE_ERRORS, Record, first, seconds, string, table, tables

_ENVELOPES = ("session_meta", "response_item", "event_msg", "turn_context")
_IDE_REQUEST = re.compile(r"^## My request(?: for Codex)?:", re.MULTILINE)
# The slot in which saved prompts, by convention, put what followed the command.
_SAVED_PROMPT = re.compile(r"\s*+(?:---\n.{0,500}?\n---\s++)?## User Input\s++```\w*+\n(.*?)\n```\n\n(?=\S)", re.DOTALL)
_GOAL_CONTEXT = re.compile(
    r"<(?:goal_context|codex_internal_context)\b.*?<(?:untrusted_)?objective>([^<]*+)</", re.DOTALL
)
_CWD = re.compile(r"<cwd>([^<\n]++)</cwd>|Current working directory: ([^\n]++)")


def recognises(record: Record) -> bool:
    if record.get("type") in _ENVELOPES:
        return isinstance(record.get("payload"), dict)
    return record.get("record_type") == "state" or _is_bare_header(record)


def _is_bare_header(record: Record) -> bool:
    """The oldest rollouts have no envelopes."""
    return {"id", "timestamp", "instructions"} <= record.keys() <= {"id", "timestamp", "instructions", "git", "cwd"}


def is_subagent(header: Record) -> bool:
    return "subagent" in table(header.get("source")) or header.get("thread_source") in ("subagent", "guardian_review")


def read(records: Iterator[Record], origin: Origin) -> Iterator[Conversation]:
    entries = list(_entries(records))
    headers = [payload for kind, payload, _ in entries if kind == "session_meta"]
    header = headers[0] if headers else {}  # a fork goes on to repeat its parent's
    steps = Steps(string(header.get("cwd")))
    session = _Session(steps, {kind for kind, _, _ in entries})
    for kind, payload, steps.time in () if is_subagent(header) else entries:
        try:
            session.add(kind, payload)
        except SHAPE_ERRORS:
            origin.skip("damaged record(s)")
    missing = []
    if headers and all(each.get("history_base") for each in headers):
        origin.note("A Codex session's first turns are in an earlier rollout. Packing the latest session joins them.")
        missing.append("the first turns, which are in an earlier log")
    yield Conversation(
        string(header.get("id")),
        session.title,
        "codex",
        steps.done(),
        created=seconds(header.get("timestamp")),
        directory=steps.directory,
        missing=missing,
    )


def _entries(records: Iterator[Record]) -> Iterator[tuple[str, Record, float | None]]:
    """Each record's kind, content and time, whichever release wrote it."""
    previous = None
    for record in records:
        if record == previous and "timestamp" in record:
            continue  # a line written twice
        previous = record
        payload = table(record.get("payload")) or record
        kind = "session_meta" if _is_bare_header(record) else string(payload.get("type") or record.get("type"))
        if kind == "item_completed":
            payload = table(payload.get("item"))
            kind = string(payload.get("type"))
        elif kind == "message":
            kind = f"{payload.get('role')} input"
        if kind not in ("reasoning", "token_count"):
            yield kind, payload, seconds(record.get("timestamp"))


class _Session:
    def __init__(self, steps: Steps, kinds: set[str]) -> None:
        self.title = ""
        self._steps, self._calls = steps, Calls(steps)
        self._has_prompt_events = bool(kinds & {"user_message", "UserMessage"})
        self._has_model_answers = "assistant input" in kinds
        self._prompts: list[int] = []  # where each begins among the turns
        self._last_prompt = ("", "", -1)
        self._last_answer: Turn | None = None
        self._has_goal_events = "thread_goal_updated" in kinds
        self._goal, self._model_sets_goal = "", False

    def add(self, kind: str, payload: Record) -> None:
        match kind:
            case "user_message" | "UserMessage" if payload.get("kind") in (None, "plain"):
                self._prompt(kind, text_of(first(payload, "message", "content")), _images(payload))
            case "user input":
                texts = [string(block.get("text")) for block in tables(payload.get("content"))]
                if not self._steps.directory and texts and (cwd := _CWD.search(texts[0])):
                    self._steps.directory = (cwd[1] or cwd[2]).strip()
                if not self._has_goal_events and texts and (goal := _GOAL_CONTEXT.match(texts[0])):
                    self._set_goal(html.unescape(goal[1]))
                if not self._has_prompt_events:
                    self._prompt(kind, "\n\n".join(filter(_may_be_typed, texts)), _images(payload))
            case "assistant input":
                self._last_answer = self._steps.say("assistant", _answer(payload.get("content")))
            case "compacted" if (answer := self._last_answer) and answer.content:
                # The model's summary is logged as one more answer, which nobody saw.
                summary = string(payload.get("message")).rstrip()
                if summary == answer.content or summary.endswith(f"\n{answer.content}"):
                    answer.content = ""
            case "thread_goal_updated":
                self._set_goal(string(table(payload.get("goal")).get("objective")))
            case "turn_aborted" if payload.get("reason") in (None, "interrupted"):
                self._steps.cut_off(INTERRUPTED)
            case "task_complete" | "turn_complete" if payload.get("error"):
                self._steps.failed(str(payload["error"]))
            case "error":
                self._steps.failed(f"{payload.get('message')} {payload.get('codex_error_info')}")
            case "agent_message" | "AgentMessage" | "Plan" if not self._has_model_answers:
                self._steps.say("assistant", _answer(first(payload, "message", "content", "text")))
            case "thread_rolled_back" if (count := payload["num_turns"]) > 0 and self._prompts:
                del self._steps.turns[self._prompts[-count:][0] :], self._prompts[-count:]
            case "thread_name_updated":
                self.title = string(payload.get("thread_name"))
            case _ if kind[:1].isupper() and kind != "Plan" and "text" in payload and not injected.is_work(kind):
                self._steps.say("assistant", string(payload["text"]))  # an item of a later release
            case _:
                if kind.endswith("_call"):
                    called = string(payload.get("name")), string(payload.get("input"))
                    self._model_sets_goal |= called[0] == "create_goal" or "tools.create_goal(" in called[1]
                self._calls.add(kind, payload)

    def _set_goal(self, goal: str) -> None:
        """The same goal comes again with each change of its status or cost. The model can set one too."""
        if (goal := goal.strip()) != self._goal:
            if self._model_sets_goal:
                self._steps.say("assistant", f"Goal: {goal}")
            else:
                self._prompt("goal", goal, [])
            self._goal, self._model_sets_goal = goal, False

    def _prompt(self, kind: str, text: str, images: list[str]) -> None:
        text = injected.typed(text).removeprefix("/goal ")
        last_kind, last_text, end = self._last_prompt
        repeated = kind != last_kind and (text, len(self._steps.turns)) == (last_text, end)
        if repeated or not (text or images):
            return
        self._prompts.append(len(self._steps.turns))
        if self._steps.starts_handoff(text):
            return
        if saved := _SAVED_PROMPT.match(text):
            self._steps.say("user", saved[1], files=images)
            self._steps.event("saved prompt", text[saved.end() :])
        else:
            typed = _IDE_REQUEST.split(text, maxsplit=1)[-1] if text.lstrip().startswith("# ") else text
            self._steps.say("user", typed.strip(), files=images)
        self._last_prompt = (kind, text, len(self._steps.turns))


def _may_be_typed(block: str) -> bool:
    return bool(injected.typed(block)) and not injected.opens_with_program_tag(block) and not injected.is_summary(block)


def _images(payload: Record) -> list[str]:
    blocks = [block for block in tables(payload.get("content")) if "image" in string(block.get("type"))]
    paths = [*(payload.get("local_images") or ()), *(block.get("path") for block in blocks)]
    return [PureWindowsPath(string(path)).name or "image" for path in paths] + ["image"] * bool(payload.get("images"))


def _answer(content: object) -> str:
    return injected.without_plan_tags(text_of(content))
