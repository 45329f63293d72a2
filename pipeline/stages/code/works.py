"""Everything in a conversation that might be a piece of work: blocks of code, and answers that are a draft."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from bundles.model import Passage
from pipeline.draft import Block, Draft, Exchange, Unit
from pipeline.stages.entities import NOT_FILES

_MIN_CODE_CHARS = 25
_MIN_TEXT_CHARS = 80
_MIN_UNASKED_CHARS = 300  # a shorter answer that nobody asked to have written is only a reply
_SYMBOL = re.compile(
    r"^[ \t]{0,4}(?:export |default |async |public |private |static |pub )*(?:"
    r"(?:def|defp|class|function|func(?: \([^)\n]{1,60}\))?|fn|interface|struct|type|enum|Sub|Function"
    r"|CREATE TABLE(?: IF NOT EXISTS)?) +(\w+)"
    r"|(?:const|let) (\w+) = (?:async )?\(|(?:void|int|Future<\w+>|Task|bool|string|String) (\w+)\("
    r"|(?<![ \t])([.#]?[A-Za-z][\w:-]{1,40}) ?\{\s{1,12}(?:/\*|[a-z-]+: ))",  # a style sheet's selector
    re.MULTILINE,
)
_FILE_NAME = re.compile(
    r"(?<![\w./-])((?:[\w.-]{1,40}/){0,6}[\w-]{1,60}(?:\.[\w-]{1,20})?\.[a-z]{1,7}|Dockerfile|Makefile)(?![\w(/])"
)
_SOURCE_EXTENSION = re.compile(
    r"\.(?:py|jsx?|tsx?|vue|json|ya?ml|toml|ini|conf|md|html|s?css|xml|sql|sh|go|rs|java|kt|swift|dart|rb|php|c|cpp|h"
    r"|cs|tf|exs?|fs|service|timer)$|file$"
)
_ELISION = re.compile(
    r"^\W{0,12}(?:\.\.\.|…)|^\s{0,40}(?:#|//|/\*|<!--).{0,40}(?:rest of|existing|unchanged|remains? the same|\.\.\.)",
    re.M | re.I,
)
_DIFF = re.compile(r"^(?:@@ |[-+]{3} [ab/]|<{7} SEARCH)", re.MULTILINE)
_NUMBERED_LINE = re.compile(r"^ {0,8}\d{1,5}(?:[→\t|]| |$)", re.MULTILINE)
_RULE = re.compile(r"^ {0,3}(?:-{3,}|\*{3,}|_{3,}) *$", re.MULTILINE)
_SHELLS = ("bash", "sh", "shell", "console", "powershell", "cmd", "zsh")


@dataclass(eq=False)
class Work:
    exchange: Exchange
    units: list[Unit]
    text: str
    block: Block | None  # None for a drafted text
    terms: frozenset[str]
    lines: frozenset[str]  # code lines or sentences, for comparing versions
    name: str = ""  # a file name or an artifact's title
    symbols: list[str] = field(default_factory=list)
    commissioned: bool = False  # a text that was asked for, or set apart in a quotation or between rules
    set_apart: bool = False
    elided: bool = False
    is_echo: bool = False  # what a tool shows of an edit, which is not the file
    cut_off: bool = False
    broken: bool = False
    replaced_by: "Work | None" = None
    earlier: "Work | None" = None
    versions: int = 1
    continuations: list["Work"] = field(default_factory=list)  # later answers that were joined to it
    patches: list["Work"] = field(default_factory=list)  # later snippets that were applied to it
    changed_in: "Work | None" = None  # a later snippet that changes part of it, and was not applied

    @property
    def turn(self) -> int:
        return self.units[0].turn

    @property
    def is_code(self) -> bool:
        return self.block is not None

    @property
    def is_pasted(self) -> bool:
        return self.units[0].speaker != "assistant"

    @property
    def is_artifact(self) -> bool:
        """The platform itself kept it as a titled document."""
        return bool(self.block and self.block.title) and not self.elided

    @property
    def is_command(self) -> bool:
        return bool(self.block and self.block.language in _SHELLS and not self.text.startswith("#!"))

    @property
    def parts(self) -> list["Work"]:
        return [self, *self.continuations, *self.patches]

    @property
    def passage(self) -> Passage:
        return Passage(self.turn, self.units[0].start, self.units[-1].end)


def works_of(draft: Draft, exchange: Exchange) -> Iterator[Work]:
    introductions = {(unit.turn, unit.paragraph): unit for unit in exchange.answer if "introduces" in unit.cues}
    for unit in exchange.prompt + exchange.answer:
        block = unit.block
        if block and unit is block.units[0] and unit.form == "code" and len(block.text) >= _MIN_CODE_CHARS:
            yield _code(draft, exchange, block, introductions)
    for _, turn in groupby(exchange.answer, lambda unit: unit.turn):
        units = list(turn)
        if not units[0].interim and (work := _drafted_text(draft, exchange, units)):
            yield work


def code_lines(code: str) -> frozenset[str]:
    return frozenset(line for line in ("".join(line.split()) for line in code.split("\n")) if len(line) > 5)


def _code(draft: Draft, exchange: Exchange, block: Block, introductions: dict[tuple[int, int], Unit]) -> Work:
    lead = block.units[0].lead
    places = [block.text.partition("\n")[0][:200] if block.text.startswith(("#", "//", "<!--", "--", "/*")) else ""]
    places.append(block.language.partition(":")[2] or "")
    if lead and block.language not in _SHELLS:
        # In "Here is a.py. It calls b.py.", the sentence that presents the code names it.
        places += [introductions.get((lead.turn, lead.paragraph), lead).text, lead.text]
    files = (name for place in places for name in _FILE_NAME.findall(place))
    name = next((name for name in files if _SOURCE_EXTENSION.search(name) and name.lower() not in NOT_FILES), "")
    is_numbered = len(_NUMBERED_LINE.findall(block.text)) > max(2, 0.7 * block.text.count("\n"))
    is_echo = is_numbered or block.language == "diff" or bool(_DIFF.search(block.text))
    return Work(
        exchange,
        block.units,
        block.text,
        block,
        terms=frozenset().union(*(unit.terms for unit in block.units)),
        lines=code_lines(block.text),
        name=block.title or name,
        symbols=list(dict.fromkeys(next(filter(None, match)) for match in _SYMBOL.findall(block.text))),
        elided=is_echo or bool(_ELISION.search(block.text)),
        is_echo=is_echo,
        cut_off=block.fenced and not draft.quote(block.units[-1]).rstrip().endswith(("```", "~~~")),
    )


def _drafted_text(draft: Draft, exchange: Exchange, units: list[Unit]) -> Work | None:
    """An answer less its opening and closing remarks, or the part of it that is set apart."""
    content = draft.conversation.turns[units[0].turn].content
    if sum(len(unit.text) for unit in units if not unit.is_prose) * 5 > len(content):
        return None
    rules = [rule.start() for rule in _RULE.finditer(content)]
    between_rules = [unit for unit in units if len(rules) == 2 and rules[0] < unit.start < rules[1]]
    apart = [unit for unit in units if unit.quoted] or between_rules
    set_apart = sum(len(unit.text) for unit in apart) * 2 > len(content)
    body = [unit for unit in units if apart[0].start <= unit.start <= apart[-1].start] if set_apart else _body(units)
    if not body:
        return None
    text = content[body[0].start : body[-1].end]
    if body[0].quoted and body[-1].quoted:
        text = re.sub(r"^> ?", "", text, flags=re.MULTILINE)
    text = re.sub(r"\n{3,}", "\n\n", re.sub(r"\n[-*_]{3,}$", "", text)).rstrip()
    commissioned = set_apart or bool(exchange.cues & {"produce", "draft"})
    if len(text) < (_MIN_TEXT_CHARS if commissioned or "revise" in exchange.cues else _MIN_UNASKED_CHARS):
        return None
    return Work(
        exchange,
        body,
        text,
        None,
        terms=frozenset().union(*(unit.terms for unit in body)),
        lines=frozenset(unit.text for unit in body if len(unit.text) > 15),
        commissioned=commissioned,
        set_apart=set_apart,
    )


def _body(units: list[Unit]) -> list[Unit]:
    """Only a first paragraph that does nothing but present the rest is left off, so a draft keeps its opening."""
    paragraphs = [list(group) for _, group in groupby(units, lambda unit: unit.paragraph)]
    opening = paragraphs[0]
    presents = opening[0].cues & {"introduces", "chatter"} and not any(unit.is_question for unit in opening)
    if len(paragraphs) > 1 and presents and (len(opening) <= 2 or opening[-1].text.endswith((":", "："))):
        paragraphs.pop(0)
    while paragraphs and any(unit.cues & {"chatter", "offer"} and not unit.quoted for unit in paragraphs[-1]):
        if len(paragraphs) < 2 or paragraphs[-1][0].form != "sentence":
            break
        paragraphs.pop()
    return [unit for paragraph in paragraphs for unit in paragraph]
