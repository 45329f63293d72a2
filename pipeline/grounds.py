"""What a choice was made against, and why, in the person's words."""

import re

from pipeline.draft import Draft
from pipeline.statements import DIRECTIVE
from pipeline.words import words_of

_PHRASE = r"((?:[^,;:.!?()，；。！？、]|[.,](?=[\w-])){2,60}?)"
_PHRASE_END = r"(?= ?(?:$|[;:!?()，；。！？、]|[.,](?![\w-])|<since>|<so_that>|<boundary>))"
_VALUE = r"(?<![\w.,])(\d[\w.,%]{0,12}(?: \w{1,15}){0,2}?)"
_CLAUSE = r"((?:[^;.!?；。！？]|\.(?=\w)){4,200})"
_CLAUSE_START = r"(?:^|(?<=[.!?;,。！？，、]))\s*"
_SENTENCE_START = r"(?:^|(?<=[.!?;。！？]))\s*"
_CLAUSE_BREAK = re.compile(r"(?<=[,;.!]) | [-–—] |(?<=[，；。])")


def rejected_in(draft: Draft, text: str) -> list[str]:
    templates = (
        rf"<over> ?{_PHRASE}{_PHRASE_END}",
        rf"(?:{_CLAUSE_START}|<and> |<picking> )<drop> ?{_PHRASE}{_PHRASE_END}",
        rf"{_CLAUSE_START}{_PHRASE} ?<dropped>",
    )
    found = [match[1].strip() for template in templates for match in draft.lexicon.pattern(template).finditer(text)]
    found = [draft.lexicon.pattern(r"^(?:(?:<filler>|<opener>|<choosing>) ?)+").sub("", phrase) for phrase in found]
    # "48h is too harsh" rejects the value, where "the logo is too small" does not reject the logo.
    found += draft.lexicon.pattern(rf"{_VALUE} <excessive>").findall(text)
    return [phrase for phrase in dict.fromkeys(found) if draft.lexicon.terms(phrase) and not _is_idiom(draft, phrase)]


def _is_idiom(draft: Draft, phrase: str) -> bool:
    """ "No idea" and "rather than asking me" name no alternative."""
    return bool(draft.lexicon.cues(words_of(phrase)) & {"idiom", "first_person"})


def reason_in(draft: Draft, text: str, bare: bool = True) -> str:
    for template in (rf"(?:<since>|<so_that>),? ?{_CLAUSE}", rf"{_SENTENCE_START}{_CLAUSE}<therefore>"):
        if (match := draft.lexicon.pattern(template).search(text)) and draft.lexicon.terms(match[1]):
            return match[1].strip(" ,，、")
    return _bare_reason(draft, text) if bare else ""


def _bare_reason(draft: Draft, text: str) -> str:
    """People often skip the "because": "keep the signature, cron calls it"."""
    clauses = [clause for clause in _CLAUSE_BREAK.split(text) if clause]
    cues = [draft.lexicon.cues(words_of(clause)) for clause in clauses]
    order = next((at for at, own in enumerate(cues) if own & DIRECTIVE), None)
    if order is None:
        return ""
    for at in (order + 1, order - 1):
        if 0 <= at < len(clauses) and explains(draft, clauses[at]):
            return clauses[at].strip(" ,;.!，；。")
    return ""


def explains(draft: Draft, clause: str) -> bool:
    cues = draft.lexicon.cues(words_of(clause))
    return (
        "explains" in cues and not cues & (DIRECTIVE | {"shift", "ask", "later"}) and bool(draft.lexicon.terms(clause))
    )


def without_reason(draft: Draft, text: str, reason: str) -> str:
    """The choice alone, where a cause simply ends it. A purpose ("so that ...") is part of the choice, and stays."""
    choice = text.rstrip(".。! ").removesuffix(reason)
    match = draft.lexicon.pattern(r",? *<since>,? ?$").search(choice)
    return text[: match.start()] if reason and match and draft.lexicon.terms(text[: match.start()]) else text
