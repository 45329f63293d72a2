"""Claude Code's screen as text, from `/export` or copied from the terminal.

A mark in the first column opens each entry: ❯ or > a prompt, ⏺ or ● an answer or a tool call. ⎿ opens a result.
"""

import re
from collections.abc import Iterator
from textwrap import dedent
from typing import TextIO

from parsers.agents.prompts import add_prompt
from parsers.agents.steps import ASK_USER, INTERRUPTED, Steps
from parsers.agents.wrapping import unwrapped, width_of
from parsers.copied.labels import labels_in
from parsers.model import Conversation
from parsers.origin import Origin
from parsers.text import whole_plain

_BANNER = re.compile(r"^ *+[╭│▐*][^\n]{0,40}?(?:Claude Code v\d|Welcome to Claude Code)", re.MULTILINE)
_FIRST_MARK = re.compile(r"^[❯>⏺●✻][ \xa0]", re.MULTILINE)
_PROMPT_MARK = re.compile(r"^[❯>][ \xa0]", re.MULTILINE)
_ANSWER_MARK = re.compile(r"^[⏺●]\ufe0f?[ \xa0]", re.MULTILINE)
_OWN_SIGN = re.compile(r"^⏺|⎿|ctrl\+[or] to expand|^✻ \w+ for \d", re.MULTILINE)
_HEADING_CHARS = 400
_LEAD_IN_CHARS = 50_000  # a copy from the terminal may start with other commands, or within a message
_DIRECTORY = re.compile(r"(?:cwd: | {2})((?:~|/|[A-Z]:\\)[^\s│]*+(?: [^\s│]++)*+) *+(?:│|$)", re.MULTILINE)
_RESULT = re.compile(r"^ {0,4}⎿ {0,2}(.*+(?:\n++(?: {4}.*+| *+$))*+)", re.MULTILINE)
_CALL = re.compile(r"((?:[\w:.-]++ ){0,3}?[\w:.-]++|[^\n(]{1,80} \(MCP\))\((.*)\)\s*+(?:timeout: .*)?", re.DOTALL)
_FOLDED = re.compile(
    r".{0,300}\(ctrl\+[or] to (?:expand|see all)\)"
    r"|(?:(?:read|ran|searched for|listed|thought for|wrote|recalled|edited|fetched|called)"
    r" \d++[a-z\d ]{1,25}(?:, |$))++",
    re.IGNORECASE,
)
_STATUS = re.compile(
    r'(?:Background command|Agent|Task|Monitor) ".*" (?:completed|failed|finished|was stopped)|Updated plan'
    r"|Update Todos|(?:Running )?\d+ (?:\w+ )?agents? (?:finished|launched)|Entered plan mode"
    r"|User (?:rejected|declined)|How is Claude doing this session\?"
)
_ANSWERED = re.compile(r"· (.+?) → (.+?)(?= · |$)")
_NO_ANSWER = re.compile(r"API Error|You[’']ve hit your .{0,20}limit|[\w -]{0,30}limit reached")
_EDITORS = ("Update", "Write", "Edit", "Create", "MultiEdit")
_FOLDED_PASTE = re.compile(r"\[Pasted text #\d")


def recognises(head: str) -> bool:
    start = _BANNER.search(head, 0, _LEAD_IN_CHARS) or _FIRST_MARK.search(head, 0, _LEAD_IN_CHARS)
    # Another chat may quote this screen: after its own labels, or in a small part of its text.
    if not start or any(label.speaker and label.style != "bare" for label in labels_in(head[: start.start()])):
        return False
    answers = [mark.start() for mark in _ANSWER_MARK.finditer(head)]
    if start.start() > _HEADING_CHARS:
        return len(answers) > 2 and answers[-1] - start.start() > len(head) / 2 and "⎿" in head
    return bool(_PROMPT_MARK.search(head) and (start.re is _BANNER or (answers and _OWN_SIGN.search(head))))


def read(stream: TextIO, origin: Origin) -> Iterator[Conversation]:
    text = whole_plain(stream)
    if text.lstrip().startswith("```"):
        text = text.rstrip().removesuffix("```")
    prompt_mark = "❯" if "\n❯" in f"\n{text}" else ">"
    # Between two rules stands the input box, with words that were never sent.
    text = re.sub(rf"^─{{20,}}+\n{prompt_mark}.*+\n(?:  .*+\n)*+─{{20,}}+$(?:\n  .*+)*+", "", text, flags=re.MULTILINE)
    text = text.replace(")  ⎿", ")\n  ⎿")
    lead_in, *entries = re.split(
        rf"^([{prompt_mark}⏺●!✻✽✶✳✢∴※]|═++|╭| ?▐)\ufe0f?(?: |(?=[─▛])|$)", text, flags=re.MULTILINE
    )
    directory = _DIRECTORY.search(f"{lead_in}{''.join(entries[:2]) if entries and entries[0][-1] in '╭▐' else ''}")
    steps, width = Steps(directory[1] if directory and "…" not in directory[1] else ""), width_of(text)
    if len(lead_in) > _HEADING_CHARS and not _BANNER.search(text, 0, _LEAD_IN_CHARS):
        steps.say("attachment", lead_in)  # nothing shows whose words these are
    for mark, entry in zip(entries[::2], entries[1::2], strict=True):
        pieces = _RESULT.split(entry)
        words = _without_folded("\n".join(pieces[::2]))
        results = [dedent(f"     {result}").strip() for result in pieces[1::2]]
        if mark == prompt_mark:
            origin.lose("paste(s) that the screen showed only by number", len(_FOLDED_PASTE.findall(words)))
            if not re.fullmatch(r"/[\w:-]+", words):
                add_prompt(steps, unwrapped(words, width))
        elif mark == "!":
            steps.event("Bash", "\n".join(results), command=unwrapped(words, width))
        elif mark in "⏺●":
            _answer(words, results, steps, width)
        elif "compacted" in words and not steps.turns:
            origin.lack("the turns before Claude Code compacted the conversation")
        for result in results:
            if result.startswith("Interrupted"):
                steps.cut_off(INTERRUPTED)
            elif _NO_ANSWER.match(result):
                steps.failed(result)
    yield Conversation("", "", "claude-code", steps.done(), directory=steps.directory)


def _without_folded(entry: str) -> str:
    """Without its indentation, and the lines that stand for folded work: "Read 2 files (ctrl+o to expand)"."""
    paragraphs = re.sub(r"(?m)^  ", "", entry).strip("\n").split("\n\n")
    return "\n\n".join(each for each in paragraphs if not _FOLDED.fullmatch(" ".join(each.split()))).strip()


def _answer(words: str, results: list[str], steps: Steps, width: int) -> None:
    output, call = "\n".join(results), _CALL.fullmatch(words)
    if call and (results or call[1] in (*_EDITORS, "Bash", "Read", "Search", "Task")):
        name, given = call[1], re.sub(r"\n *+", " " if call[1] == "Bash" else "", call[2])
        failed = output.startswith("Error")
        ran = results and not output.startswith(("User rejected", "Interrupted", "Running"))
        steps.event(
            name,
            output,
            ok=not failed if ran else None,
            command=given if name == "Bash" else "",
            changes=[given] if name in _EDITORS else [],
        )
    elif words.startswith("User answered Claude"):
        for question, answer in _ANSWERED.findall(" ".join(output.split())):
            # The screen does not say whether this was picked or typed, so it is not given as the person's words.
            steps.say("assistant", question)
            steps.event(ASK_USER, f"{question}\n{answer}", ok=True)
    elif words.startswith("User approved Claude"):
        steps.say("assistant", unwrapped(re.sub(r"\APlan saved to:(?s:.*?) to edit\s*", "", output), width))
    elif not _STATUS.match(" ".join(words[:500].split())):
        steps.say("assistant", unwrapped(words, width))
