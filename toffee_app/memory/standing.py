"""The rules, limits and set-up that the person states outright, which the dialogue holds as plain sentences."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from bundles.model import Item, Kind
from toffee_app.memory.rivals import claim_of, clash
from toffee_app.memory.wording import pattern, says

_MOST_CHARS, _MOST_CHOICE_CHARS = 200, 300
_LEAST_WORDS = 4
_MOST_IN_A_TURN = 3  # more come from a pasted prompt, a specification or an exercise


def own_sentences(items: Sequence[Item]) -> list[Item]:
    """The person's sentences among the excerpts, in order and without markup, each as a likely decision."""
    sentences = [
        Item(
            id=item.id,
            kind="decision",
            text=_plain(item.text),
            source=item.source,
            turns=item.turns,
            passages=item.passages,
            likely=True,
        )
        for item in items
        if item.excerpt
        and item.origin == "user"
        and item.passages
        and not (item.place and item.place.block is not None)
    ]
    return sorted(sentences, key=lambda item: (item.source, item.turns, item.passages[0].start))


def choosing_sentences(items: Sequence[Item]) -> list[Item]:
    """Those that may make or change a choice, whether or not the engine lists them."""
    return [
        item
        for item in own_sentences(items)
        if len(item.text) <= _MOST_CHOICE_CHARS
        and (says(item.text, "standing", "plain_setup") or pattern("rivals", "change").search(item.text))
        and not says(item.text, "unsettled", "trouble")
    ]


def standing_statements(items: Sequence[Item]) -> list[Item]:
    """They are sure, unless their turn gives the AI a part to play or holds many of them, or a later one disagrees."""
    said = own_sentences(items)
    found = []
    for _, turn in groupby(said, lambda sentence: (sentence.source, sentence.turns)):
        sentences = list(turn)
        stated = list(_stated(sentences))
        for item in stated:
            is_played = item.kind == "preference" and any(says(each.text, "role") for each in sentences)
            item.likely = item.likely or is_played or len(stated) > _MOST_IN_A_TURN or _is_reopened(item, said)
        found += stated
    return found


def _plain(text: str) -> str:
    return pattern("memory", "lead_in").sub("", " ".join(text.replace("**", "").replace("\u200b", "").split()))


def _is_reopened(item: Item, said: list[Item]) -> bool:
    claim = claim_of(item.text)
    later = (other for other in said if other.source == item.source and other.turns > item.turns)
    return any(clash(claim, claim_of(other.text)) for other in later)


def _stated(sentences: list[Item]) -> Iterator[Item]:
    last: Item | None = None
    for sentence in sentences:
        text = sentence.text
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
