"""What a choice was made against, and why, in the person's words."""

import re

from pipeline.draft import Draft
from pipeline.stages.decisions.replies import clauses_of, settled_name, value_set
from pipeline.statements import DIRECTIVE
from pipeline.text.words import words_of

_PHRASE = r"((?:[^,;:.!?()，；。！？、]|[.,](?=[\w-])){2,60}?)"
_PHRASE_END = r"(?= ?(?:$|[;:!?()，；。！？、]|[.,](?![\w-])|<since>|<so_that>|<boundary>))"
_VALUE = r"(?<![\w.,])(\d[\w.,%]{0,12}(?: \w{1,15}){0,2}?)"
_NEW_VALUE = r"(?: \w+){1,3} <at_value> [$€£]?\d"  # "drop the timeout to 10s" keeps the timeout
_CLAUSE = r"((?:[^;.!?；。！？]|\.(?=\w)){4,200})"
_CLAUSE_START = r"(?:^|(?<=[.!?;,。！？，、]))\s*"
_SENTENCE_START = r"(?:^|(?<=[.!?;。！？]))\s*"
_REMARK_WORDS = 4
_CLAUSE_BREAK = re.compile(r"(?<=[,;.!]) | [-–—] |(?<=[，；。])")


def rejected_in(draft: Draft, text: str) -> list[str]:
    templates = (
        rf"<over> ?{_PHRASE}{_PHRASE_END}",
        rf"(?:{_CLAUSE_START}|<and> |<picking> )<drop>(?!{_NEW_VALUE}) ?{_PHRASE}{_PHRASE_END}",
        rf"{_CLAUSE_START}{_PHRASE} ?(?:<dropped>|<declined>(?=$|[,.;!]))",
    )
    found = [match[1].strip() for template in templates for match in draft.lexicon.pattern(template).finditer(text)]
    found = [draft.lexicon.pattern(r"^(?:(?:<filler>|<opener>|<choosing>) ?)+").sub("", phrase) for phrase in found]
    # "48h is too harsh" rejects the value, where "the logo is too small" does not reject the logo.
    found += draft.lexicon.pattern(rf"{_VALUE} <excessive>").findall(text)
    found += draft.lexicon.pattern(r"\d\S* (?:\w+ )?<drop> (\d[\w%]*)").findall(text)  # "3 mocks not 2"
    return [phrase for phrase in dict.fromkeys(found) if draft.lexicon.terms(phrase) and not _is_idiom(draft, phrase)]


def _is_idiom(draft: Draft, phrase: str) -> bool:
    """ "No idea" and "rather than asking me" name no alternative."""
    return bool(draft.lexicon.cues(words_of(phrase)) & {"idiom", "first_person"})


def reason_in(draft: Draft, text: str, bare: bool = True) -> str:
    for template in (
        rf"(?:<since>|<so_that>(?! \w+(?:[.!]|$)))(?!['’]),? ?{_CLAUSE}",
        rf"{_SENTENCE_START}{_CLAUSE}<therefore>",
    ):
        if (match := draft.lexicon.pattern(template).search(text)) and draft.lexicon.terms(match[1]):
            return match[1].strip(" ,，、")
    return _bare_reason(draft, text) if bare else ""


def _bare_reason(draft: Draft, text: str) -> str:
    """People often skip the "because": "keep the signature, cron calls it"."""
    clauses = [clause for clause in _CLAUSE_BREAK.split(text) if clause]
    cues = [draft.lexicon.cues(words_of(clause)) for clause in clauses]
    orders = [at for at, clause in enumerate(clauses) if cues[at] & DIRECTIVE or _decides(draft, clause)]
    beside = [at for order in orders for at in (order + 1, order - 1) if 0 <= at < len(clauses)]
    # What follows an order in the same breath is its reason, even with no word that shows it.
    trailing = [
        at + 1 for at in orders if clauses[at].endswith(",") and _is_remark(draft, "".join(clauses[at + 1 : at + 2]))
    ]
    reasons = [*(at for at in beside if explains(draft, clauses[at])), *trailing]
    return clauses[reasons[0]].strip(" ,;.!，；。") if reasons else ""


def _is_remark(draft: Draft, clause: str) -> bool:
    words = words_of(clause)
    is_listed = clause.endswith(",") or draft.lexicon.pattern("^(?:<clause_link>|<with>|<or>)").match(clause)
    return not is_listed and len(words) >= _REMARK_WORDS and not draft.lexicon.cues(words)


def _decides(draft: Draft, text: str) -> bool:
    return any(
        settled_name(draft, clause) or value_set(draft, clause) or rejected_in(draft, clause)
        for clause in clauses_of(draft, text)
    )


def explains(draft: Draft, clause: str) -> bool:
    cues = draft.lexicon.cues(words_of(clause))
    if not rejected_in(draft, clause):
        cues -= {"refuse"}  # "Too expensive" and "I don't want to swap drivers" give grounds
    if "explains" not in cues or cues & (DIRECTIVE | {"shift", "ask", "later"}):
        return False
    return bool(draft.lexicon.terms(clause)) and not settled_name(draft, clause)


def without_reason(draft: Draft, text: str, reason: str) -> str:
    """The choice alone, where a cause simply ends it. A purpose ("so that ...") is part of the choice, and stays."""
    choice = text.rstrip(".。! ").removesuffix(reason)
    match = draft.lexicon.pattern(r",? *<since>,? ?$").search(choice)
    return text[: match.start()] if reason and match and draft.lexicon.terms(text[: match.start()]) else text
