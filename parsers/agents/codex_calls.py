"""Codex CLI's tool calls. Each generation of its shell tool reports the exit code in its own way."""

import json
import re
import shlex

from parsers.agents.codex_scripts import commands_in, plan_in
from parsers.agents.steps import Steps, edit_of, text_of
from parsers.agents.todos import checklist
from parsers.values import Record, first, identifier, string, table, tables

_PATCHED = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): ([^\n]++)", re.MULTILINE)
_ONLY_A_PATCH = re.compile(r"\s*+(?:cd \S++ && )?apply_?patch\b")
_STATUS = re.compile(r"^(?:Process exited with code|Exit code:) (-?\d{1,10})$", re.MULTILINE)
_SANDBOX_STATUS = re.compile(r"failed in sandbox[^\n]{0,200}?exit code: \d{1,10}, stdout: ")
_STILL_RUNNING = re.compile(r"^Process running with session ID (\d{1,20})$", re.MULTILINE)
_HEADER_STARTS = ("Chunk ID:", "Wall time:", "Exit code:", "Command:", "Process ")
_ITEMS = ("CommandExecution", "FileChange", "McpToolCall")
_NEVER_RAN = re.compile(r"[^\n]{0,200}?(?:rejected by user|aborted|Rejected\()")
_FAILED = re.compile(r"error:|[\w ]{0,40}failed\b|execution error|unsupported call")


class Calls:
    def __init__(self, steps: Steps) -> None:
        self._steps = steps
        self._running: dict[str, str] = {}  # a process that outlived its call -> that call
        self._polls: dict[str, str] = {}  # a call that reads more from such a process -> the call that started it
        self._output: dict[str, str] = {}
        self._questions: dict[str, list[Record]] = {}
        self._scripts: set[str] = set()
        self._last_script = ""

    def add(self, kind: str, payload: Record) -> None:
        id = string(first(payload, "call_id", "id"))
        if kind in ("function_call", "custom_tool_call", "local_shell_call"):
            given = _parsed(payload.get("arguments")) or table(payload.get("action"))
            self._call(id, string(payload.get("name")) or "shell", given or {"input": payload.get("input")})
        elif kind.endswith("_call_output"):
            self._result(id, payload.get("output"))
        elif kind in _ITEMS and not self._steps.called(id):
            self._item(id, kind, payload)

    def _item(self, id: str, kind: str, item: Record) -> None:
        """What a script of the model's ran has no call of its own, and stands for that script."""
        self._steps.forget(self._last_script)
        changes = table(item.get("changes"))
        self._steps.call(
            id,
            f"mcp__{item.get('server')}__{item.get('tool')}" if kind == "McpToolCall" else kind,
            command=_command(item.get("command")),
            changes=changes,
            writes="\n".join(_diff(table(change)) for change in changes.values()),
        )
        output = first(item, "aggregated_output", "stdout", "stderr") or table(item.get("result")).get("content")
        ok = {"completed": not item.get("exit_code"), "failed": False}.get(string(item.get("status")))
        self._steps.result(id, text_of(output) or string(table(item.get("error")).get("message")), ok)

    def _script(self, id: str, script: str) -> None:
        """Its commands are known from its text alone until they end, which an interrupted one never does."""
        if plan := checklist(plan_in(script)):
            self._steps.event("update_plan", plan, ok=True)
        if not plan or script.count("tools.") > 1:
            self._steps.call(id, "exec", command="\n".join(commands_in(script)))
        self._scripts.add(id)
        self._last_script = id

    def _call(self, id: str, name: str, given: Record) -> None:
        if name == "write_stdin" and (started := self._running.get(identifier(given.get("session_id")))):
            self._polls[id] = started
            return
        if name == "exec" and isinstance(script := given.get("input"), str):
            self._script(id, script)
            return
        if name == "wait" and "cell_id" in given:  # for more of a script's output
            self._polls[id] = self._last_script
            return
        self._questions[id] = tables(given.get("questions"))
        command = _command(first(given, "command", "cmd"))
        patch = string(first(given, "input", "patch")) if name == "apply_patch" else command
        if _ONLY_A_PATCH.match(command):
            name, command = "apply_patch", ""
        writes = patch[patch.find("*** Begin Patch") :] if name == "apply_patch" and "*** Begin Patch" in patch else ""
        writes = writes or checklist(tables(given.get("plan")))
        self._steps.call(id, name, command=command, changes=map(str.strip, _PATCHED.findall(patch)), writes=writes)

    def _result(self, id: str, output: object) -> None:
        id = self._polls.get(id, id)
        text = text_of(table(output).get("content", output))
        wrapped = _parsed(text)
        header, found, body = text.partition("\nOutput:\n")
        ok: bool | None
        if id in self._scripts:  # which succeeds whatever its commands do
            text, ok = body or text, False if text.startswith("Script failed") else None
        elif "output" in wrapped and "metadata" in wrapped:
            text, ok = string(wrapped["output"]), not table(wrapped["metadata"]).get("exit_code")
        elif found and header.startswith(_HEADER_STARTS):
            status = _STATUS.search(header)
            text, ok = self._output.pop(id, "") + body, status[1] == "0" if status else None
            if running := _STILL_RUNNING.search(header):
                self._running[running[1]], self._output[id] = id, text
        elif status := _SANDBOX_STATUS.match(text):
            text, ok = text[status.end() :].removeprefix(", stderr: "), False
        else:
            ok = None if _NEVER_RAN.match(text) else not _FAILED.match(text)
        self._steps.result(id, text, ok)
        for asked in self._questions.pop(id, ()):
            options = [string(option.get("label")) for option in tables(asked.get("options"))]
            for answer in table(table(wrapped.get("answers")).get(asked.get("id", ""))).get("answers") or ():
                self._steps.answered(string(asked.get("question")), options, answer.removeprefix("user_note: "))


def _diff(change: Record) -> str:
    return string(change.get("unified_diff")) or ("" if change.get("type") == "delete" else edit_of(change))


def _parsed(text: object) -> Record:
    try:
        return table(json.loads(text) if isinstance(text, str) else text)
    except ValueError:
        return {}


def _command(given: object) -> str:
    """As one would type it, without the shell that Codex wraps round it."""
    if not isinstance(given, list):
        return string(given)
    words = [str(word) for word in given]
    return words[-1] if len(words) > 2 and words[-2].lower() in ("-lc", "-c", "-command", "/c") else shlex.join(words)
