"""A later choice on the same subject replaces the earlier one.

Retiring a decision that still holds is as bad as keeping a dead one. So a decision is superseded only when a later
one overturns all of it; if only a part is overturned, it stays and points at the change.
"""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from bundles.model import Item, item_id
from pipeline.phrasing import shortened
from pipeline.text.cues import Lexicon
from pipeline.text.words import likeness, share_within, words_of

_RIVALS_PER_TERM = 12  # the latest choices that share a term; keeps long chats linear
_SINGLE_SUBJECT_TERMS = 6
_TOPIC_CHOICES = 3  # a term in this many standing choices names the work itself, not an alternative
_REPLACED_CHARS = 100
_AMOUNT = re.compile(r"([$€£]|\b[A-Z][a-z]{2,8} (?=\d\d?\b(?! [a-z])))?(\d+(?:[.,]\d+)*) ?([^\W\d]*)")
_SEVERAL_PARTS = r"[.!?;,] |[。；，]|<and>|\+|<with>"


@dataclass
class _Choice:
    item: Item
    wording: str  # less what it rejects and why
    terms: frozenset[str]
    against: list[frozenset[str]]
    cues: frozenset[str]
    families: dict[str, frozenset[str]]  # family -> the members that it names
    amounts: dict[str, str]  # unit -> number
    subject: frozenset[str]  # what the amounts are of


def is_choice(item: Item) -> bool:
    is_goal = item.kind == "goal" and not item.label
    return item.status == "active" and (item.kind in ("decision", "preference") or is_goal)


def supersede(choices: list[Item], lexicon: Lexicon, across_chats: bool = False) -> None:
    """`choices` are decisions, preferences and goals, in the order in which they were made."""
    by_subject: dict[str, list[_Choice]] = defaultdict(list)
    for item in choices:
        later = _choice(item, lexicon)
        subjects = sorted(later.terms.union(*later.against, later.families, later.amounts))
        rivals = {id(rival): rival for subject in subjects for rival in by_subject[subject][-_RIVALS_PER_TERM:]}
        topics = {subject for subject in subjects if len(by_subject[subject]) >= _TOPIC_CHOICES} - _members().keys()
        for earlier in rivals.values() if item.kind != "goal" else ():
            is_rival = earlier.item.source != item.source if across_chats else _is_later(item, earlier.item)
            if earlier.item.status == "active" and is_rival:
                _compare(earlier, later, topics, lexicon, across_chats)
        for subject in (*later.terms, *later.families, *later.amounts, *_passed_over(later)):
            by_subject[subject].append(later)


def _passed_over(choice: _Choice) -> frozenset[str]:
    """The options that a pick left, as the person may come back to one of them."""
    return frozenset().union(*choice.against) - choice.terms if choice.item.origin == "assistant" else frozenset()


def _is_later(item: Item, other: Item) -> bool:
    if item.origin == "carried" or other.origin == "carried":
        return item.origin != "carried"
    return max(item.turns, default=-1) > max(other.turns, default=-1)


@cache
def _members() -> dict[str, tuple[str, str]]:
    """Each spelling of a well-known alternative -> its family and its usual name."""
    families = tomllib.loads((files("toffee_assets") / "families.toml").read_text(encoding="utf-8"))
    return {
        spelling: (f"family {family}", member.partition("=")[0])
        for family, members in families.items()
        for member in members.split()
        for spelling in member.split("=")
    }


def _choice(item: Item, lexicon: Lexicon) -> _Choice:
    def terms(text: str) -> frozenset[str]:
        named = {word: _members()[word][1] for word in words_of(text) if word in _members()}
        return (lexicon.terms(text) - lexicon.terms(" ".join(named))) | frozenset(named.values())

    wording = item.text.partition(" → ")[0]
    for phrase in (item.reason, *item.rejected):
        wording = wording.replace(phrase, " ") if phrase else wording
    chosen = terms(lexicon.pattern("<over>|<drop>|<dropped>|<choosing>").sub(" ", wording))
    families: dict[str, frozenset[str]] = {}
    for term in chosen & _members().keys():
        families[_members()[term][0]] = families.get(_members()[term][0], frozenset()) | {term}
    against = [found for phrase in item.rejected if (found := terms(_without_verb(phrase, lexicon)))]
    amounts = {f"in {unit.lower()}": number for number, unit in _amounts(wording, lexicon)}
    subject = terms(f"{wording} {item.label if item.label.startswith('re: ') else ''}")
    subject -= terms(" ".join((*amounts, *amounts.values())))
    return _Choice(item, wording, chosen, against, lexicon.cues(words_of(item.text)), families, amounts, subject)


def _without_verb(phrase: str, lexicon: Lexicon) -> str:
    """The option "Add PgBouncer" comes back as plain "PgBouncer"."""
    verb, _, rest = phrase.partition(" ")
    return rest if rest and "order" in lexicon.cues(words_of(verb)) else phrase


def _amounts(text: str, lexicon: Lexicon) -> Iterator[tuple[str, str]]:
    """Each number with its unit, which is a currency or a name before it ("March 10"), or the word after it."""
    for before, number, after in _AMOUNT.findall(text):
        if before.strip():
            yield number, before.strip()
        elif lexicon.terms(after):
            yield number, after


def _compare(earlier: _Choice, later: _Choice, topics: set[str], lexicon: Lexicon, across_chats: bool) -> None:
    # Passing over "The Rust Book" for another option says nothing against Rust.
    against = [terms for terms in later.against if later.item.origin != "assistant" or not earlier.terms < terms]
    refused = any(_overturns(terms - later.terms - topics, earlier.terms) for terms in against)
    repicked = earlier.item.origin == "assistant" and any(terms <= later.terms for terms in earlier.against)
    restored = "change" in later.cues and any(terms <= later.terms for terms in earlier.against)
    replaced = (
        refused or repicked or restored or _same_family(earlier, later, across_chats) or _same_slot(earlier, later)
    )
    if not replaced and not _resets_amount(earlier, later, lexicon):
        return
    parts = lexicon.pattern(_SEVERAL_PARTS).split(earlier.wording)
    one_part = sum(bool(lexicon.terms(lexicon.pattern("<choosing>").sub(" ", part))) for part in parts) <= 1
    is_option = earlier.item.origin == "assistant" and "I said" not in earlier.wording
    # A new price changes one detail of "Free trial: 14 days, then $12 a month".
    is_option = is_option and (replaced or one_part)
    if earlier.item.kind != "goal" and (is_option or (one_part and len(earlier.terms) <= _SINGLE_SUBJECT_TERMS)):
        earlier.item.status = "superseded"
        earlier.item.superseded_by = later.item.id or item_id(later.item.source, later.item.kind, later.item.text)
        if not refused and not repicked:
            was = earlier.item.text.partition(" → ")[0].partition(". I said: ")[0]
            later.item.rejected = [*later.item.rejected, shortened(was.strip(" ,."), _REPLACED_CHARS)]
    else:
        where = "a later chat" if across_chats else f"turn {max(later.item.turns)}"
        earlier.item.label = f"partly changed in {where}"


def _overturns(refused: frozenset[str], chosen: frozenset[str]) -> bool:
    if not refused or not chosen:
        return False
    return share_within(refused, chosen) >= 0.66 or chosen <= refused or bool(refused & chosen & _members().keys())


def _same_family(earlier: _Choice, later: _Choice, across_chats: bool) -> bool:
    """ "Use Postgres", then "actually, SQLite". Two members can coexist, so it takes a change of mind or one role."""
    rivals = [name for name, members in later.families.items() if not members & earlier.families.get(name, members)]
    if not rivals or "additive" in later.cues:
        return False
    was, now = earlier.terms - _members().keys(), later.terms - _members().keys()
    if was and now and not was & now:
        return False
    if later.against and not any(terms & earlier.terms for terms in later.against):
        return False
    return "change" in later.cues or (was == now and (bool(was) or across_chats or "commit" in later.cues))


def _same_slot(earlier: _Choice, later: _Choice) -> bool:
    """The same words around another value: "limit it to 50 rows", then "limit it to 20 rows"."""
    shared, was, now = earlier.terms & later.terms, earlier.terms - later.terms, later.terms - earlier.terms
    if not (shared and was and now) or later.cues & {"additive", "produce"}:
        return False
    if len(was) == 1 and re.search(r"\d", min(was)) and any(re.search(r"\d", term) for term in now):
        # "Let's start block 3" follows "let's start block 2", and does not overturn it.
        sets_value = bool(later.cues & {"order", "commit"}) or (len(shared) >= 2 and "choose" not in later.cues)
        return "change" in later.cues or (len(now) == 1 and sets_value)
    return "change" in later.cues and len(was) <= 2 and likeness(earlier.terms, later.terms) >= 0.25


def _resets_amount(earlier: _Choice, later: _Choice, lexicon: Lexicon) -> bool:
    """Another number in the same unit, for the same subject or for the "it" that was just chosen."""
    differs = any(earlier.amounts.get(unit, number) != number for unit, number in later.amounts.items())
    if not differs or not lexicon.pattern("<setting>").search(later.wording):
        return False
    follows = 0 < min(later.item.turns, default=0) - max(earlier.item.turns, default=0) <= 2
    points_back = follows and lexicon.pattern(r"<setting> \w{2,4} [$€£]?\d").search(later.wording) is not None
    return points_back or ("change" in later.cues and bool(earlier.subject & later.subject))
