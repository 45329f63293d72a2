"""What the learned scorers are told about any excerpt and the exchange that it stands in."""

import re
from bisect import bisect_right

from pipeline.analysis import once, usage
from pipeline.draft import Draft, Exchange, Unit
from pipeline.text.words import likeness, share_within

_NUMBER = re.compile(r"[0-9]+")
# Each pattern opens with its rarest character, which the regex engine can skip ahead to.
_IDENTIFIER = re.compile(r"[`_.A-Z](?:(?<=`)|(?<=[a-z][_.])[a-z]{2}|(?<=[a-z][A-Z])|(?<=[A-Z]_)[A-Z])")
_CAPITALISED = re.compile(r"[A-Z](?<=[a-z,] .)")
_PROMPT_CUES = ("order", "choose", "produce", "draft", "ask", "change", "failure", "accept", "situation", "how_to")
_REACTION_CUES = ("accept", "refuse", "failure", "success", "change", "order", "choose", "ask")
_LOOK_AHEAD = 8  # exchanges


@once
def exchange_features(draft: Draft) -> list[dict[str, float]]:
    exchanges = draft.exchanges or [Exchange(0)]
    size = _size(draft.units) + 1
    of_chat = {
        "chat_chars": size,
        "chat_code_share": _size([unit for unit in draft.units if unit.form == "code"]) / size,
        "chat_said_share": sum(_size(exchange.said) for exchange in exchanges) / size,
        "chat_order_share": sum(bool(exchange.cues & {"order", "want"}) for exchange in exchanges) / len(exchanges),
        "chat_question_share": sum("ask" in exchange.cues for exchange in exchanges) / len(exchanges),
        "chat_personal_share": sum("first_person" in exchange.cues for exchange in exchanges) / len(exchanges),
    }
    return [of_chat | _of_exchange(draft, exchange) for exchange in draft.exchanges]


def _size(units: list[Unit]) -> int:
    return sum(len(unit.text) for unit in units)


def _of_exchange(draft: Draft, exchange: Exchange) -> dict[str, float]:
    exchanges, number = draft.exchanges, exchange.number
    later = exchanges[number + 1 : number + 1 + _LOOK_AHEAD]
    answer_size = _size(exchange.answer)
    features: dict[str, float] = {
        "exchange": number,
        "exchanges_left": len(exchanges) - 1 - number,
        "progress": (number + 1) / len(exchanges),
        "said_chars": _size(exchange.said),
        "pasted_chars": _size(exchange.prompt) - _size(exchange.said),
        "prompt_has_log": exchange.has_log,
        "prompt_is_question": exchange.asks,
        "answer_chars": answer_size,
        "answer_code_share": _size([unit for unit in exchange.answer if not unit.is_prose]) / (answer_size + 1),
        "answer_items": sum(unit.form == "item" for unit in exchange.answer),
        "answer_reports_change": any("done" in unit.cues for unit in exchange.answer[:3]),
        "answer_like_previous": likeness(exchange.answer_terms, exchanges[number - 1].answer_terms) if number else 0,
        "answer_like_later": max((likeness(exchange.answer_terms, other.answer_terms) for other in later), default=0),
        "answer_like_last": likeness(exchange.answer_terms, exchanges[-1].answer_terms),
    }
    features |= {f"prompt_{cue}": 1 for cue in _PROMPT_CUES if cue in exchange.cues}
    if later:
        features |= {f"reaction_{cue}": 1 for cue in _REACTION_CUES if cue in later[0].cues}
        features["reaction_has_log"] = later[0].has_log
    return features


@once
def _term_features(draft: Draft) -> dict[str, tuple[float, int, int, int, list[int]]]:
    """For each term: its rarity, its first and last exchange, how many use it, and the prompts that do."""
    used = usage(draft)
    table = {}
    for term, rarity in used.rarity.items():
        prompts = used.prompts.get(term, [])
        everywhere = prompts + used.answers.get(term, [])
        table[term] = (rarity, min(everywhere), max(everywhere), len(everywhere), prompts)
    return table


def excerpt_features(draft: Draft, exchange: Exchange, text: str, terms: frozenset[str]) -> dict[str, float]:
    table, number = _term_features(draft), exchange.number
    weight = new = lasting = in_prompts = asked_later = echoed = 0.0
    spread = 0
    for term in terms:
        rarity, first, last, count, prompts = table[term]
        weight += rarity
        spread += count
        new += rarity * (first == number)
        lasting += rarity * (first == number < last)
        if prompts:
            in_prompts += rarity
            asked_later += rarity * (bisect_right(prompts, number) < len(prompts))
            echoed += rarity * (first == number < prompts[0])
    total = weight or 1.0
    return {
        "chars": len(text),
        "terms": len(terms),
        "rarity": weight / (len(terms) or 1),
        "spread": spread / (len(terms) or 1) / len(draft.exchanges),
        "new": new / total,
        "new_and_lasting": lasting,
        "in_prompts": in_prompts / total,
        "in_later_prompts": asked_later / total,
        "echoed": echoed,
        "in_own_prompt": share_within(terms, exchange.prompt_terms),
        "covers_prompt": share_within(exchange.prompt_terms, terms),
        "in_code": share_within(terms, usage(draft).in_code),
        "in_last_answer": share_within(terms, draft.exchanges[-1].answer_terms),
        "numbers": len(_NUMBER.findall(text)),
        "identifiers": len(_IDENTIFIER.findall(text)),
        "names": len(_CAPITALISED.findall(text)),
        "commas": text.count(","),
    }
