"""Terse replies, read clause by clause: "Ueno it is", "use Stripe", "nah, make that 20"."""

import re

from pipeline.draft import Draft
from pipeline.text.words import words_of

_BREAK = r"[,;.!] +|[，；。！]| [-–—] | (?=(?:<clause_link>|<but>) )"
_LEAD_IN = r"^(?:(?:<clause_link>|<but>|<opener>|<softener>) ?)+"
_QUOTATION = re.compile(r'[:：] ?["“«„「][^"”»」]{20,}')
_NAME_TERMS = 4
_SETTING_TERMS = 6


def clauses_of(draft: Draft, text: str) -> list[str]:
    """Each without what leads into it, so that "and just use X" opens with its verb."""
    parts = draft.lexicon.pattern(_BREAK).split(text)
    return [clause for part in parts if (clause := draft.lexicon.pattern(_LEAD_IN).sub("", part).strip(" .!"))]


def settled_name(draft: Draft, clause: str) -> frozenset[str]:
    """The terms of X in "X it is" or "we'll take X"."""
    lexicon = draft.lexicon
    match = lexicon.pattern(r"^<taking> ?(.+)|^(.+?) ?<settled>[ .!。]*$").match(clause)
    name = (match[1] or match[2]) if match else ""
    if lexicon.cues(words_of(name)) & {"negation", "hedge", "ask", "if", "first_person", "pointer"}:
        return frozenset()
    terms = lexicon.terms(lexicon.pattern("<choosing>|<picked>").sub(" ", name))
    return terms if len(terms) <= _NAME_TERMS else frozenset()


def value_set(draft: Draft, clause: str) -> str:
    """The number in "make that 20" or "cut the timeout to 10s"."""
    link = r"(?: \w{2,4} |.{0,40}?<at_value> ?(?:(?-i:[A-Z])\w+ )?)"
    match = draft.lexicon.pattern(rf"^<setting>{link}[$€£]?(\d[\d.,:]*)").match(clause)
    return match[1].rstrip(".,:") if match and len(draft.lexicon.terms(clause)) <= _SETTING_TERMS else ""


def only_quotes(draft: Draft, text: str) -> bool:
    """'A reviewer wrote: "Drop the table."' is no order of the person's."""
    quotation = _QUOTATION.search(text)
    if not quotation:
        return False
    own = clauses_of(draft, f"{text[: quotation.start()]}. {text[quotation.end() + 1 :]}")
    directs = {"order", "imperative", "choose", "commit", "want", "produce", "change", "requires"}
    return not any(draft.lexicon.cues(words_of(clause)) & directs for clause in own)
