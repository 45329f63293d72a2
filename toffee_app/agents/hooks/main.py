"""`toffee hook EVENT [--home DIR | --data DIR]`: one JSON object in, one or nothing out, and always exit 0.

Exit 2 blocks an agent, and argument parsers exit 2, so there is none. This runs after every shell command:
it loads only the standard library, and as little of that as it can.
"""

import gc
import os
import sys

USAGE = """Usage: toffee hook EVENT [--home DIR | --data DIR]

Answers a coding agent's hook, given as JSON on stdin. `toffee connect` installs it. EVENT is the agent's name for it:
PostToolUse, PostToolUseFailure, AfterTool, SessionStart, BeforeAgent, PreCompact, PreCompress or SessionEnd.
"""
_AFTER_TOOL = ("posttooluse", "posttoolusefailure", "aftertool")
_SESSION = ("sessionstart", "beforeagent", "precompact", "precompress", "sessionend")
_TOO_SHORT_TO_SHORTEN = 1500  # observe.SHORT, which costs an import of json
_MAX_INPUT_BYTES = 50_000_000


def main(argv: list[str]) -> None:
    """Ends the process, without the interpreter's own slow and fallible shutdown."""
    gc.disable()
    try:
        event = argv[0].lower().replace("-", "").replace("_", "") if argv else ""
        if event not in _AFTER_TOOL + _SESSION or sys.stdin.isatty():
            sys.stderr.write(USAGE)
        elif reply := _answer(event, dict(zip(argv[1::2], argv[2::2], strict=False))):
            sys.stdout.buffer.write(reply)
            sys.stdout.flush()
    except BaseException as error:
        from toffee_app.agents.hooks.failures import log_failure

        log_failure(" ".join(argv[:1]), error)
    os._exit(0)


def _answer(event: str, options: dict[str, str]) -> bytes:
    if "--home" in options:  # agents do not pass the person's environment on
        os.environ["TOFFEE_HOME"] = options["--home"]
    given = sys.stdin.buffer.read(_MAX_INPUT_BYTES)
    if event in _AFTER_TOOL and len(given) <= _TOO_SHORT_TO_SHORTEN:
        return b""
    import json

    payload = json.loads(given.decode(errors="replace").removeprefix("\ufeff"))
    if event in _AFTER_TOOL:
        from toffee_app.agents.hooks.tools import after_tool

        reply = after_tool(payload, _data_folder(options))
    else:
        from toffee_app.agents.hooks.session_events import on_session_event

        reply = on_session_event(event, payload)
    return json.dumps({"hookSpecificOutput": reply}).encode() if reply else b""


def _data_folder(options: dict[str, str]) -> str:
    """`connect` passes the folder, as working it out takes longer than starting Python."""
    if folder := os.environ.get("TOFFEE_HOME") or options.get("--data"):
        return os.path.expanduser(folder)  # noqa: PTH111
    from toffee_app.system.locations import data_dir

    return str(data_dir())
