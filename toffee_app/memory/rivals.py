"""Whether a later statement replaces an earlier one, may conflict with it, or leaves it alone.

Retiring a line that still holds is as bad as keeping a dead one. So it is replaced only when all of it is overturned,
and any other clash is a conflict, which the person or the reader settles.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Literal

from pipeline.text.cues import lexicon_for
from pipeline.text.words import likeness, share_within, terms_of, words_of
from toffee_app.memory.wording import pattern, word_file

Clash = Literal["replaces", "conflicts"]
Terms = frozenset[str]

_COMPARED_CHARS = 600
_ALIKE = 0.5
_ALIKE_IN_A_CHANGE = 0.25
_SPARE_TERMS = 1  # what a replaced statement may say beyond what was overturned
_CONFLICT_TERMS = 3  # a statement that says more beyond that only happens to share its words
_NAMING_DIGITS = 3
_LANGUAGES = "family tongue"  # a site in French may well be in German too
_NUMBER = re.compile(r"(?<![\w.-])(?:[a-z]+-){0,3}[$€£¥#v]?\d(?:[\w.,:/-]*\w)?")
_SCRIPT_SUFFIX = re.compile(r"(?<=\w)\.[jt]s\b")  # "Next.js" and "app.ts" choose no language
_PARTS = re.compile(r"[,;.] | (?:and|with|plus) |[，；、]")
_SLOT = re.compile(r"(.{2,60}?)(?: (?:is|are|will be|should be|must be) |: | = )(.+)")


@dataclass(frozen=True)
class Claim:
    wanted: Terms
    against: tuple[Terms, ...]
    values: Terms  # figures and versions
    numbered: Terms  # numbers that name a thing
    slot: Terms  # the "venue" of "the venue is York"
    role: Terms  # the "comments" of "use Disqus for comments"
    is_change: bool
    is_addition: bool
    has_parts: bool

    @cached_property
    def members(self) -> Terms:
        return frozenset(self.wanted & _family_of().keys())

    @cached_property
    def frame(self) -> Terms:
        """What it is about, less the alternative that it chose."""
        return self.wanted - self.members

    @cached_property
    def subjects(self) -> Terms:
        """Two claims that share none of these cannot clash."""
        return self.wanted.union(*self.against, (_family_of()[member] for member in self.members))


def claim_of(text: str, rejected: Sequence[str] = ()) -> Claim:
    return _claim(_SCRIPT_SUFFIX.sub("", text[:_COMPARED_CHARS].lower()), tuple(rejected))


def clash(earlier: Claim, later: Claim) -> Clash | None:
    if earlier.numbered and later.numbered and earlier.numbered != later.numbered:
        return None
    tests = (_turned_down, _taken_back, _other_member, _other_value, _other_filler, _other_means)
    found = {test(earlier, later) for test in tests}
    if "replaces" in found:
        return "replaces"
    is_changed = later.is_change and _ALIKE_IN_A_CHANGE <= likeness(earlier.wanted, later.wanted) < 1
    return "conflicts" if "conflicts" in found or is_changed else None


def _turned_down(earlier: Claim, later: Claim) -> Clash | None:
    """ "Use MongoDB", then "use PostgreSQL instead of MongoDB"."""
    for phrase in later.against:
        refused, rest = phrase - later.wanted, earlier.wanted - phrase - later.wanted
        is_named, is_shared = bool(refused & earlier.members), bool(earlier.wanted & later.wanted)
        if not refused or not (phrase <= earlier.wanted or (is_named and (is_shared or not rest))):
            continue
        is_elsewhere = bool(rest and later.frame - phrase - earlier.wanted) and not is_shared
        is_swap = earlier.members <= refused and bool(earlier.members and later.members) and not earlier.has_parts
        if (len(rest) <= _SPARE_TERMS or is_swap) and not is_elsewhere:
            return "replaces"
        if is_named or (len(rest) <= _CONFLICT_TERMS and (is_shared or len(refused) > 1)):
            return "conflicts"
    return None


def _taken_back(earlier: Claim, later: Claim) -> Clash | None:
    """ "Never use emoji", then "use emoji"."""
    for phrase in earlier.against:
        if (refused := phrase - earlier.wanted) and refused <= later.wanted:
            if later.is_addition:
                return "conflicts"
            if later.wanted - phrase <= earlier.wanted and len(earlier.against) == 1:
                return "replaces" if len(earlier.wanted - later.wanted) <= _SPARE_TERMS + 1 else "conflicts"
            # One plain word, such as "dark" or "modal", turns up in lines about anything.
            shared = share_within(later.wanted - phrase, earlier.wanted)
            is_same_subject = shared > 0 if refused <= later.members else shared >= _ALIKE
            if len(refused) > 1 or later.is_change or is_same_subject or not earlier.wanted:
                return "conflicts"
    return None


def _other_member(earlier: Claim, later: Claim) -> Clash | None:
    """ "Use Postgres", then "actually, SQLite". Two can coexist, so it takes one role or a change of mind."""
    was, now = earlier.members - later.members, later.members - earlier.members
    if later.is_addition or not {_family_of()[each] for each in was} & {_family_of()[each] for each in now}:
        return None
    is_one_role = earlier.frame == later.frame and bool(later.frame) and _family_of()[min(now)] != _LANGUAGES
    is_covered = len(earlier.frame - later.frame) <= _SPARE_TERMS and (earlier.frame <= later.frame or not later.frame)
    if len(earlier.members) == 1 and (is_one_role or (later.is_change and is_covered)):
        return "replaces"
    is_related = not (earlier.frame and later.frame) or likeness(earlier.frame, later.frame) >= _ALIKE_IN_A_CHANGE
    return "conflicts" if is_related or later.is_change else None


def _other_value(earlier: Claim, later: Claim) -> Clash | None:
    """ "The limit is 10", then "the limit is 20"."""
    if later.is_addition or not (earlier.values - later.values and later.values - earlier.values):
        return None
    if earlier.wanted and earlier.wanted == later.wanted and len(earlier.values) == len(later.values):
        return "replaces"
    return "conflicts" if likeness(earlier.wanted, later.wanted) >= _ALIKE else None


def _other_filler(earlier: Claim, later: Claim) -> Clash | None:
    """ "The venue is Rudding Park", then "the venue is Middlethorpe Hall"."""
    was, now = earlier.wanted - earlier.slot, later.wanted - later.slot
    if not earlier.slot or earlier.slot != later.slot or later.is_addition or not (was - now and now - was):
        return None
    return "conflicts"


def _other_means(earlier: Claim, later: Claim) -> Clash | None:
    """ "Send reminders by SMS", then "use email for reminders"."""
    was, now = earlier.wanted - later.wanted, later.wanted - earlier.wanted
    is_one_role = any(role and role == earlier.wanted & later.wanted for role in (earlier.role, later.role))
    is_choice = all(0 < len(means) <= _CONFLICT_TERMS for means in (was, now))
    # A queue and a database may both be "for orders".
    are_unlike = bool(earlier.members and later.members)
    return "conflicts" if is_one_role and is_choice and not (are_unlike or later.is_addition) else None


@lru_cache(maxsize=4096)
def _claim(text: str, rejected: tuple[str, ...]) -> Claim:
    stop = lexicon_for([text]).stop

    def terms(words: str) -> Terms:
        found = words_of(_NUMBER.sub(" ", pattern("rivals", "choosing").sub(" ", words)))
        named = {_spellings()[word] for word in found if word in _spellings()}
        return terms_of([word for word in found if word not in _spellings()], stop) | named

    wanted, refused = _split(re.split(r"\b(?:because|since)\b", text)[0])
    values: set[str] = set()
    numbered: set[str] = set()
    for number in _NUMBER.finditer(wanted):
        is_value = not number[0].isdigit() or len(number[0]) > _NAMING_DIGITS
        is_value |= bool(pattern("rivals", "before_value").search(wanted, 0, number.start()))
        is_value |= bool(pattern("rivals", "unit").match(wanted, number.end()))
        (values if is_value else numbered).add(number[0])
    slot, role = _SLOT.match(wanted), pattern("rivals", "role").search(text)
    return Claim(
        wanted=terms(wanted),
        against=tuple(dict.fromkeys(found for phrase in (*refused, *rejected) if (found := terms(phrase.lower())))),
        values=frozenset(values),
        numbered=frozenset(numbered),
        slot=terms(slot[1]) if slot else frozenset(),
        role=terms(role[1]) if role else frozenset(),
        is_change=bool(pattern("rivals", "change").search(text)),
        has_parts=bool(_PARTS.search(wanted.rstrip(" .!"))),
        is_addition=bool(pattern("rivals", "addition").search(text)),
    )


def _split(text: str) -> tuple[str, list[str]]:
    """The text less what it turns down, and the phrases that it turns down."""
    wanted, refused, done = [], [], 0
    for cue in pattern("rivals", "against").finditer(text):
        if cue.start() >= done:
            end = pattern("rivals", "clause_end").search(text, cue.end())
            wanted.append(text[done : cue.start()])
            done = end.start() if end else len(text)
            refused.append(text[cue.end() : done])
    return " ".join([*wanted, text[done:]]), refused


@cache
def _spellings() -> dict[str, str]:
    """Each spelling of a well-known alternative, and its usual name."""
    members = [member.split("=") for family in word_file("families").values() for member in family.split()]
    return {spelling: spellings[0] for spellings in members for spelling in spellings}


@cache
def _family_of() -> dict[str, str]:
    families = word_file("families").items()
    return {member.partition("=")[0]: f"family {name}" for name, members in families for member in members.split()}
