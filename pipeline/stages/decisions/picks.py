"""The option that a reply points at: by its key ("B"), its place ("the second one") or its name ("the Twilio one")."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from pipeline.draft import Exchange, Unit
from pipeline.text.cues import Lexicon
from pipeline.text.words import words_of

_KEYED = r"^(?:(<option>) ?\(?([1-9A-H一二三四五])(?![A-Za-z0-9])[.):：]?|\(?([1-9A-H])(?:[.):：](?!\d)| \|))[ |:–—-]*"
_NAME_END = re.compile(r": |：| \| | [-–—] |[.!?,] | \(")
_HAN_DIGITS = str.maketrans("一二三四五", "12345")
_KEY = r"\(?#?([1-9a-h])\)?"
_ENDS = r"(?= ?(?:$|[.!。！](?!\d)|<picked>))"
ORDINALS = 5
_NAMING_TERMS = 4
_NO = {"negation", "refuse", "failure", "if"}


@dataclass(eq=False)
class Option:
    key: str  # its number or letter, in lower case; empty for a bullet
    text: str
    unit: Unit

    @property
    def name(self) -> str:
        return _NAME_END.split(self.text, maxsplit=1)[0].rstrip(".:： ")


@dataclass(eq=False)
class Menu:
    options: list[Option] = field(default_factory=list)
    to_choose_from: bool = False  # put forward as alternatives, unlike the steps of a procedure


@dataclass(eq=False)
class Pick:
    reply: Unit
    option: Option
    menu: Menu


def menus(lexicon: Lexicon, exchange: Exchange) -> list[Menu]:
    """The answer's lists, the likeliest to be picked from first: alternatives, then numbered ones, then the last."""
    found: list[Menu] = []
    open_menus: dict[tuple[str, int, str], Menu] = {}
    keyed = lexicon.pattern(_KEYED)
    is_put_to_choice = any("alternatives" in unit.cues and unit.is_question for unit in exchange.answer[-3:])
    for unit in exchange.answer:
        match = keyed.match(unit.text) if unit.is_prose else None
        is_body_row = unit.form == "row" and unit.lead is not None and unit.lead.form == "row"
        if unit.interim or not (match or unit.form == "item" or is_body_row):
            continue
        key = (match[2] or match[3] if match else unit.marker if unit.marker.isalnum() else "").lower()
        key = key.translate(_HAN_DIGITS)
        style = (unit.form, unit.depth, "digit" if key.isdigit() else "letter" if key else str(id(unit.lead)))
        if style not in open_menus or key in ("1", "a"):
            is_called_so = bool(match and match[1]) or bool(unit.lead and "alternatives" in unit.lead.cues)
            open_menus[style] = Menu(to_choose_from=key.isalpha() or is_called_so or is_put_to_choice)
            found.append(open_menus[style])
        open_menus[style].options.append(Option(key, unit.text[match.end() if match else 0 :].lstrip(", "), unit))
    lists = [menu for menu in reversed(found) if len(menu.options) > 1]
    return sorted(lists, key=lambda menu: (not menu.to_choose_from, not menu.options[0].key))


def picks(lexicon: Lexicon, reply: Unit, offered: list[Menu]) -> list[Pick]:
    found: dict[Option, Pick] = {}
    for clause in _affirming_clauses(lexicon, reply):
        for reference in _references(lexicon, clause):
            if pick := next((Pick(reply, option, menu) for menu in offered if (option := _at(menu, reference))), None):
                found.setdefault(pick.option, pick)
        for menu in () if found else offered:
            if option := _named(lexicon, menu, clause):
                found[option] = Pick(reply, option, menu)
                break
    return list(found.values())


def _affirming_clauses(lexicon: Lexicon, reply: Unit) -> Iterator[str]:
    """Without those that say no. "B but not the header" still picks B."""
    for clause in re.split(r"[,;:](?!\d)|[，；、]| [-–—] ", reply.text):
        head = lexicon.pattern("<but>|<since>|<over>").split(clause, maxsplit=1)[0].strip()
        if head and not lexicon.cues(words_of(head)) & _NO:
            yield head


def _references(lexicon: Lexicon, clause: str) -> Iterator[str | int]:
    """Keys, and positions from 0."""
    called = r"(?:<option> ?|#)\(?#?([1-9一二三四五]|(?-i:[A-H])|[b-h]|a(?=\W*$))(?![a-zà-ÿ0-9'’]|[.,]\d)"
    yield from (key.lower().translate(_HAN_DIGITS) for key in lexicon.pattern(called).findall(clause))
    if bare := lexicon.pattern(rf"^(?:<picking> ?)*{_KEY}(?: ?(?:<and>|&|\+) ?{_KEY})?{_ENDS}").match(clause):
        yield from (key.lower() for key in bare.groups() if key)
    for position in (*range(ORDINALS), -1):
        ordinal = lexicon.phrases("ordinals", position) if position >= 0 else "<last>"
        if lexicon.pattern(ordinal).search(clause):
            pointing = rf"{ordinal} ?(?:<one>|<option>)|(?:<picking> ?)+{ordinal}{_ENDS}|^{ordinal}[.!。]?$"
            if lexicon.pattern(pointing).search(clause):
                yield position


def _at(menu: Menu, reference: str | int) -> Option | None:
    if isinstance(reference, str):
        if menu.options[0].key or not reference.isdigit():
            return next((option for option in menu.options if option.key == reference), None)
        reference = int(reference) - 1
    return menu.options[reference] if reference < len(menu.options) else None


def _named(lexicon: Lexicon, menu: Menu, clause: str) -> Option | None:
    """The one option whose name holds all that a short clause says, or is held in a clause that chooses."""
    terms = lexicon.terms(lexicon.pattern("<choosing>|<picked>|<picking>").sub(" ", clause))
    chooses = bool(lexicon.cues(words_of(clause)) & {"choose", "commit"})
    if not terms or len(terms) > _NAMING_TERMS * (1 + chooses) or not (chooses or menu.to_choose_from):
        return None
    names = {option: lexicon.terms(option.name) for option in menu.options[:12]}
    fitting = [option for option, name in names.items() if terms <= name or (chooses and name and name <= terms)]
    return fitting[0] if len(fitting) == 1 else None
