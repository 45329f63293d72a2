"""Whether a sentence is said in earnest, in the person's own name, and never withdrawn."""

import re

from pipeline.draft import Draft, Exchange, Unit, once
from pipeline.text.cues import Lexicon
from pipeline.text.words import HANGUL, UNSPACED, words_of

_OPENS_QUOTE = re.compile(r'[:："“„«「]')
_VERB_LAST = re.compile(f"[\u3040-\u30ff{HANGUL}]")
_WORD_START = re.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]+")
_AFFIRMING = {"commit", "choose", "lasting", "aim", "order", "imperative"}
_ORDERING = {"produce", "imperative", "order"}
_TYPED_LINES = 25
_ENDING_CHARS = 20


def is_earnest(draft: Draft, unit: Unit, cue: str) -> bool:
    """The cue is not said in play, in text to be worked on, or behind "my boss said" or "I doubt"."""
    if unit.number not in _earnest_units(draft) or _is_framed(draft, unit):
        return False
    lexicon = draft.lexicon
    before = _before_cue(lexicon, lexicon.without_filler(unit.text), cue)
    if _OPENS_QUOTE.search(before):
        return False
    is_reported = bool(lexicon.pattern("<reports>").search(before))
    if _VERB_LAST.search(unit.text):
        return not is_reported and _ends_affirmed(lexicon, unit.text)
    if cue == "lasting":  # "Use tabs from now on" ends in its cue
        return not is_reported
    if lexicon.pattern(r"<clause_link>\W*$|，$").search(before):
        return True
    cues = lexicon.cues(words_of(before))
    return "negation" not in cues and (bool(cues & {"shift", "change"}) or not lexicon.terms(before))


@once
def _earnest_units(draft: Draft) -> range:
    """The units from the last "scrap that", which may undo anything before it, up to the start of a game."""

    def saying(phrases: str, exchange: Exchange) -> list[int]:
        return [unit.number for unit in exchange.said if draft.lexicon.pattern(phrases).search(unit.text)]

    # "I changed my mind: texts instead of email" says what it takes back.
    withdrawals = (at for each in draft.exchanges for at in saying("<withdraws>", each) if not saying("<over>", each))
    games = (at for each in draft.exchanges for at in saying("<plays>", each))
    return range(max(withdrawals, default=0), next(games, len(draft.units)))


def _is_framed(draft: Draft, unit: Unit) -> bool:
    """By the rest of its prompt, or by the opening, which may set the terms of the whole chat."""
    exchange, pattern = draft.exchanges[unit.exchange], draft.lexicon.pattern
    if any("framing" in other.cues for other in (*draft.exchanges[0].said[:1], *exchange.said)):
        return True
    if any(pattern("<supposes>").search(other.text) for other in exchange.said if abs(other.number - unit.number) < 2):
        return True
    prompt = [other for other in exchange.prompt if other.turn == unit.turn]
    if any(_hands_over(draft.lexicon, other, unit) for other in prompt if other.number < unit.number):
        return True
    # The middle of a long prompt is most often a paste, such as lecture notes or lyrics.
    first, last = prompt[0].paragraph, prompt[-1].paragraph
    return last - first > _TYPED_LINES and first + 1 < unit.paragraph < last - 1


def _hands_over(lexicon: Lexicon, lead: Unit, unit: Unit) -> bool:
    """As "Sam wrote:" does, or on a line above, "Tidy this up." or a bare "Meeting notes"."""
    if lexicon.pattern(r"<reports>.*[:：](?![\d/])").search(lead.text):
        return True
    presents = lead.is_question or lead.cues & _ORDERING or lexicon.pattern("<reports>").search(lead.text)
    is_first_above = not lead.start and unit.paragraph <= lead.paragraph + 2 and lead.form == unit.form == "sentence"
    is_caption = is_first_above and lead.text[-1:].isalnum() and unit.text.endswith(".")
    return lead.paragraph < unit.paragraph and (is_caption or ("pointer" in lead.cues and bool(presents)))


def _ends_affirmed(lexicon: Lexicon, text: str) -> bool:
    """In Japanese and Korean, denial, hearsay and doubt all follow the verb, so its cue must close the sentence."""

    def holds(words: str) -> bool:
        return bool(lexicon.cues(words_of(words)) & _AFFIRMING)

    text = " ".join(words_of(text))[-_ENDING_CHARS:]
    ending = next((text[start:] for start in reversed(range(len(text))) if holds(text[start:])), "")
    rest = next((ending[end:] for end in range(len(ending)) if holds(ending[:end])), "")
    return bool(ending and lexicon.pattern("(?: ?<closing>){0,3}").fullmatch(rest))


def _before_cue(lexicon: Lexicon, text: str, cue: str) -> str:
    starts = [word.start() for word in _WORD_START.finditer(text)]

    def holds(words: str) -> bool:
        return cue in lexicon.cues(words_of(words))

    head = next((text[:end] for end in starts if holds(text[:end])), text)
    if holds(head) and not holds(f"x {head}"):  # the cue is one that must open its sentence
        return ""
    return text[: max((start for start in starts if holds(head[start:])), default=0)]
