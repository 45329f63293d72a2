"""Claude Code's screen as text, from `/export` or copied from the terminal.

A mark in the first column opens each entry: ❯ or > a prompt, ⏺ or ● an answer or a tool call. ⎿ opens a result.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from textwrap import dedent
from typing import TextIO

from parsers.agents.prompts import add_prompt
from parsers.agents.steps import ASK_USER, INTERRUPTED, Steps
from parsers.agents.wrapping import unwrapped, width_of
from parsers.copied.labels import labels_in
from parsers.model import Conversation
from parsers.origin import Origin
from parsers.text import whole_plain
from parsers.turns import PROMPTS_LOST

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
    r"(?:(?:read|ran|searched for|listed|thought for|wrote|recalled|edited|fetched|called)"
    r" \d++[a-z\d ]{1,25}(?:, |$))++",
    re.IGNORECASE,
)
_EXPAND = re.compile(r"\(ctrl\+[or]\s++to\s++(?:expand|see\s++all)\)")
_FOLDED_START = re.compile(r"[A-Z][a-z]{2,12}+(?: for)? \d")
_STATUS = re.compile(
    r'(?:Background command|Agent|Task|Monitor) ".*" (?:completed|failed|finished|was stopped)|Updated plan'
    r"|Update Todos|(?:Running )?\d+ (?:[\w:-]+ )?agents? (?:finished|launched)|Entered plan mode"
    r"|├.* · \d+ tool uses?"
    r"|User (?:rejected|declined)|How is Claude doing this session\?"
)
_ANSWERED = re.compile(r"· (.+?) → (.+?)(?= · |$)")
_NO_ANSWER = re.compile(r"API Error|You[’']ve hit your .{0,20}limit|[\w -]{0,30}limit reached")
_UNMARKED_CALL = re.compile(r"\n  (?=(?:Bash|Read|Search|Update|Write)\(.*+\n(?: {4}.*+\n){0,20}+  ⎿)")
_AT_MARGIN = re.compile(r"\n\n(?=\S)")
_TIME_TAKEN = re.compile(r"\w++ for \d")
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
    if start.re is _BANNER:
        return bool(answers or _PROMPT_MARK.search(head))
    return bool(answers and _PROMPT_MARK.search(head) and _OWN_SIGN.search(head))


def read(stream: TextIO, origin: Origin) -> Iterator[Conversation]:
    text = whole_plain(stream)
    if text.lstrip().startswith("```"):
        text = text.rstrip().removesuffix("```")
    prompt_mark = "❯" if "\n❯" in f"\n{text}" else ">"
    # Between two rules stands the input box, with words that were never sent. One may hold the session's name.
    input_box = rf"^─{{10,}}+(?: .* ─++)?\n{prompt_mark}.*+\n(?:  .*+\n)*+─{{10,}}+$(?:\n  .*+)*+"
    text = re.sub(input_box, "", text, flags=re.MULTILINE)
    text = _UNMARKED_CALL.sub("\n● ", _with_results_apart(text))
    lead_in, *entries = re.split(
        rf"^([{prompt_mark}⏺●!✻✽✶✳✢∴※]|═++|╭| ?▐)\ufe0f?(?: |(?=[─▛])|$)", text, flags=re.MULTILINE
    )
    directory = _DIRECTORY.search(f"{lead_in}{''.join(entries[:2]) if entries and entries[0][-1] in '╭▐' else ''}")
    steps, width = Steps(directory[1] if directory and "…" not in directory[1] else ""), width_of(text)
    if len(lead_in) > _HEADING_CHARS and not _BANNER.search(text, 0, _LEAD_IN_CHARS):
        steps.say("attachment", lead_in)  # nothing shows whose words these are
    compacted = False
    for mark, entry in _with_lost_marks(list(zip(entries[::2], entries[1::2], strict=True)), prompt_mark):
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
            compacted = True
        for result in results:
            if result.startswith("Interrupted"):
                steps.cut_off(INTERRUPTED)
            elif _NO_ANSWER.match(result):
                steps.failed(result)
    turns = steps.done()
    missing = [PROMPTS_LOST] if compacted and all(turn.role != "user" for turn in turns) else []
    yield Conversation("", "", "claude-code", turns, directory=steps.directory, missing=missing)


def _with_results_apart(text: str) -> str:
    """A result may start on the line of its call or prompt."""
    *pieces, last = text.split("  ⎿")
    return "  ⎿".join([*(f"{each}\n" if each.rpartition("\n")[2].strip(" │") else each for each in pieces), last])


def _with_lost_marks(entries: list[tuple[str, str]], prompt_mark: str) -> Iterator[tuple[str, str]]:
    """Some terminals copy an answer without its mark and indentation. A prompt then runs on to "✻ Worked for 2m"."""
    lost = any(
        mark == prompt_mark and following == "✻" and _TIME_TAKEN.match(note) and _AT_MARGIN.search(entry)
        for (mark, entry), (following, note) in pairwise(entries)
    )
    for mark, entry in entries:
        pieces = _AT_MARGIN.split(entry, maxsplit=1) if lost and mark in (prompt_mark, "⏺", "●") else [entry]
        yield from zip((mark, "⏺"), pieces, strict=False)


def _without_folded(entry: str) -> str:
    """Without its indentation, and the lines that stand for folded work: "Read 2 files (ctrl+o to expand)"."""
    paragraphs = re.sub(r"(?m)^  ", "", entry).strip("\n").split("\n\n")
    kept = (_without_hints(each) for each in paragraphs if not _FOLDED.fullmatch(" ".join(each.split())))
    return "\n\n".join(filter(None, kept)).strip()


def _without_hints(paragraph: str) -> str:
    """A folded line may stand directly under a message's own words, and may be wrapped."""
    *pieces, rest = _EXPAND.split(paragraph)
    if not pieces:
        return paragraph
    kept: list[str] = []
    for piece in pieces:
        lines = piece.strip("\n").split("\n")
        kept += lines[: next((at for at in (-1, -2, -3)[: len(lines)] if _FOLDED_START.match(lines[at])), -1)]
    return "\n".join([*kept, rest.strip("\n")]).strip("\n")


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
        for question, answer in _ANSWERED.findall(" ".join((output or words).split())):
            # The screen does not say whether this was picked or typed, so it is not given as the person's words.
            steps.say("assistant", question)
            steps.event(ASK_USER, f"{question}\n{answer}", ok=True)
    elif words.startswith("User approved Claude"):
        steps.say("assistant", unwrapped(re.sub(r"\APlan saved to:(?s:.*?) to edit\s*", "", output), width))
    elif not _STATUS.match(" ".join(words[:500].split())):
        steps.say("assistant", unwrapped(words, width))
