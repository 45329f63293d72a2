"""The rules, limits and set-up that the person states outright, which the dialogue holds as plain sentences."""

from collections.abc import Iterator, Sequence

from bundles.model import Item, Kind
from toffee_app.memory.rivals import claim_of, clash
from toffee_app.memory.wording import pattern, says

_MOST_CHARS = 200
_LEAST_WORDS = 4
_MOST_IN_A_TURN = 3  # more come from a pasted prompt, a specification or an exercise


def standing_statements(excerpts: Sequence[Item]) -> list[Item]:
    """They are sure, unless their turn gives the AI a part to play or holds many of them, or a later one disagrees."""
    turns: dict[tuple[str, int], list[Item]] = {}
    for excerpt in excerpts:
        if excerpt.origin == "user" and excerpt.passages and not (excerpt.place and excerpt.place.block is not None):
            turns.setdefault((excerpt.source, excerpt.passages[0].turn), []).append(excerpt)
    found = []
    for sentences in turns.values():
        stated = list(_stated(sorted(sentences, key=lambda sentence: sentence.passages[0].start)))
        is_doubtful = any(says(each.text, "role") for each in sentences)
        for item in stated:
            item.likely = item.likely or (is_doubtful and item.kind == "preference") or len(stated) > _MOST_IN_A_TURN
        found += stated
    said = [sentence for sentences in turns.values() for sentence in sentences]
    for item in found:
        item.likely = item.likely or _is_reopened(item, said)
    return found


def _is_reopened(item: Item, said: list[Item]) -> bool:
    claim = claim_of(item.text)
    later = (other for other in said if other.source == item.source and other.turns > item.turns)
    return any(clash(claim, claim_of(other.text)) for other in later)


def _stated(sentences: list[Item]) -> Iterator[Item]:
    last: Item | None = None
    for sentence in sentences:
        text = pattern("memory", "lead_in").sub(
            "", " ".join(sentence.text.replace("**", "").replace("\u200b", "").split())
        )
        if last and text.lower().startswith("it ") and _kind_of(f"The project {text[3:]}") == "fact":
            last.text, last.passages = f"{last.text} {text}", [*last.passages, *sentence.passages]
        elif kind := _kind_of(text):
            last = Item(kind=kind, text=text, source=sentence.source, turns=sentence.turns, passages=sentence.passages)
            # Such words as "must" and "is hosted in" are as often from an exercise, or about one answer.
            last.likely = not says(text, "plain_rule", "plain_setup")
            yield last
        else:
            last = None


def _kind_of(text: str) -> Kind | None:
    if len(text) > _MOST_CHARS or len(text.split()) < _LEAST_WORDS:
        return None
    if says(text, "passing", "role", "dangling", "unsettled", "trouble"):
        return None
    if says(text, "plain_rule"):
        return "preference"
    is_setup = says(text, "plain_setup", "possible_setup") and (says(text, "specific") or claim_of(text).members)
    return "fact" if is_setup or says(text, "possible_constraint") else None
