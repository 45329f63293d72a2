"""Everything in a conversation that might be a piece of work: code blocks, and answers that are a draft."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from bundles.model import Passage
from pipeline.draft import Draft, Exchange, Unit
from pipeline.phrasing import joined, shortened

_MIN_CODE_CHARS = 25
_MIN_TEXT_CHARS = 80
_MIN_UNASKED_CHARS = 300  # a shorter answer that nobody asked to have written is only a reply
_SYMBOL = re.compile(
    r"^[ \t]{0,4}(?:export |default |async |public |private |static |pub )*(?:"
    r"(?:def|defp|class|function|func(?: \([^)\n]{1,60}\))?|fn|interface|struct|type|enum|Sub|Function"
    r"|CREATE TABLE(?: IF NOT EXISTS)?) +(\w+)"
    r"|(?:const|let) (\w+) = (?:async )?\(|(?:void|int|Future<\w+>|Task|bool|string|String) (\w+)\()",
    re.MULTILINE,
)
_FILE_NAME = re.compile(
    r"(?<![\w./-])((?:[\w.-]{1,40}/){0,6}[\w-]{1,60}(?:\.[\w-]{1,20})?\.[a-z]{1,5}|Dockerfile|Makefile)(?![\w(/])"
)
_SOURCE_EXTENSION = re.compile(
    r"\.(?:py|jsx?|tsx?|vue|json|ya?ml|toml|ini|conf|md|html|s?css|xml|sql|sh|go|rs|java|kt|swift|dart|rb|php|c|cpp|h|cs|tf|exs?)$|file$"
)
_NOT_FILES = {"node.js", "next.js", "vue.js", "react.js", "express.js", "three.js", "chart.js", "d3.js", "nuxt.js"}
_ELISION = re.compile(
    r"^\W{0,12}(?:\.\.\.|…)|^\s{0,40}(?:#|//|/\*|<!--).{0,40}(?:rest of|existing|unchanged|remains? the same|\.\.\.)",
    re.M | re.I,
)
_RULE = re.compile(r"^ {0,3}(?:-{3,}|\*{3,}|_{3,}) *$", re.MULTILINE)


@dataclass(eq=False)
class Work:
    exchange: Exchange
    units: list[Unit]
    text: str
    is_code: bool
    terms: frozenset[str]
    language: str = ""
    name: str = ""  # a file name or an artifact's title
    purpose: str = ""
    symbols: list[str] = field(default_factory=list)
    lines: frozenset[str] = frozenset()  # code lines or sentences, for comparing versions
    set_apart: bool = False  # a draft in a quotation or between rules
    elided: bool = False
    broken: bool = False
    cut_off: bool = False
    replaced_by: "Work | None" = None
    earlier: "Work | None" = None
    versions: int = 1
    patches: list["Work"] = field(default_factory=list)  # later snippets that were applied to it
    changed_in: "Work | None" = None  # a later snippet that changes part of it, and was not applied

    @property
    def turn(self) -> int:
        return self.units[0].turn

    @property
    def is_artifact(self) -> bool:
        """The platform itself kept it as a titled document."""
        return self.is_code and bool(self.units[0].name)

    @property
    def passage(self) -> Passage:
        return Passage(self.turn, self.units[0].start, self.units[-1].end)


def works_of(draft: Draft, exchange: Exchange) -> Iterator[Work]:
    introductions = {(unit.turn, unit.paragraph): unit for unit in exchange.answer if "introduces" in unit.cues}
    for unit in exchange.prompt + exchange.answer:
        if unit.form == "code" and len(unit.text) >= _MIN_CODE_CHARS:
            yield _code(draft, exchange, unit, introductions)
    for _, turn in groupby(exchange.answer, lambda unit: unit.turn):
        units = list(turn)
        if not units[0].interim and (work := _drafted_text(draft, exchange, units)):
            yield work


def code_lines(code: str) -> frozenset[str]:
    return frozenset(line for line in ("".join(line.split()) for line in code.split("\n")) if len(line) > 5)


def _code(draft: Draft, exchange: Exchange, unit: Unit, introductions: dict[tuple[int, int], Unit]) -> Work:
    lead = unit.lead
    places = [unit.text.partition("\n")[0][:200] if unit.text.startswith(("#", "//", "<!--", "--", "/*")) else ""]
    if lead and unit.language not in ("bash", "sh", "shell"):
        # In "Here is a.py. It calls b.py.", the sentence that presents the code names it.
        presenting = introductions.get((lead.turn, lead.paragraph), lead)
        places += [presenting.text, lead.text]
    files = (name for place in places for name in _FILE_NAME.findall(place))
    name = next((name for name in files if _SOURCE_EXTENSION.search(name) and name.lower() not in _NOT_FILES), "")
    source = draft.conversation.turns[unit.turn].content[unit.start : unit.end].strip()
    return Work(
        exchange,
        [unit],
        unit.text,
        is_code=True,
        terms=unit.terms,
        language=unit.language,
        name=unit.name or name,
        purpose=shortened(joined(draft, [lead]), 90) if lead and "chatter" not in lead.cues else "",
        symbols=list(dict.fromkeys(next(filter(None, match)) for match in _SYMBOL.findall(unit.text))),
        lines=code_lines(unit.text),
        elided=bool(_ELISION.search(unit.text)),
        cut_off=source.startswith("```") and not source.endswith("```"),
    )


def _drafted_text(draft: Draft, exchange: Exchange, units: list[Unit]) -> Work | None:
    """An answer less its opening and closing remarks, or the part of it that is set apart."""
    content = draft.conversation.turns[units[0].turn].content
    if sum(len(unit.text) for unit in units if not unit.is_prose) * 5 > len(content):
        return None
    rules = [rule.start() for rule in _RULE.finditer(content)]
    apart = [unit for unit in units if unit.quoted] or [
        u for u in units if len(rules) == 2 and rules[0] < u.start < rules[1]
    ]
    set_apart = sum(len(unit.text) for unit in apart) * 3 > len(content)
    body = [unit for unit in units if apart[0].start <= unit.start <= apart[-1].start] if set_apart else _body(units)
    if not body:
        return None
    text = content[content.rfind("\n", 0, body[0].start) + 1 : body[-1].end]
    text = re.sub(r"^> ?", "", text, flags=re.MULTILINE) if body[0].quoted or body[-1].quoted else text
    is_commissioned = set_apart or exchange.cues & {"produce", "draft", "revise"}
    if len(text) < (_MIN_TEXT_CHARS if is_commissioned else _MIN_UNASKED_CHARS):
        return None
    requests = [unit for unit in exchange.said if unit.cues & {"produce", "draft"}] or exchange.said[-1:]
    return Work(
        exchange,
        body,
        text,
        is_code=False,
        terms=frozenset().union(*(unit.terms for unit in body)),
        purpose=f'answer to "{shortened(joined(draft, requests[:1]), 60)}"' if requests else "",
        lines=frozenset(unit.text for unit in body if len(unit.text) > 15),
        set_apart=set_apart,
    )


def _body(units: list[Unit]) -> list[Unit]:
    paragraphs = [list(group) for _, group in groupby(units, lambda unit: unit.paragraph)]
    for position in reversed(range(min(3, len(paragraphs) - 1))):
        opening = paragraphs[position]
        if opening[-1].form == "sentence" and any(unit.cues & {"introduces", "chatter"} for unit in opening):
            paragraphs = paragraphs[position + 1 :]
            break
    while paragraphs and any(unit.cues & {"chatter", "offer"} and not unit.quoted for unit in paragraphs[-1]):
        paragraphs.pop()
    return [unit for paragraph in paragraphs for unit in paragraph]
