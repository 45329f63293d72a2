"""What a person typed, as words to look for. No character has a meaning that could make a query invalid."""

import re
from dataclasses import dataclass
from itertools import pairwise

from bundles.model import Kind
from pipeline.distil.keywords import all_words, is_joined, keywords, word_lists
from toffee_app.library.exchanges import space_cjk

_MAX_CHARS = 2000
_MAX_WORDS = 24
_QUOTED = re.compile(r'["“「]([^"“”「」]+)["”」]')
_COMPOUND = re.compile(r"[^\W_]{1,40}(?:(?:[_./-]|::)[^\W_]{1,40})+")


@dataclass(frozen=True)
class Query:
    words: list[str]
    phrases: list[str]  # quoted text and identifiers, which count for more where they stand whole
    asks_when: bool
    kind: Kind | None  # as in "what did I decide about ..."


def parse_query(text: str) -> Query:
    text = " ".join(text[:_MAX_CHARS].replace("’", "'").lower().split())
    kind, subject = _intent(text)
    words = keywords(subject) or ([] if kind else all_words(subject))
    phrases = [*_QUOTED.findall(subject), *_COMPOUND.findall(subject)]
    phrases += [one + other[1] for one, other in pairwise(words) if is_joined(one) and other[:-1] == one[1:] != ""]
    return Query(
        words=list(dict.fromkeys(words))[:_MAX_WORDS],
        phrases=[phrase for phrase in dict.fromkeys(phrases) if len(all_words(phrase)) > 1][:_MAX_WORDS],
        asks_when=f"{text} ".startswith(tuple(f"{opening} " for opening in word_lists()["asks_when"])),
        kind=kind,
    )


def as_fts_phrase(text: str) -> str:
    return '"' + re.sub(r'["\x00\ud800-\udfff]', " ", space_cjk(text)) + '"'


def _intent(text: str) -> tuple[Kind | None, str]:
    for kind, cues in word_lists()["intents"].items():
        for cue in cues:
            if found := re.search(rf"(?<![a-z]){re.escape(cue)}(?![a-z])", text):
                return kind, f"{text[: found.start()]} {text[found.end() :]}"
    return None, text
