"""Code and program output that was pasted without fences."""

import re
from collections.abc import Iterator
from typing import Literal

LineForm = Literal["prose", "code", "log"]

_LINE = re.compile(r"^[^\S\n]*+\S[^\n]*", re.MULTILINE)
_JUDGED_CHARS = 300
_WRAPPED_CHARS = 65
_LOG = re.compile(
    r"""Traceback\ \( | File\ "[^"]+",\ line | at\ \S+\ ?\(?\S*:\d+ | \S+\.\w{1,4}[:(]\d+ | -+>\ \d+  # stack frames
    | [\w.]*(?:Error|Exception|Warning)\b\ ?[:\[(] | .{0,40}\b(?:Error|ERROR):\ \S | E\ {3}           # errors
    | Uncaught | Unhandled | Caused\ by: | npm\ (?:ERR|error|WARN) | Error\ in\ \S
    | (?:error|warning|fatal|panic)(?:\[\w+\])?: | "(?=.*(?i:invalid|error|failed)).*[\\:].*"$
    | \[?(?:ERROR|WARN|WARNING|INFO|DEBUG|FATAL|FAILED|FAIL|PASSED)\b | \#\d+\ \d+\.\d+\ \S           # log lines
    | \[?\d{4}[-/]\d\d[-/]\d\d[T\ ]\d\d: | \[?\d\d:\d\d:\d\d | \d+\.\d+\.\d+\.\d+\ -
    | (?:\(\w+\)\ )?\S+@\S+(?:\ \S+)?\ ?[$%\#]\  | (?:PS\ )?[A-Z]:\\\S*> | \$\ \w                     # shell prompts
    """,
    re.VERBOSE,
)
_CODE = re.compile(
    r"""import\ [\w.{*"'(] | from\ [\w.]+\ import\  | package\ [\w.]+;?$ | using\ [\w.]+; | \#include | \#!/
    | def\ \w+\( | class\ \w+\ ?[(:{] | (?:const|let|var|val)\ [\w{\[][^=]{0,60}=                     # declarations
    | (?:async\ |export\ |pub\ )*(?:function|func|fn)\ [\w(][\w\ *.]*[()]
    | (?:public|private|protected|static)\ [^.]*[({;]
    | </?[a-zA-Z!?][\w:-]*(?:\ [\w:-]+=|/?>) | // | /\* | @\w+[.(] | "[^"]+"\ ?:\ ?\S                 # markup, JSON
    | [\w.$\[\]"']+(?:,\ \w+)*\ ?(?:[-+*:|]?=|<-)\ ?[^\s=] | [\w.$:]+\(.*[(),;]$ | [\]})]+[,;)]*$     # statements
    | (?:if|elif|for|while|with|try|except|else)\b[^.?]*[:{]$(?<![a-z]{3}\ [a-z]{4}:)
    | (?:SELECT|CREATE|INSERT|ALTER|FROM|WHERE|RUN|COPY)\ \S
    """,
    re.VERBOSE,
)
_SYMBOLS = re.compile(r"[{}\[\]()<>=;_$\\|/\"]")
_INLINE = re.compile(r"`[^`]*`|\[[^\[\]]*\]\([^()]*\)?|https?://\S+|\$[^$]+\$|\\\(.*?\\\)")
_LIST_ITEM = re.compile(r"(?:[-*+•]|\d{1,3}[.)]) |\||>|\*\*")
_SENTENCE = re.compile(r"\b(?:[^\W\d_]{1,15}+[,']?+\w?+ ){7}|[\u3040-\u9fff\uac00-\ud7af]{6}")
_COLUMNS = re.compile(r"\S(?: {3,}|\t)\S")


def runs(text: str, start: int, end: int) -> Iterator[tuple[LineForm, int, int]]:
    """Each line of prose, and each run of code or output, as a span of `text`."""
    lines = list(_LINE.finditer(text, start, end))
    forms = [_form(line[0][:_JUDGED_CHARS]) for line in lines]
    position = 0
    while position < len(lines):
        last = _end_of_run(forms, position)
        form: LineForm = "prose"
        if forms[position] in ("code", "log"):
            run = forms[position : last + 1]
            form = "log" if run.count("log") * 6 >= len(run) else "code"
        else:
            while last + 1 < len(lines) and forms[last + 1] in ("prose", "either") and _wraps(*lines[last : last + 2]):
                last += 1
        yield form, lines[position].start(), lines[last].end()
        position = last + 1


def _wraps(line: re.Match[str], following: re.Match[str]) -> bool:
    """Text copied from a PDF or an e-mail breaks in the middle of its sentences."""
    is_full = len(line[0]) >= _WRAPPED_CHARS and (line[0].rstrip()[-1].islower() or line[0].rstrip()[-1] == ",")
    opens_in_lower_case = following[0][0].islower() and following[0][1:2] not in ".)"
    # Someone who types without capitals starts a new thought in lower case too.
    return is_full and following.start() == line.end() + 1 and opens_in_lower_case and not line[0].islower()


def _end_of_run(forms: list[str], first: int) -> int:
    """A run of code goes on through lines that could be either, up to its last clear line."""
    last = first
    if forms[first] in ("code", "log"):
        for position in range(first + 1, len(forms)):
            if forms[position] == "prose" or position - last > 6:
                break
            if forms[position] != "either":
                last = position
    return last


def _form(line: str) -> str:
    content = line.strip()
    if _LOG.match(content):
        return "log"
    if _LIST_ITEM.match(content):
        return "either" if line[0] == " " or len(content) < 30 else "prose"
    is_sentence = _SENTENCE.search(content)
    if _CODE.match(content) and (not is_sentence or content[-1] in ';{,)"'):
        return "code"
    if line.startswith(("    ", "\t")) and not is_sentence:
        return "indented"
    if is_sentence:
        return "either" if content[0] == "#" or line[0] in " \t" else "prose"
    bare = _INLINE.sub("", content)
    if content[-1] == "{" or (len(symbols := _SYMBOLS.findall(bare)) >= 4 and len(symbols) > len(bare) * 0.14):
        return "code"
    return "log" if len(_COLUMNS.findall(content)) >= 2 else "either"
