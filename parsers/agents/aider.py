"""aider's chat history: Markdown in which the person's lines open with `#### ` and aider's own with `> `.

Both end in two spaces, which tells them from the model's headings and quotes, unless an editor has stripped them.
"""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import Literal, TextIO

from parsers.agents.steps import Steps
from parsers.model import Conversation
from parsers.origin import Origin
from parsers.text import whole

Voice = Literal["person", "aider", "model"]

_START = re.compile(r"^# aider chat started at (\d{4}-\d\d-\d\d \d\d:\d\d:\d\d)[ \t]*+$", re.MULTILINE)
_AFTER_AN_ANSWER = re.compile(
    r"> (?:Tokens: |Applied edit to |Commit [0-9a-f]{7}|\^C|litellm\.|The LLM did not conform|Aider v\d|Cost: )"
    r"|> [^\n]{0,300}\(Y\)es/\(N\)o"
)
_MODE_PROMPT = re.compile(r"/(?:ask|code|architect|context)\s++(?=\S)")
_SHELL_PROMPT = re.compile(r"!|/(?:run|test) |/(?=git )")
_THINKING = re.compile(r"\s*+<(think[\w-]{0,60})>.*?</\1>", re.DOTALL)
_EVENT = re.compile(
    r"^(?:Applied edit to (?P<file>.++)|(?P<commit>Commit [0-9a-f]{7}.*+)|Running (?P<command>.++)"
    r"|(?P<mismatch># \d++ SEARCH/REPLACE blocks? failed to match!))",
    re.MULTILINE,
)


def recognises(head: str) -> bool:
    opening = head.lstrip("\ufeff \r\n")
    return bool(_START.match(opening) or (opening.startswith(("#### ", "> ")) and re.search(r"\n> Tokens: \d", head)))


def read(stream: TextIO, origin: Origin) -> Iterator[Conversation]:
    """One conversation for each time that aider was started."""
    before, *sessions = _START.split(whole(stream).lstrip("\ufeff"))
    for started, text in [("", before), *zip(sessions[::2], sessions[1::2], strict=True)]:
        steps = Steps()
        steps.time = _local_time(started)
        _replay(_passages(text), steps)
        if started or steps.turns:
            yield Conversation("", "", "aider", steps.done())


def _local_time(text: str) -> float | None:
    try:
        return datetime.fromisoformat(text).timestamp()
    except (ValueError, OverflowError, OSError):
        return None


def _passages(text: str) -> list[tuple[Voice, str]]:
    lines = text.split("\n")
    marked = any(line.endswith("  ") and line.startswith(("> ", "#### ")) for line in lines[:10])
    reports_tokens = "\n> Tokens: " in text  # then aider has the last word on every answer that was not interrupted
    passages: list[tuple[Voice, list[str]]] = [("aider", [""])]
    unfinished = interrupted = False
    for previous, line, following in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        voice, so_far = passages[-1]
        closed = line.endswith("  ")
        is_prompt = (line.startswith("#### ") or line == "####") and (closed or not marked)
        is_notice = line.startswith("> ") or line == ">"
        if voice == "model":
            may_end = not previous and (interrupted or not reports_tokens) and (marked or interrupted)
            is_prompt &= may_end and (not following or following.startswith(("####", ">")))
            is_notice &= bool(_AFTER_AN_ANSWER.match(line)) or (closed and not previous)
        elif voice == "person" and not previous and not marked:
            is_prompt &= so_far[0].startswith(("/", "!", "<blank>"))  # otherwise the answer opens with a heading

        if is_prompt:
            if voice != "person" or not previous:
                passages.append(("person", []))
            passages[-1][1].append(line[5:].removesuffix("  "))
            unfinished = interrupted = False
        elif is_notice or unfinished:
            if voice != "aider":
                passages.append(("aider", []))
            passages[-1][1].append(line.removeprefix("> ").rstrip())
            # Only the first line of a long notice has the prefix, and only its last the spaces.
            unfinished = not closed if marked else "failed to match!" in line or (unfinished and not is_notice)
            interrupted |= "^C" in line
        elif voice == "model":
            so_far.append(line)
        elif line.strip():
            passages.append(("model", [line]))
    return [(voice, "\n".join(passage).strip()) for voice, passage in passages]


def _replay(passages: list[tuple[Voice, str]], steps: Steps) -> None:
    echo = answer = command = ""
    for voice, text in passages:
        if voice == "model":
            thinking = _THINKING.match(text)
            answer, echo = steps.say("assistant", text[thinking.end() if thinking else 0 :]).content, ""
        elif voice == "aider" and command:
            steps.event("shell", text, command=command)
        elif voice == "aider":
            _events(text, steps)
        elif mode := _MODE_PROMPT.match(text):
            echo = steps.say("user", text[mode.end() :]).content  # logged again without the command
        elif text.split() == echo.split():
            echo = ""
        elif not text.startswith(("/", "!")) and text != "<blank>" and not _is_plan(text, answer):
            steps.say("user", text)
        answer = "" if voice == "person" else answer
        shell = _SHELL_PROMPT.match(text) if voice == "person" else None
        command = text[shell.end() :].strip() if shell else ""


def _is_plan(prompt: str, answer: str) -> bool:
    """In architect mode the answer is handed to a second model, and logged as if the person had typed it."""
    return prompt.split() == answer.split()


def _events(notices: str, steps: Steps) -> None:
    """Nothing else that aider says is kept: its start-up lines repeat the command line, which can hold keys."""
    for event in _EVENT.finditer(notices):
        if event["file"]:
            steps.event("edit", event[0], ok=True, changes=[event["file"]])
        elif event["commit"]:
            steps.event("commit", event[0], ok=True)
        elif event["command"]:
            steps.event("shell", "", command=event["command"])
        else:
            steps.event("edit", event[0].removeprefix("# "), ok=False)
