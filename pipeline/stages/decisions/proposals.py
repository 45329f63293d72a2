"""What an answer puts before the person: options, a recommendation, an offer, a fix."""

import re
from dataclasses import dataclass, field

from pipeline.analysis import once
from pipeline.draft import Draft, Exchange, Unit
from pipeline.phrasing import joined, shortened
from pipeline.text.words import words_of

_KEYED = r"^(?:(<option>) ?\(?([1-9A-H一二三四五])(?![A-Za-z0-9])[.):：]?|\(?([1-9A-H])(?:[.):：](?!\d)| \|))[ |:–—-]*"
HAN_DIGITS = str.maketrans("一二三四五", "12345")
_TITLE = re.compile(r'["“][^"”]{2,80}["”]')
_OPTION_CHARS = 240
_NAME_CHARS = 60
_CLOSING_UNITS = 4
_SERIES_TERMS = 3


@dataclass(eq=False)
class Option:
    key: str  # its number or letter, in lower case; empty for a bullet
    name: str
    text: str
    units: list[Unit]
    conditional: bool = False

    @property
    def as_rejected(self) -> str:
        """A name such as "If you are in a hurry" does not say what was turned down."""
        return shortened(self.text, 2 * _NAME_CHARS) if self.conditional else self.name


@dataclass(eq=False)
class Menu:
    options: list[Option] = field(default_factory=list)
    explicit: bool = False  # called options or lettered, so surely not the steps of one procedure
    to_choose_from: bool = False  # explicit, or put forward as alternatives
    question: Unit | None = None  # of an either-or


@once
def menus(draft: Draft, exchange: Exchange) -> list[Menu]:
    """The likeliest first: explicit ones, then numbered ones, then the nearest to the end."""
    found: list[Menu] = []
    open_menus: dict[tuple[str, int, str], Menu] = {}
    keyed = draft.lexicon.pattern(_KEYED)
    for position, unit in enumerate(exchange.answer):
        if not unit.is_prose or unit.interim or (unit.form == "row" and unit.lead is None):
            continue
        match = keyed.match(unit.text)
        if not match and unit.form not in ("item", "row"):
            continue
        key = (match[2] or match[3] if match else unit.marker if unit.marker.isalnum() else "").lower()
        key = key.translate(HAN_DIGITS)
        style = (unit.form, unit.depth, "digit" if key.isdigit() else "letter" if key else str(id(unit.lead)))
        if style not in open_menus or key in ("1", "a"):
            open_menus[style] = Menu(explicit=key.isalpha() or bool(match and match[1]))
            found.append(open_menus[style])
        following = exchange.answer[position + 1 : position + 3]
        open_menus[style].options.append(_option(draft, key, unit, match.end() if match else 0, following))
    found = [menu for menu in reversed(found) if len(menu.options) >= 2]
    question = closing_question(exchange)
    for menu in found:
        framing = (menu.options[0].units[0].lead, question)
        menu.to_choose_from = menu.explicit or any(unit and "alternatives" in unit.cues for unit in framing)
    found.sort(key=lambda menu: (not menu.explicit, not menu.options[0].key))
    explicit = sum(menu.explicit for menu in found)
    return [*found[:explicit], *_either_ors(draft, exchange), *found[explicit:]]


def _option(draft: Draft, key: str, head: Unit, skip: int, following: list[Unit]) -> Option:
    """Its name and, if that is all the head says, the sentences that explain it."""
    text, units = head.text[skip:].lstrip(", "), [head]
    title = _TITLE.match(text)
    name = title[0] if title else re.split(r": |：| \| | [-–—] |[.!?,] | \(", text, maxsplit=1)[0]
    for unit in following:
        is_sibling = unit.form in ("heading", "row") or (unit.form == "item" and unit.lead is head.lead)
        is_sibling = is_sibling or bool(draft.lexicon.pattern(_KEYED).match(unit.text))
        is_own = unit.lead is head or (text.endswith((":", "：")) or not text) or head.form == "sentence"
        if is_sibling or not is_own or not unit.is_prose or len(text) > 90 or len(text + unit.text) > _OPTION_CHARS:
            break
        text = f"{text}{': ' if text[-1:].isalnum() else ' '}{joined(draft, [unit])}".strip()
        units.append(unit)
    name = (name or text).rstrip(".:： ")
    text = text.replace(" | ", ": ", 1).replace(" | ", "; ").rstrip(":：")
    return Option(key, shortened(name, _NAME_CHARS), text, units, "if" in draft.lexicon.cues(words_of(name)))


def _either_ors(draft: Draft, exchange: Exchange) -> list[Menu]:
    """Each closing "Want X, or Y?" is a menu of two, and so is "I can do X or Y. Which do you prefer?"."""
    closing = _closing(exchange)
    question, found = closing_question(exchange), []
    for at, unit in reversed(list(enumerate(closing))):
        around = [other for other in closing[max(0, at - 1) : at + 2] if other.paragraph == unit.paragraph]
        is_put = any(other.is_question for other in around) and any("alternatives" in other.cues for other in around)
        if not (unit is question or unit.is_question or is_put):
            continue
        halves = draft.lexicon.pattern(r",? *<or> *").split(offered_work(draft, unit))
        if len(halves) != 2 or not all(halves):
            continue
        if "ask" in unit.cues and not unit.cues & {"offer", "alternatives"} and unit.text.startswith(halves[0]):
            continue  # "Is it a cat or a dog?" asks for a fact
        halves[0] = re.split(r": |：", halves[0])[-1]
        series = halves[0].split(", ")
        if all(0 < len(draft.lexicon.terms(part)) <= _SERIES_TERMS for part in series):
            halves[:1] = series  # "CSV, PDF or both"
        options = [Option("", shortened(half, _NAME_CHARS), half, [unit]) for half in halves]
        asked = next((other for other in (unit, *around) if other.is_question and len(other.terms) > 1), unit)
        found.append(Menu(options, to_choose_from=True, question=asked))
    return found


def _closing(exchange: Exchange) -> list[Unit]:
    return [unit for unit in exchange.answer[-_CLOSING_UNITS:] if unit.is_prose and not unit.quoted]


def closing_question(exchange: Exchange) -> Unit | None:
    asking = [unit for unit in _closing(exchange) if unit.is_question or "offer" in unit.cues]
    return next((unit for unit in reversed(asking) if "offer" in unit.cues or "chatter" not in unit.cues), None)


def offered_work(draft: Draft, offer: Unit) -> str:
    """ "Want me to add tests?" gives "add tests". "If you want X, I can do Y" stays whole, as it needs both."""
    text = offer.text.lstrip("¿")
    opening = draft.lexicon.pattern(r"^.{0,40}?<offering>[ ,]*(?:<offering>[ ,]*)?").match(text)
    work = text[opening.end() :] if opening else text
    return (text if "if" in offer.cues and draft.lexicon.pattern(", <offering>").search(work) else work).rstrip(
        "?？.。 吗嗎"
    )


def recommendation(exchange: Exchange) -> Unit | None:
    advice = [unit for unit in exchange.answer if "recommend" in unit.cues and unit.form != "heading" and unit.terms]
    return advice[-1] if advice else None


def proposed_fix(exchange: Exchange, about: frozenset[str] = frozenset(), or_done: bool = True) -> Unit | None:
    """The sentence that says what to do, or what was done: the one nearest to `about`, else the earliest."""
    fixes = [
        unit
        for unit in exchange.answer
        if unit.form in ("sentence", "item")
        and (unit.cues & {"fix", "recommend"} or (or_done and "done" in unit.cues))
        and not unit.interim
        and not unit.cues & {"chatter", "dangling", "offer"}
        and len(unit.terms) >= 2
    ]
    leads = [unit.lead for unit in exchange.answer if unit.form == "code" and unit.lead and len(unit.lead.terms) >= 3]
    fixes += [
        lead for lead in leads if not lead.cues & {"chatter", "dangling"} and (or_done or "done" not in lead.cues)
    ]
    return max(
        fixes, key=lambda unit: ("done" not in unit.cues or "fix" in unit.cues, len(unit.terms & about)), default=None
    )
