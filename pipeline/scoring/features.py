"""What the scorers are told about each unit: its shape, place, cues and the use of its terms, but never its words."""

import re
from collections.abc import Iterable

import numpy as np

from pipeline.draft import Draft, Unit, once
from pipeline.scoring.usage import usage
from pipeline.stages.decisions.links import links

_FORMS = ("sentence", "item", "heading", "row", "code", "log")
_OF_PROMPTS = ("order", "produce", "draft", "revise", "ask", "curious", "failure", "accept", "change")
_OF_REACTIONS = ("failure", "accept", "refuse", "revise", "change", "pleasantry", "choose", "go_on")
_OF_TERMS = ("new", "ends_here", "said_later", "in_next_answer", "in_last_exchange", "in_next_prompt")
_COUNTED = {
    "numbers": re.compile(r"\d[\d.,]*"),
    "capitals": re.compile(r" [A-ZÀ-ÞА-Я]"),
    "identifiers": re.compile(r"[_./`][A-Za-z]"),
    "quotes": re.compile(r"[\"“「]"),
}


def column(values: Iterable[float]) -> np.ndarray:
    return np.fromiter(values, float)


def mean_by(groups: np.ndarray, values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each row, the weighted mean over the rows of its group."""
    means: np.ndarray = (np.bincount(groups, values * weights) / (np.bincount(groups, weights) + 1e-9))[groups]
    return means


@once
def features(draft: Draft) -> dict[str, np.ndarray]:
    columns = _shape(draft) | usage(draft).columns()
    columns |= _cues(draft, columns)
    turn = np.array([unit.turn for unit in draft.units])
    columns |= _place(draft, turn, columns["chars"])
    columns |= {
        f"turn_{name}": mean_by(turn, columns[name], columns["chars"]) for name in (*_OF_TERMS, "code", "item", "said")
    }
    columns["density"] = columns["mass"] / columns["chars"]
    answered = [unit.number for units in links(draft).answered.values() for unit in units]
    columns["is_answered"] = np.bincount(answered, minlength=len(turn)).astype(float)
    columns["is_reply"] = column(unit in links(draft).answered for unit in draft.units)
    columns["is_pick"] = column(unit in links(draft).picks for unit in draft.units)
    leads = np.array([unit.lead.number if unit.lead else unit.number for unit in draft.units])
    columns["children"] = np.bincount(leads, minlength=len(turn)) - (leads == np.arange(len(turn))).astype(float)
    columns["siblings"] = columns["children"][leads]
    for name in ("in_next_prompt", "in_prompt", "heading"):
        columns[f"lead_{name}"] = columns[name][leads]
    return columns


def _shape(draft: Draft) -> dict[str, np.ndarray]:
    units = draft.units
    forms = np.array([_FORMS.index(unit.form) for unit in units])
    chars = column(len(unit.text.encode()) + 1 for unit in units)
    columns = {form: (forms == number).astype(float) for number, form in enumerate(_FORMS)}
    columns |= {
        name: column(len(pattern.findall(unit.text)) for unit in units) / chars for name, pattern in _COUNTED.items()
    }
    return columns | {
        "chars": chars,
        "said": column(unit.speaker == "user" for unit in units),
        "pasted": column(unit.speaker == "pasted" for unit in units),
        "numbered": column(unit.marker.isalnum() for unit in units),
        "depth": column(unit.depth for unit in units),
        "quoted": column(unit.quoted for unit in units),
        "question": column(unit.is_question for unit in units),
        "colon": column(unit.text.endswith((":", "：")) for unit in units),
        "bold": column(unit.is_prose and "**" in draft.quote(unit) for unit in units),
    }


def _cues(draft: Draft, columns: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    cues = {name: np.zeros(len(draft.units)) for name in draft.lexicon.names}
    for unit in draft.units:
        for name in unit.cues:
            cues[name][unit.number] = 1
    exchange = np.array([unit.exchange for unit in draft.units])

    def of_exchanges(values: np.ndarray) -> np.ndarray:
        return np.bincount(exchange, values * columns["said"], len(draft.exchanges) + 1)

    cues |= {f"prompt_{name}": of_exchanges(cues[name])[exchange] > 0 for name in _OF_PROMPTS}
    cues |= {f"reaction_{name}": of_exchanges(cues[name])[exchange + 1] > 0 for name in _OF_REACTIONS}
    said_chars = of_exchanges(columns["chars"])
    return cues | {"prompt_chars": said_chars[exchange], "reaction_chars": said_chars[exchange + 1]}


def _place(draft: Draft, turn: np.ndarray, chars: np.ndarray) -> dict[str, np.ndarray]:
    number = np.arange(len(turn))
    exchange = np.array([unit.exchange for unit in draft.units])
    first, last = np.searchsorted(turn, turn), np.searchsorted(turn, turn, "right") - 1
    before = np.cumsum(chars) - chars
    turn_chars = np.bincount(turn, chars)[turn]
    lines = column(_opens_line(draft.units, unit) for unit in draft.units)
    is_said = column(unit.speaker == "user" for unit in draft.units)
    return {
        "exchange": exchange,
        "exchanges_left": len(draft.exchanges) - 1 - exchange,
        "progress": (exchange + 1) / len(draft.exchanges),
        "share_after": 1 - (before[last] + chars[last]) / chars.sum(),
        "from_start": number - first,
        "from_end": last - number,
        "in_turn": (before - before[first]) / turn_chars,
        "turn_chars": turn_chars,
        "turn_share": turn_chars / chars.sum(),
        "opens_line": lines,
        "chat_chars": np.full(len(turn), chars.sum()),
        "chat_said": np.full(len(turn), (chars * is_said).sum() / chars.sum()),
    }


def _opens_line(units: list[Unit], unit: Unit) -> bool:
    before = units[unit.number - 1]
    return (before.turn, before.paragraph) != (unit.turn, unit.paragraph)
