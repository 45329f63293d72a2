"""What a shell command does to files, as far as its text alone shows."""

import re
import shlex
from collections.abc import Iterator
from typing import Literal, NamedTuple

_HEREDOC = re.compile(r"""<<-?[ \t]*+\\?(["']?)(\w{1,40}+)\1""")
_EDITS_IN_PLACE = re.compile(r"\b(?:sed|perl)\b[^\n|;]{0,40}? -\w{0,3}i|\.write(?:_text|FileSync)?\(|\bpatch\b")
_LINE_CHARS = 20_000


class Change(NamedTuple):
    action: Literal["write", "append", "copy", "unknown"]
    path: str
    text: str  # what is written; for a copy, the source; for an unknown change, the command


def changes(command: str) -> Iterator[Change]:
    lines = iter(command.replace(" \\\n", " ").split("\n"))
    for line in lines:
        body = None
        if heredoc := _HEREDOC.search(line):
            body = "".join(f"{each}\n" for each in _until(heredoc[2], lines))
            line = line[: heredoc.start()] + line[heredoc.end() :]
        written = False
        for words in _commands(line):
            for change in _changes_by(words, body):
                written = True
                yield change
        if not written and _EDITS_IN_PLACE.search(script := f"{line}\n{body or ''}"):
            yield Change("unknown", "", script)


def _until(end: str, lines: Iterator[str]) -> Iterator[str]:
    for line in lines:
        if line.strip() == end:
            return
        yield line


def _commands(line: str) -> list[list[str]]:
    lexer = shlex.shlex(line[:_LINE_CHARS], posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    commands: list[list[str]] = [[]]
    try:
        for word in lexer:
            if word in ("&&", "||", ";", "|"):
                commands.append([])
            else:
                commands[-1].append(word)
    except ValueError:  # a quotation that goes on in the next line
        commands.pop()
    return [words for words in commands if words]


def _changes_by(words: list[str], body: str | None) -> Iterator[Change]:
    at = next((at for at, word in enumerate(words[:-1]) if word in (">", ">>")), len(words))
    program, arguments = words[0], [word for word in words[1:at] if not word.startswith("-") and word != "2"]
    if program in ("cp", "mv"):
        for source in arguments[:-1]:
            yield Change("copy", arguments[-1], source)
    elif program == "tee" and arguments and body is not None:
        yield Change("append" if "-a" in words else "write", arguments[0], body)
    elif at < len(words) and not words[at + 1].startswith("/dev/"):
        if program in ("echo", "printf") and at > 1 and not (program == "printf" and len(arguments) > 1):
            text = " ".join(word for word in words[1:at] if word not in ("-e", "-n"))
            body = (text.replace("\\n", "\n") if program == "printf" or "-e" in words else text).rstrip("\n") + "\n"
        elif program != "cat" or arguments:
            body = None
        if body is None:
            yield Change("unknown", words[at + 1], words[at + 1])
        else:
            yield Change("append" if words[at] == ">>" else "write", words[at + 1], body)
