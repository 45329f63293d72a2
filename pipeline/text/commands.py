"""What a shell line is for, apart from how it was wrapped."""

import re
from typing import NamedTuple

_PREAMBLE = re.compile(r"""(?:sleep [\d.]++s?|cd ["']?([^"'&;\n]+?)["']?) ?(?:&&|;) ?""")
_TOFFEE = r"""(?:["'][^"']{0,300}[/\\]|\S{0,300}[/\\])?toffee(?:\.exe)?["']?|\S++ -P -m toffee_app"""
_TOFFEE_RUN = re.compile(rf"(?<!\S)(?:{_TOFFEE}) run (?:--\S*+ )*+")
_TRIMMED = re.compile(r"(?: ?\|(?:&)? ?(?:head|tail|grep|tee|cat|\S*toffee squeeze)\b[^|;&]*+)++$| ?\|\| ?true$")
_REDIRECTED = re.compile(r" 2>(?:&1|/dev/null)")
_SEPARATOR = re.compile(r"&&|\|\||[;\n]")
_QUOTED = re.compile(r""""(?:[^"\\]|\\.)*+"|'[^']*+'""", re.DOTALL)
_LOOKS_ONLY = re.compile(
    r"\s*+(?:(?:cd|ls|cat|sed(?! -i)|head|tail|grep|rg|find|echo|pwd|wc|tree|which|nl|sleep|ps|printf|test"
    r"|stat|date|true|git (?:status|diff|log|show|branch|add|rev-parse|ls-files|check-ignore))(?:\s|$)|$)"
)
_WRITES = re.compile(r"> ?(?!/dev/)[\w.~/]")
_CHECK = re.compile(r"\b(?:\w*tests?|build|compile|\w*lint|check|fmt|format|mypy|tsc|make|vet|clippy|credo|ruff)\b")


class Command(NamedTuple):
    text: str  # without what only waits, or shortens its output
    masked: bool  # the exit code that the agent saw was another program's

    @classmethod
    def of(cls, line: str, directory: str = "") -> "Command":
        """`sleep 2; toffee run -- pytest 2>&1 | tail` gives `pytest`, masked. A `cd` stays if it leaves `directory`."""
        line = _REDIRECTED.sub("", line).strip()
        while (found := _PREAMBLE.match(line)) and (not directory or (found[1] or ".").rstrip("/") in (directory, ".")):
            line = line[found.end() :]
        line = _TOFFEE_RUN.sub("", line.replace(f" {directory}/", " ") if directory else line)
        text = _TRIMMED.sub("", line).strip()
        return cls(text, text != line or "|" in _QUOTED.sub("", text))

    @property
    def proven(self) -> list[str]:
        """The commands that are known to have worked if it did: each one of `a && b`, but only `b` of `a; b`."""
        if self.masked or "||" in self.text:
            return []
        return [self.text, *(part.strip() for part in re.split(r"[;\n]", self.text)[-1].split("&&"))]

    @property
    def only_looks(self) -> bool:
        bare = _QUOTED.sub("x", self.text)
        return all(map(_LOOKS_ONLY.match, _SEPARATOR.split(bare))) and not _WRITES.search(bare)

    @property
    def is_check(self) -> bool:
        """A test run, a build or a linter, which the next agent will want to run too."""
        return any(not word.count("/") and _CHECK.search(word) for word in _QUOTED.sub("", self.text).split()[:6])
