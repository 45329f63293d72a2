"""Distillation by extraction: every word of the result was in the exchange."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice

from bundles.tokens import count_tokens
from pipeline.distil.keywords import is_joined, keywords, word_lists
from pipeline.distil.model import Distilled
from pipeline.distil.reading import Reading, Sentence
from pipeline.distil.rooms import Rooms
from pipeline.distil.vectors import weight_of
from pipeline.text.cues import lexicon_for

_ASKED_TOKENS = 12
_CORE_TOKENS = 23
_DETAIL_TOKENS = 8
_LEAST_TOKENS = 6
_JOINED_SCALE = 1.6  # Chinese, Japanese and Korean need more tokens to say as much
_WORDS_THAT_FIT = 8  # about how many keywords survive the cut to one of those budgets
_FINALISTS = 4
_MAX_FILES = 8
_EXTENSIONS = (
    "py|pyi|ipynb|js|mjs|jsx|ts|tsx|vue|svelte|go|rs|rb|php|java|kt|swift|cs|c|h|cpp|hpp|ex|exs|dart|lua|sh|ps1|sql|"
    "html|css|scss|json|jsonl|yaml|yml|toml|ini|cfg|conf|xml|tf|md|txt|csv|xlsx|docx|pdf|tex|proto"
)
_FILE = re.compile(
    rf"(?<![\w./:@-])(?:[\w.-]{{0,60}}/){{0,12}}(?:[\w-][\w.-]{{0,60}}\.(?:{_EXTENSIONS})|Dockerfile|Makefile)(?![\w(])",
    re.ASCII,
)
_LIBRARY_NAME = re.compile(r"(?:[A-Z]\w+|node|next|vue|react|express|three|d3|chart|epub)\.js")
# From the most telling down: an error, quoted code, an identifier, a figure, a proper name.
_SPECIFICS = (
    (2.0, re.compile(r"\b[A-Z]\w{2,40}(?:Error|Exception)\b|\b(?:error|ERROR|fatal):")),
    (1.0, re.compile(r"`[^`\n]{3,60}`|\b[a-z]{1,30}(?:_[a-z]|[A-Z])\w*")),
    (1.0, re.compile(r"[$€£¥]?\b\d[\d.,]*")),
    (0.5, re.compile(r"(?<=[a-z,] )[A-Z][a-z]+")),
)
_CLAUSE = re.compile(r"(?:[^,;，；、—]|[,;](?=\S))+")
_PIECE = re.compile(
    r"\s*(?:[\u30a1-\u30fc]{1,12}|[\u3000-\u9fff\uff00-\uffef]{1,2}|[^\s\u3000-\u9fff\uff00-\uffef]{1,40})"
)
_MARKUP = re.compile(r"\*\*|`|!?\[([^\[\]]{0,200})\]\([^()\s]{1,2000}\)")


def distil(title: str, readings: Sequence[Reading]) -> list[Distilled]:
    """One result for each exchange of a redacted conversation."""
    lexicon = lexicon_for(sentence.text for reading in readings for sentence in reading.prompt)
    rooms = Rooms(title, readings, lexicon.stop)
    return [_distil(reading, rooms.of(reading)) for reading in readings]


def _distil(reading: Reading, rooms: list[str]) -> Distilled:
    worth = {word: weight_of(word) * min(count, 4) ** 0.5 for word, count in reading.counts.items()}
    scale = _JOINED_SCALE if 2 * sum(1 for word in worth if is_joined(word)) > len(worth) else 1.0
    asked = _gist(reading.prompt, worth, int(scale * _ASKED_TOKENS))
    worth.update(dict.fromkeys(keywords(asked), 0.1))
    done = _gist(reading.answer, worth, max(int(scale * _CORE_TOKENS) - count_tokens(asked), _LEAST_TOKENS))
    worth.update(dict.fromkeys(keywords(f"{asked} {done}"), 0.0))
    detail = _detail(reading, worth, int(scale * _DETAIL_TOKENS))
    return Distilled(" → ".join(filter(None, (asked, done))), detail, rooms, files_of(reading))


def _gist(sentences: list[Sentence], worth: dict[str, float], tokens: int) -> str:
    """The sentence that says most within the budget. Those that open or close a turn are favoured."""
    prose = [sentence for sentence in sentences if not sentence.is_code] or sentences

    def says(place: int) -> float:
        standing = 1.0 if place == len(prose) - 1 else 0.7 + 0.6 / (1 + place)
        return standing * _total(prose[place].words[:_WORDS_THAT_FIT], worth)

    finalists = [prose[place].text for place in sorted(range(len(prose)), key=says, reverse=True)[:_FINALISTS]]
    best = next((text for text in finalists if not _pattern("chatter").search(text)), "".join(finalists[:1]))
    text = " ".join(_MARKUP.sub(r"\1", best).split()) or best
    text = _pattern("opening").sub("", text) or text
    # A long sentence may reach its point only after an opening clause.
    starts = [clause.start() for clause in islice(_CLAUSE.finditer(text), 3)] if count_tokens(text) > tokens else []
    cuts = [clip(text[start:].strip(), tokens) for start in starts or [0]]
    return max(cuts, key=lambda cut: _total(keywords(cut), worth))


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(word_lists()[name], re.IGNORECASE | re.VERBOSE)


def _detail(reading: Reading, worth: dict[str, float], tokens: int) -> str:
    def clauses(sentences: list[Sentence], favour: float) -> Iterator[tuple[float, str]]:
        ranked = sorted(sentences, key=lambda each: _total(each.words, worth) + 2 * _specific(each.text), reverse=True)
        for sentence in ranked[:_FINALISTS]:
            for clause in _CLAUSE.findall(sentence.text[:500]):
                cut = clip(_from_specific(clause.strip()), tokens)
                if news := _total(keywords(cut), worth):
                    yield favour * (news + _specific(cut)), cut

    return max((*clauses(reading.prompt, 1.3), *clauses(reading.answer, 1.0)), default=(0.0, ""))[1]


def _specific(text: str) -> float:
    return next((value for value, pattern in _SPECIFICS if pattern.search(text, 0, 500)), 0.0)


def _from_specific(clause: str) -> str:
    """From shortly before what is specific in a clause, so that clipping does not lose it."""
    found = next(filter(None, (pattern.search(clause) for _, pattern in _SPECIFICS)), None)
    if found is None or found.start() < 25:
        return clause
    return clause[clause.rfind(" ", 0, found.start() - 10) + 1 :]


def _total(words: list[str], worth: dict[str, float]) -> float:
    return sum(worth.get(word, 0.2) for word in dict.fromkeys(words))


def clip(text: str, tokens: int) -> str:
    """The opening words that fit, not ending on one that leads nowhere."""
    if len(text) <= 12 * tokens and count_tokens(text) <= tokens:
        return text
    pieces = [piece[0] for piece in islice(_PIECE.finditer(text), 2 * tokens)]
    kept = 0
    for piece in pieces:
        tokens -= count_tokens(piece)
        if tokens < 0 and kept:
            break
        kept += 1
    while kept > 1 and pieces[kept - 1].isascii() and not keywords(pieces[kept - 1]):
        kept -= 1
    return "".join(pieces[:kept]).rstrip(",;: ")


def files_of(reading: Reading) -> list[str]:
    """Every file that an agent changed or the person attached; failing that, those that the exchange names."""
    touched = [name for turn in reading.turns for name in (*turn.files, *(turn.tool.changed if turn.tool else ()))]
    if touched:
        return list(dict.fromkeys(touched))
    titles = [block.title for turn in reading.turns if 'title="' in turn.content for block in turn.code_blocks]
    prose = [sentence.text for sentence in reading.prompt + reading.answer if not sentence.is_code]
    named = _FILE.findall("\n".join([*titles, *prose]))
    return [name for name in dict.fromkeys(named) if not _LIBRARY_NAME.fullmatch(name)][:_MAX_FILES]
