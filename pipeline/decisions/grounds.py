"""What a choice was made against, and why, in the person's words."""

from pipeline.draft import Draft
from pipeline.phrasing import shortened

_PHRASE = r"((?:[^,;:.!?()，；。！？、]|\.(?=\w)){2,60}?)"
_PHRASE_END = r"(?= ?(?:$|[,;:!?()，；。！？、]|\.(?!\w)|<since>|<so_that>|<boundary>))"
_CLAUSE = r"((?:[^;.!?；。！？]|\.(?=\w)){6,200})"
_SENTENCE_START = r"(?:^|(?<=[.!?;。！？]))\s*"
_REASON_CHARS = 140


def rejected_in(draft: Draft, text: str) -> list[str]:
    templates = (
        rf"<over> ?{_PHRASE}{_PHRASE_END}",
        rf"(?:^|(?<=[.!?;,。！？，、])|<and>|<picking>) ?<drop> ?{_PHRASE}{_PHRASE_END}",
        rf"(?:^|(?<=[.!?;,。！？，、]))\s*{_PHRASE} ?<dropped>",
    )
    found = [match[1].strip() for template in templates for match in draft.lexicon.pattern(template).finditer(text)]
    return [phrase for phrase in dict.fromkeys(found) if draft.lexicon.terms(phrase)]


def reason_in(draft: Draft, text: str) -> str:
    for template in (rf"(?:<since>|<so_that>),? ?{_CLAUSE}", rf"{_SENTENCE_START}{_CLAUSE}<therefore>"):
        if (match := draft.lexicon.pattern(template).search(text)) and draft.lexicon.terms(match[1]):
            return shortened(match[1].strip(" ,，、"), _REASON_CHARS)
    return ""


def without_reason(draft: Draft, text: str, reason: str) -> str:
    """The choice alone, where a cause simply ends it. A purpose ("so that ...") is part of the choice, and stays."""
    match = draft.lexicon.pattern(r",? *<since>,? ?$").search(text.rstrip(".。! ").removesuffix(reason))
    return text[: match.start()] if reason and match and draft.lexicon.terms(text[: match.start()]) else text
