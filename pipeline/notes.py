"""What the assistant said, or the person pasted, in excerpts that stand alone."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import groupby

from pipeline.analysis import once
from pipeline.draft import Draft, Exchange, Unit
from pipeline.phrasing import error_line, joined, without_filler
from pipeline.scoring.features import excerpt_features, exchange_features
from pipeline.scoring.scorer import Evidence
from pipeline.text.words import share_within, words_of

_EXACT = re.compile(r"[\d`]|\w[_./]\w")
_MAX_CHARS = 380
_SHORT_ITEM_CHARS = 60


@dataclass(eq=False)
class Note:
    exchange: Exchange
    units: list[Unit]
    text: str
    terms: frozenset[str]
    shape: str  # a unit's form, or "digest" for the names of a list's items
    position: int = 0  # among the notes of its prompt or answer
    remaining: int = 0

    @property
    def cues(self) -> frozenset[str]:
        return self.units[0].cues | self.units[-1].cues


@once
def notes(draft: Draft) -> list[Note]:
    found: list[Note] = []
    for exchange in draft.exchanges:
        for units in ([unit for unit in exchange.prompt if unit.speaker == "pasted"], exchange.answer):
            sentences = _sentences(draft, exchange, units)
            for position, note in enumerate(sentences):
                note.position, note.remaining = position, len(sentences) - 1 - position
            found += sentences + _digests(draft, exchange, units)
    return found


def _note(draft: Draft, exchange: Exchange, units: list[Unit]) -> Note:
    terms = frozenset().union(*(unit.terms for unit in units))
    return Note(exchange, units, joined(draft, units), terms, units[-1].form)


def _sentences(draft: Draft, exchange: Exchange, units: list[Unit]) -> list[Note]:
    found: list[Note] = []
    for previous, unit in zip([None, *units], units, strict=False):
        if unit.form == "log" and (line := error_line(unit)):
            found.append(Note(exchange, [unit], line, draft.lexicon.terms(line) & unit.terms, "log"))
        elif unit.form == "code" and "\n" not in unit.text and len(unit.text) < 160:
            found.append(_command(draft, exchange, unit))
        elif not unit.is_prose or unit.form == "heading" or not unit.terms or "chatter" in unit.cues:
            continue
        elif unit.form == "row":
            found += [_row(exchange, unit, unit.lead)] if unit.lead else []
        elif not _dangles(draft, unit):
            found.append(_note(draft, exchange, [*_subject(unit), unit]))
        elif previous and _stands_alone(previous) and len(previous.text) + len(unit.text) <= _MAX_CHARS:
            # "It ..." needs the sentence before it, which also stays a candidate by itself.
            found.append(_note(draft, exchange, [previous, unit]))
    return [note for note in found if _says_something(note)]


def _dangles(draft: Draft, unit: Unit) -> bool:
    """ "Now it works" loses its first word as filler, and opens with "it" too."""
    if "dangling" in unit.cues:
        return True
    return "pronoun" in unit.cues and "dangling" in draft.lexicon.cues(words_of(without_filler(draft, unit.text))[:3])


def _stands_alone(unit: Unit) -> bool:
    return unit.is_prose and not unit.cues & {"dangling", "chatter"}


def _subject(unit: Unit) -> list[Unit]:
    """The short label above a list item, without which "Price: 20" would be about nothing."""
    lead = unit.lead
    is_label = lead and len(lead.text) <= _SHORT_ITEM_CHARS and lead.form in ("heading", "item")
    return [lead] if lead and is_label and (unit.form == "item" or lead.paragraph == unit.paragraph) else []


def _says_something(note: Note) -> bool:
    last = note.units[-1]
    if last.is_prose and (last.text.endswith((":", "：")) or "introduces" in last.cues):
        return len(note.terms) > 3
    return len(note.terms) > (0 if not last.is_prose or _EXACT.search(note.text) else 2)


def _command(draft: Draft, exchange: Exchange, block: Unit) -> Note:
    lead = block.lead
    if lead is None or len(lead.text) > 160 or "dangling" in lead.cues:
        return Note(exchange, [block], f"`{block.text.strip()}`", block.terms, "code")
    text = f"{joined(draft, [lead])}: `{block.text.strip()}`"
    return Note(exchange, [lead, block], text, lead.terms | block.terms, "code")


def _row(exchange: Exchange, row: Unit, head: Unit) -> Note:
    cells = zip(head.text.split(" | ")[1:], row.text.split(" | ")[1:], strict=False)
    text = f"{row.name}: {'; '.join(f'{column} {cell}'.strip() for column, cell in cells if cell)}"
    return Note(exchange, [row], text, row.terms, "row")


def _digests(draft: Draft, exchange: Exchange, units: list[Unit]) -> list[Note]:
    """A list cut down to its items' names: which things were named matters more than what was said of each."""
    lists: dict[tuple[Unit | None, str, int], list[Unit]] = defaultdict(list)
    for unit in units:
        if unit.form in ("item", "heading") and (unit.name or len(unit.text) <= _SHORT_ITEM_CHARS):
            lists[unit.lead, unit.form, unit.depth].append(unit)
    found = []
    for (lead, _, _), members in lists.items():
        names = dict.fromkeys((member.name or member.text).rstrip(".:") for member in members)
        text = "; ".join(names)
        if len(names) < 2 or len(text) > _MAX_CHARS:
            continue
        if lead and len(lead.text) <= 140 and "chatter" not in lead.cues:
            text, members = f"{joined(draft, [lead])}: {text}", [lead, *members]
        terms = draft.lexicon.terms(text) & frozenset().union(*(member.terms for member in members))
        found.append(Note(exchange, members, text, terms, "digest", position=1, remaining=1))
    return found


@once
def note_evidence(draft: Draft) -> list[Evidence]:
    rows: list[Evidence] = []
    for _, group in groupby(notes(draft), lambda note: note.exchange):
        siblings = list(group)
        own = [_evidence(draft, note) for note in siblings]
        mentions = Counter(term for note in siblings for term in note.terms)
        best_answer = max(row.features["covers_prompt"] for row in own) or 1
        for note, row in zip(siblings, own, strict=True):
            row.features["central"] = sum([mentions[term] > 1 for term in note.terms]) / (len(note.terms) or 1)
            row.features["answers_prompt"] = row.features["covers_prompt"] / best_answer
            row.features["siblings"] = len(siblings)
        rows += own
    return rows


def _evidence(draft: Draft, note: Note) -> Evidence:
    exchange, last = note.exchange, note.units[-1]
    reaction = draft.exchanges[exchange.number + 1 : exchange.number + 2]
    features = excerpt_features(draft, exchange, note.text, note.terms)
    for cue in note.cues:
        features[f"cue_{cue}"] = 1
    features[f"shape_{note.shape}"] = 1
    features["pasted"] = last.speaker == "pasted"
    features["position"] = note.position
    features["remaining"] = note.remaining
    features["sentences"] = len(note.units)
    features["question"] = last.is_question
    features["introduces"] = last.text.endswith((":", "："))
    features["labelled"] = bool(last.name)
    features["in_list"] = last.lead is not None and last.lead.form == "item"
    features["bold"] = draft.conversation.turns[last.turn].content.count("**", last.start, last.end)
    features["in_reaction"] = share_within(note.terms, reaction[0].prompt_terms) if reaction else 0
    features["in_next_answer"] = share_within(note.terms, reaction[0].answer_terms) if reaction else 0
    return Evidence(features, last.words if note.shape != "digest" else (), exchange_features(draft)[exchange.number])
