"""The hook after a shell command. Long output is stored; it is replaced only where the agent loses nothing by it."""
# ruff: noqa: PTH113, PTH123

import os

from toffee_app.agents.output.capture import Capture
from toffee_app.agents.output.observations import ObservationStore
from toffee_app.agents.output.observe import SHORT, observe, record

_SHELLS = ("Bash", "PowerShell", "run_shell_command")
_SAVED_BY_AGENT = ("persistedOutputPath", "persistedOutputSize")


def after_tool(payload: dict[str, object], data_folder: str) -> dict[str, object] | None:
    given, response = payload.get("tool_input"), payload.get("tool_response")
    command = str(given.get("command", "")) if isinstance(given, dict) else ""
    if payload.get("tool_name") not in _SHELLS or _is_ours(command):
        return None
    store, directory = ObservationStore.within(data_folder), str(payload.get("cwd") or "")
    if isinstance(response, dict) and "stdout" in response:
        return _replace(response, store, command, directory)

    # Claude Code cannot replace a failure, Codex would lose the exit code, and Gemini CLI would report an error.
    output = response.get("llmContent") if isinstance(response, dict) else response or payload.get("error")
    if isinstance(output, str) and len(output) > SHORT:
        record(output, store, command=command, exit_code=_stated_exit_code(output), directory=directory)
    return None


def _replace(
    response: dict[str, object], store: ObservationStore, command: str, directory: str
) -> dict[str, object] | None:
    """Claude Code ignores a replacement that lacks the shape of the tool's own result."""
    if response.get("isImage"):
        return None
    streams = [_saved_output(response.get("persistedOutputPath")) or response.get("stdout"), response.get("stderr")]
    output = "\n".join(stream for stream in streams if stream and isinstance(stream, str))
    # It counts a few other exit codes as success too, such as grep's 1.
    unsure = any(response.get(key) for key in ("interrupted", "returnCodeInterpretation", "backgroundTaskId"))
    summary = observe(output, store, command=command, exit_code=None if unsure else 0, directory=directory)
    if summary is None:
        return None
    kept = {key: value for key, value in response.items() if key not in _SAVED_BY_AGENT}
    return {"hookEventName": "PostToolUse", "updatedToolOutput": {**kept, "stdout": summary, "stderr": ""}}


def _saved_output(path: object) -> str:
    """Very long output comes as its beginning and a file. If that cannot be read, nothing may be replaced."""
    if not isinstance(path, str) or not path:
        return ""
    if not os.path.isfile(path):
        raise FileNotFoundError(path)
    capture = Capture()
    with open(path, "rb") as file:
        while chunk := file.read(1 << 20):
            capture.add(chunk)
    return capture.data().decode(errors="replace")


def _is_ours(command: str) -> bool:
    """What `toffee run` shortened, or `toffee recall` was asked for, must arrive as it is."""
    words = command.replace('"', "").replace("'", "").split()
    return any(
        words[n - 1].endswith(("toffee", "toffee.exe", "toffee_app"))
        and words[n] in ("run", "squeeze", "recall", "pack", "inject", "search", "show", "memory")
        for n in range(1, len(words))
    )


def _stated_exit_code(output: str) -> int | None:
    """Claude Code opens a failure with it; Gemini CLI ends with it."""
    stated = output[10:20] if output.startswith("Exit code ") else output[-200:].partition("\nExit Code: ")[2]
    code = stated.partition("\n")[0]
    return int(code) if code.isdecimal() else None
