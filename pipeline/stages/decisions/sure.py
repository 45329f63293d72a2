"""Wording that leaves no doubt."""

import re
from collections import Counter
from typing import NamedTuple

from bundles.text import shortened
from pipeline.draft import Draft, Exchange, Unit, once
from pipeline.stages.decisions.earnest import is_earnest
from pipeline.stages.decisions.picks import ORDINALS, Pick
from pipeline.stages.decisions.reopening import NAME, is_news, named_beside, reopened_by, takes_back, turns_away
from pipeline.text.cues import Lexicon
from pipeline.text.families import alternatives_to
from pipeline.text.words import share_within, words_of

_DOUBT = {"hedge", "if", "later", "curious", "narration"}
_ASKING = re.compile(r"[?？]")
_MOST_CHARS = 300
_MOST_CHOICE_TERMS = 14
_MOST_REJECTED_TERMS = 4
_MOST_LOOKED_AHEAD = 400
_COMMON_SHARE = 0.3  # a term that more of the prompts use names the whole work, and no one subject
_OPTION_CHARS = 160
_OPENING_UNITS = 3
_REVISITED_SHARE = 0.6


class Choice(NamedTuple):
    text: str
    rejected: list[str]
    reason: str
    subject: frozenset[str]


def is_plain_statement(unit: Unit) -> bool:
    """A whole sentence of the person's own, which neither asks, wavers nor leans on what comes before or after."""
    is_whole = len(unit.text) <= _MOST_CHARS and not unit.text.endswith((":", "：", ",", "...", "…"))
    is_own = unit.speaker == "user" and not unit.quoted and unit.form in ("sentence", "item")
    asks = unit.is_question or _ASKING.search(unit.text)
    return is_own and is_whole and not asks and not unit.cues & _DOUBT and not unit.text.count('"') % 2


def is_outright(draft: Draft, unit: Unit, cue: str) -> bool:
    """Worth a look in review, even where later turns leave it in doubt."""
    return cue in unit.cues and is_plain_statement(unit) and is_earnest(draft, unit, cue)


def is_meant(draft: Draft, unit: Unit, cue: str) -> bool:
    """It is said in earnest, and no later news is in much the same words, as "the trip to Oslo is off" is."""
    later = (other for exchange in draft.exchanges[unit.exchange + 1 :] for other in exchange.said if is_news(other))
    return is_earnest(draft, unit, cue) and all(
        share_within(unit.terms, other.terms) < _REVISITED_SHARE for other in later
    )


def stated_choice(lexicon: Lexicon, unit: Unit, is_pick: bool = False) -> Choice:
    """The sentence, with what it turns down and why where it says so."""
    text = lexicon.without_filler(unit.text)
    chosen, *cause = lexicon.pattern(r",? *<since> +").split(text, maxsplit=1)
    taken, *other = lexicon.pattern(r" *<over> +").split(chosen, maxsplit=1)
    rejected = [lexicon.clauses(part)[0].rstrip(".!。") for part in other if lexicon.clauses(part)]
    if not taken or not all(0 < len(lexicon.terms(part)) <= _MOST_REJECTED_TERMS for part in rejected):
        rejected = []
    # Where the verb comes last, the words after "instead of" are the choice itself.
    if rejected and not _chooses(lexicon, taken):
        rejected = []
    reason = cause[0].rstrip(".!。") if cause and (is_pick or _chooses(lexicon, chosen)) else ""
    return Choice(
        chosen if reason else text,
        rejected,
        reason,
        subject_of(lexicon, taken if rejected else chosen if reason else text),
    )


def subject_of(lexicon: Lexicon, choice: str) -> frozenset[str]:
    """The names in a choice or, if it has none, all its terms."""
    return lexicon.terms(" ".join(NAME.findall(choice))) or lexicon.terms(
        lexicon.pattern("<choosing>").sub(" ", choice)
    )


def _chooses(lexicon: Lexicon, words: str) -> bool:
    return bool(lexicon.cues(words_of(lexicon.without_filler(words))) & {"commit", "choose"})


def picked_choice(lexicon: Lexicon, picks: list[Pick]) -> Choice:
    text = "; ".join(shortened(pick.option.text.replace(" | ", ", ").rstrip(":： "), _OPTION_CHARS) for pick in picks)
    subject = frozenset().union(*(lexicon.terms(pick.option.name) for pick in picks))
    stated = stated_choice(lexicon, picks[0].reply, is_pick=True)
    if "commit" in picks[0].reply.cues and subject <= picks[0].reply.terms:
        text = stated.text  # it names its option in full
    return Choice(text, stated.rejected, stated.reason, subject)


def is_sure(draft: Draft, unit: Unit, choice: Choice, picks: list[Pick]) -> bool:
    if not is_plain_statement(unit) or not choice.subject or len(draft.lexicon.terms(choice.text)) > _MOST_CHOICE_TERMS:
        return False
    # "Let's send texts instead of email" and "Option B, because it is cheaper" choose in so many words too.
    weighs = ("choose" in unit.cues and choice.rejected) or (choice.reason and _only_picks(draft.lexicon, unit, picks))
    if not ("commit" in unit.cues or weighs):
        return False
    exchange = draft.exchanges[unit.exchange]
    after = [
        other
        for other in exchange.said
        if other.number > unit.number and (other.number == unit.number + 1 or not other.is_question)
    ]
    if draft.lexicon.pattern("<but>|<or>").search(unit.text) or any(
        other.cues & {"hedge", "change"} for other in after
    ):
        return False
    rivals = draft.lexicon.terms(" ".join(choice.rejected))
    if picks:
        [pick, *others] = picks
        # An offer to do something next is taken up once, and is no standing decision.
        lead = pick.option.unit.lead
        is_offer = pick.option.unit.is_question or bool(lead and "offer" in lead.cues)
        if others or is_offer or not (pick.menu.to_choose_from or choice.subject & unit.terms):
            return False
        rivals = rivals.union(*(draft.lexicon.terms(option.name) for option in pick.menu.options))
    elif _points_elsewhere(draft.lexicon, choice.text):
        return False
    unchosen = rivals | named_beside(draft, unit, choice.subject) | alternatives_to(choice.subject)
    unchosen -= choice.subject | unit.terms
    if _is_ruled_out(exchange, unit, choice.subject, unchosen):
        return False
    # `stands` comes first, since it bounds how far `turns_away` reads.
    return stands(draft, unit, choice.subject, rivals | unchosen) and not turns_away(draft, unit, unchosen)


def _is_ruled_out(exchange: Exchange, unit: Unit, subject: frozenset[str], rivals: frozenset[str]) -> bool:
    """The answer may speak against it at once, and a bare "OK" then takes up something else."""
    denies = any("negation" in each.cues - unit.cues and subject & each.terms for each in exchange.answer[:1])
    return denies or any(rivals & each.terms and not subject & each.terms for each in exchange.answer[:_OPENING_UNITS])


def _points_elsewhere(lexicon: Lexicon, choice: str) -> bool:
    """As "Let's use that" does, and "We decided that refunds are manual" does not."""
    chosen = lexicon.pattern("<choosing>").sub(" ", choice)
    return "pointer" in lexicon.cues(words_of(chosen)) or bool(lexicon.pattern("<one>|<option>").search(chosen))


def _only_picks(lexicon: Lexicon, unit: Unit, picks: list[Pick]) -> bool:
    """Before its reason, the reply says nothing but which option: "Option 2 is bad because" does not."""
    if not picks:
        return False
    ordinals = "|".join(lexicon.phrases("ordinals", position) for position in range(ORDINALS))
    pointing = lexicon.pattern(rf"{ordinals}|<last>|<option>|<one>|<picking>|<picked>|<choosing>|\b\w\b")
    head = lexicon.pattern("<since>|<over>").split(unit.text)[0]
    return lexicon.terms(pointing.sub(" ", head)) <= lexicon.terms(picks[0].option.text)


def stands(draft: Draft, unit: Unit, subject: frozenset[str], rivals: frozenset[str] = frozenset()) -> bool:
    """It was meant, and no later turn reopens it. What lies too far back to be followed is not vouched for."""
    later = draft.exchanges[unit.exchange + 1 : unit.exchange + 2 + _MOST_LOOKED_AHEAD]
    cue = next((cue for cue in ("lasting", "commit") if cue in unit.cues), "choose")
    if len(later) > _MOST_LOOKED_AHEAD or not is_meant(draft, unit, cue):
        return False
    following = [other for other in draft.units[unit.number + 1 : unit.number + 2] if "refuse" in other.cues]
    following += [reply for exchange in later[:1] for reply in exchange.said[:1]]
    if any(takes_back(draft.lexicon, unit, other) for other in following):
        return False
    common = _common_terms(draft)
    setting = draft.lexicon.terms(draft.lexicon.pattern("<choosing>").sub(" ", unit.text)) - common
    return not reopened_by(subject - common or subject, rivals - subject - common, later, setting)


@once
def _common_terms(draft: Draft) -> frozenset[str]:
    counts = Counter(term for exchange in draft.exchanges for term in exchange.said_terms)
    return frozenset(term for term, count in counts.items() if count > max(3, _COMMON_SHARE * len(draft.exchanges)))
