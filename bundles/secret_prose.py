"""Secrets in free speech: a password somewhere near the word for it, and a wallet's seed phrase."""

import re
from collections.abc import Iterator

from bundles.secret_cues import Cues
from bundles.secret_values import (
    DOUBTFUL,
    Found,
    has_digit,
    is_chosen,
    is_code,
    is_gibberish,
    is_password_like,
    is_stock_example,
    reads_as_prose,
)
from bundles.secret_words import ATTRIBUTES, FUNCTION_WORDS

_CUES = (
    "password", "passphrase", "passcode", "passwd", "pwd", "passwort", "contraseña", "mot de passe", "senha", "пароль",
    "secret", "credentials", "creds", "auth", "login", "log in", "logging in", "logged in", "sign in", "wifi", "wi-fi",
    "/u:",
)  # fmt: skip
_NEARBY = 90
_TOKEN = r"""(?<![^\s"'`“‘(])[^\s"'`“”‘’]{6,128}+"""
_FROM_A_SIGN = r"""[!@#$%^&](?<=[A-Za-z\d].)[\w!@#$%^&*]{0,30}+(?![^\s"'`”,.]|\.\w)"""
_STRONG = r"(?=.*[a-z]{2})(?=.*[A-Z])(?=.*\d\d|.*\d[A-Za-z])(?!.*\^\d|.*#\d+$)"  # and no power or issue number
_AFTER_ACCOUNT_WORD = r"(?:user(?:name)?|\bas|\bid|ssid)\W{1,4}(?:is )?$"
_AFTER_ATTRIBUTE = rf"password {ATTRIBUTES}(?: is| was|:) \W?$"
_AFTER_LOGIN_NAME = r"(?:creds|credentials|login|in with)\b.{0,30}?[\w`](?: ?/ ?|:)`?$"
_TOLD_BEFORE = r"""pass(?:wor|phr|cod)[^.?!]*(?:\b(?:is|was|be|to|now|still)|:) ["'`]?$"""
_LABEL = r"password(?: [\w@-]+){1,6}: $"
_TOLD_AFTER = r"""["'`]? (?:is|was|as|for) (?:\w+ ){1,3}pass"""
_LINE_BELOW = (
    r"""(?:[^\n]{0,90}?[:?]|\w{1,12})[* \r]{0,4}\n[\s\0]{0,20}"""
    r"""(?:```\w{0,12}\s{1,20}|(?i:(?:\w{2,5}, )?(?:it|that)(?:['’]?s| is| was) ))?"""
    r"""["'`]?([^\s"'`]{6,128}?)["'`]?\.?[ \r]*(?:\n|$)"""
)

_APP_PASSWORD = r"(?<![\w'])(?<!\b[a-z]{4} )[a-z]{4}(?: [a-z]{4}){3}(?! ?[a-z]{4}\b|\w)"
_NEXT_CODE = (
    r"[\s,`*-]{1,20}(?:\d\d?[.)] )?(\d{4} \d{4}|[A-Za-z\d]{4,6}(?:-[A-Za-z\d]{4,6}){1,7}|[a-z\d]{8,12})(?![\w-])"
)

_SEED_CUES = (
    "seed",
    "mnemonic",
    "recovery",
    "wallet",
    "metamask",
    "ledger",
    "trezor",
    " phrase",
    "2 words",
    "4 words",
    "bip",
)
_SEED_WORD = r"(?:\d{1,2}[.):]? {0,3})?[A-Za-z][a-z]{2,7}(?![\w’(=-]|'\w)"
_SEED = rf"(?<![\w’-]){_SEED_WORD}(?:[\"']?(?:,\s{{0,12}}|\s{{1,12}})[\"']?{_SEED_WORD}){{11,}}+"
_SEED_ALONE = r"""[\n"'`]((?:[a-z]{3,8}+ ){11}(?:(?:[a-z]{3,8}+ ){12})?[a-z]{3,8}+)(?=[\r\n"'`]|\Z)"""
_SEED_LABEL = r"(?i)seed|phrase|mnemonic|recovery|wallet|words|backup|secret|here|ledger|metamask"
# Words that a seed phrase may hold, but seldom several of.
_RARE_IN_SEEDS = (
    r"[^suia]s$|[^e]ed$|...ing$|^(?:into|any|that|they|this|will|you|every|when|what|have|can|because|while)$"
)
_SEED_LENGTHS = (12, 15, 18, 21, 24, 25)
_SEED_REACH = 700


def in_prose(text: str, cues: Cues) -> Iterator[Found]:
    folded, places = cues.folded, _places(cues, _CUES)
    for place in places:
        if (below := re.compile(_LINE_BELOW).match(text, place)) and _may_be_password(below[1]):
            yield *below.span(1), "password"
    for start, end in _windows(places, _NEARBY, _NEARBY):
        yield from _passwords_between(text, folded, start, end)
        if "pass" in folded[start:end]:
            for groups in re.compile(_APP_PASSWORD).finditer(text, start, end + 20):
                if is_gibberish(groups[0].replace(" ", "")) and not reads_as_prose(groups[0]):
                    yield *groups.span(), "password"
    for place in _places(cues, ("backup code", "recovery code")):
        label = re.compile(r"\w+ codes?(?: are:?| is:?|:)?").match(folded, place)
        position = label.end() if label else place
        while (code := re.compile(_NEXT_CODE).match(text, position)) and has_digit(code[1]):
            position = code.end()
            yield *code.span(1), "password"
    for start, end in _windows(_places(cues, _SEED_CUES), _SEED_REACH // 2, _SEED_REACH):
        for run in re.compile(_SEED).finditer(text, start, end):
            yield from _seed_phrases(text, *run.span())
    for line in re.finditer(_SEED_ALONE, "\n" + text):
        yield from _seed_phrases(text, line.start(1) - 1, line.end(1) - 1)
    yield from _strong_words(text)


def _strong_words(text: str) -> Iterator[Found]:
    """Words such as "Maple!42x", with nothing near them to say what they are."""
    for ending in re.finditer(_FROM_A_SIGN, text):
        opening = re.split(r"[^\w!@#$%^&*]", text[max(0, ending.start() - 30) : ending.start()])[-1]
        start, value = ending.start() - len(opening), opening + ending[0]
        is_apart = text[start - 1 : start] in " \t\n\"'`“"
        if is_apart and 8 <= len(value) <= 30 and re.match(_STRONG, value) and _may_be_password(value):
            yield start, ending.end(), DOUBTFUL


def _places(cues: Cues, wanted: tuple[str, ...]) -> list[int]:
    return sorted(place for cue in wanted for place in cues.in_any_case(cue))


def _windows(places: list[int], back: int, forward: int) -> list[tuple[int, int]]:
    windows: list[tuple[int, int]] = []
    for place in places:
        start = windows.pop()[0] if windows and place - back <= windows[-1][1] else max(0, place - back)
        windows.append((start, place + forward))
    return windows


def _passwords_between(text: str, folded: str, start: int, end: int) -> Iterator[Found]:
    for token in re.compile(_TOKEN).finditer(text, start, end + 128):
        if token[0].isalpha() or not re.search(r"\d", token[0]):
            continue
        value = token[0].rstrip(".,;:?)")
        pair = re.match(r"\(|[A-Za-z][\w.@-]{1,40}[:/](?=[^/]{6})|/p:", value)  # (password) or user:password
        first = token.start() + (pair.end() if pair else 0)
        value = value[pair.end() :] if pair else value
        before = folded[max(0, first - _NEARBY) : first].rpartition("\n")[2]
        after = folded[first + len(value) : first + len(value) + _NEARBY].partition("\n")[0]
        if not any(cue in before or cue in after for cue in _CUES) or not _may_be_password(value):
            continue
        # A generated password can hold any sign, but then a label and the end of the line must frame it.
        is_framed = not after.strip() and re.search(_LABEL, before) and not token[0].endswith((";", ","))
        has_syntax = re.search(r"[=;,<>\\/*|]|\(.*\.|-.*[$#]$|%..%", value) and not (is_framed and is_chosen(value))
        if has_syntax or re.search(_AFTER_ACCOUNT_WORD, before) or re.search(_AFTER_ATTRIBUTE, before):
            continue
        is_told = (
            re.search(_AFTER_LOGIN_NAME, before) or re.search(_TOLD_BEFORE, before) or re.match(_TOLD_AFTER, after)
        )
        # An identifier in code can be as odd as a password, so one with no sign must be quoted or in a sentence.
        in_code = (
            not re.search(r"[!@#$%^&]", value)
            and not before.endswith(tuple("\"'`:"))
            and re.search(r"[=({;]|^\s\s", before + after)
        )
        if is_told or (is_chosen(value) and len(value) < 20 and not in_code):
            yield first, first + len(value), "password"
        elif "pass" in before + after and re.fullmatch(r"[A-Za-z]{4,}\d{2,}!?", value):
            yield first, first + len(value), DOUBTFUL


def _may_be_password(value: str) -> bool:
    return (
        is_password_like(value) and not is_code(value) and not is_stock_example(value) and "=" not in value.rstrip("=")
    )


def _seed_phrases(text: str, start: int, end: int) -> Iterator[Found]:
    """Twelve or more short words in a row, none of which holds a sentence together and few of which are inflected."""
    stretch: list[re.Match[str]] = []
    for word in [*re.compile(r"[A-Za-z]+").finditer(text, start, end), None]:
        is_alike = word and (len(stretch) < 2 or word[0].islower() == stretch[-1][0].islower())
        if word and is_alike and word[0].lower() not in FUNCTION_WORDS:
            stretch.append(word)
            continue
        while len(stretch) > 12 and len(stretch) not in _SEED_LENGTHS and re.fullmatch(_SEED_LABEL, stretch[0][0]):
            del stretch[0]
        words = [each[0] for each in stretch]
        if (
            len(set(words)) >= 10
            and len(words) >= 12
            and sum(bool(re.search(_RARE_IN_SEEDS, each)) for each in words) <= len(words) // 6
        ):
            first, last = stretch[0].start(), stretch[-1].end()
            is_sentence = "," in text[first:last] or (words[0].istitle() and not re.fullmatch(_SEED_LABEL, words[0]))
            if len(words) in _SEED_LENGTHS or (len(words) <= 28 and not is_sentence):
                yield first, last, "seed-phrase"
        stretch = []
