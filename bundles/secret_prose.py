"""Secrets in free speech: a password somewhere near the word for it, and a wallet's seed phrase."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from bundles.secret_cues import Cues
from bundles.secret_values import (
    DOUBTFUL,
    Found,
    has_digit,
    is_chosen,
    is_gibberish,
    is_random,
    may_be_password,
    reads_as_prose,
)
from bundles.secret_words import ATTRIBUTES, FUNCTION_WORDS, PASSWORD_WORDS

_CUES = (
    "assword", "passphrase", "passcode", "passwd", "pwd", " pw", *PASSWORD_WORDS, "clave", "zugangsdaten",
    "secret", "credentials", "creds", "auth", "login", "log in", "logging in", "logged in", "sign in", "wifi", "wi-fi",
    "/u:", "/user:", "socks5", "btoa(", "protected with", "locked with",
)  # fmt: skip
_PASS_AS_A_NOUN = r"(?:(?<![a-z ])|(?<=the )|(?<=my ))pass(?![a-z])"
_NEARBY = 90
_TOKEN = r"""(?<![^\s"'`“‘(])(?=[^\s"'`“”‘’\d]{0,127}+\d)[^\s"'`“”‘’]{6,128}+"""
# A pattern that starts with one character is found several times as fast as one that starts with a choice of them.
_SIGNS_AND_QUOTES = str.maketrans("@#$%^&\"'`", "!!!!!!\n\n\n")
_FROM_A_SIGN = r"!(?<=[A-Za-z\d].)[\w!*]{0,30}+(?![^\s?,.)]|[.?)]\w)"
# Not a power, an issue, a cell, a metric, an inner class, a wildcard or a URL's escape.
_STRONG = (
    r"(?=.*[a-z]{2})(?=.*[A-Z])(?=.*\d\d|.*\d[A-Za-z])"
    r"(?!.*(?:\^\d|#\d+$|![A-Z]{1,2}\d+$|@\d{1,3}[A-Za-z]{0,3}$|\$[A-Z$]|%$|%20|%[23][A-Fa-f]))"
)
_OF_AN_ACCOUNT = r"""(?i)admin|root|ssh|\b(?:un)?lock|\breset|["'][a-z]\w+["'], ?["']\Z"""
_AFTER_ACCOUNT_WORD = r"(?:user(?:name)?|(?<!password )\bas|\bid|ssid)\W{1,4}(?:is )?$| (?:on|an?|my|the) $"
_AFTER_ATTRIBUTE = rf"password {ATTRIBUTES}(?: is| was|:) \W?$"
_AFTER_LOGIN_NAME = r"(?:creds|credentials|login|in with)\b.{0,30}?[\w`](?: ?/ ?|:)`?$"
_TOLD_BEFORE = r"""pass(?:wor|phr|cod)[^.?!]*(?:\b(?:is|was|be|to|now|still)|:) ["'`]?$"""
_NAMED_ABOVE = r"^(?!.* = \w).*(?:assword|passphrase|secret)(?![a-z])"
_OTHER_FIELD = r"""(?<!value)(?<!new)(?<!old)["']? ?[:=] *["']?$"""
_LABEL = r"password(?: [\w@-]+){1,6}: $"
_TOLD_AFTER = r"""["'`]? (?:is|was|as|for) (?:\w+ ){1,3}pass"""
_ASKS_FOR_ANOTHER_THING = r"\b(?:which|what) (?:commit|id|version|branch|file|library|host|server)\b.*\?$"
_LINE_BELOW = (
    r"""(?:[^\n]{0,90}?(?:[:?]|below\.)|\w{1,12})[* \r]{0,4}\n[\s\0]{0,20}"""
    r"""(?:```\w{0,12}\s{1,20}|(?i:(?:\w{2,5}, )?(?:it|that)(?:['’]?s| is| was) ))?"""
    r"""["'`]?([^\s"'`]{6,128}?)["'`]?\.?[ \r]*(?:\n|$)"""
)

_APP_PASSWORD = r"(?<![\w'])(?<!\b[a-z]{4} )[a-z]{4}(?: [a-z]{4}){3}(?! ?[a-z]{4}\b|\w)"
_NO_WORD = r"\b(?:[^aeiouys ][^aeiouyhlnrw ]|y[^aeiou]|[aeiou]{3}|\w*?(?:q[^u ]|[jv][^aeiouy ]|[jqv]\b))\w*"
_NEXT_CODE = (
    r"[\s,`*-]{1,20}(?:\d\d?[.)] )?(\d{4} \d{4}|[A-Za-z\d]{4,6}(?:-[A-Za-z\d]{4,6}){1,7}|[a-z\d]{8,12})(?![\w-])"
)

_SEED_CUES = (
    "seed", "mnemonic", "recovery", "wallet", "metamask", "ledger", "trezor", "electrum", " phrase", "passphrase",
    "2 words", "4 words", "bip", "récupér", "recuperaci", "semilla", "фраз", "助记词", "助記詞", "シード", "니모닉",
)  # fmt: skip
_SEED_HINTS = ("restor", "backup", "back up", "backed up", "twelve", "coin")
_SEED_WORD = r"(?:\d{1,2}[.):]? {0,3})?[A-Za-z][a-z]{2,7}(?![\w’(=-]|'\w)"
_SEED = rf"(?<![\w’-]){_SEED_WORD}(?:[\"']?(?:,\s{{0,12}}|\s{{1,12}})[\"']?{_SEED_WORD}){{11,}}+"
_SEED_ALONE = r"\n((?:[a-z]{3,8}+ ){11}(?:(?:[a-z]{3,8}+ ){12})?[a-z]{3,8}+)(?=[\r\n]|\Z)"
_SEED_LABEL = r"(?i)seed|phrase|mnemonic|recovery|wallet|words|backup|secret|here|ledger|metamask"
# Words that a seed phrase may hold, but seldom several of.
_RARE_IN_SEEDS = (
    r"[^suia]s$|[^e]ed$|...ing$|^(?:into|any|that|they|this|will|you|every|when|what|have|can|because|while)$"
)
_SEED_LENGTHS = (12, 15, 18, 21, 24, 25)
_SEED_REACH = 700


def in_prose(text: str, cues: Cues) -> Iterator[Found]:
    folded = cues.narrow_folded
    nouns = [place for place in _places(cues, ("pass",)) if re.compile(_PASS_AS_A_NOUN).match(folded, place)]
    places = sorted(nouns + _places(cues, _CUES))
    for place in places:
        if (below := re.compile(_LINE_BELOW).match(text, place)) and _answers_cue(below, folded):
            yield *below.span(1), "password"
    for start, end in _windows(places, _NEARBY, _NEARBY):
        for token in re.compile(_TOKEN).finditer(text, start, end + 128):
            yield from _password_in(token, folded, places)
    for start, end in _windows(_places(cues, ("pass", "gmail", "letter code")), _NEARBY, _NEARBY):
        fewest = 1 if "app pass" in folded[start:end] else 3
        for groups in re.compile(_APP_PASSWORD).finditer(text, start, end + 20):
            is_odd = is_gibberish(groups[0].replace(" ", "")) or len(re.findall(_NO_WORD, groups[0])) >= fewest
            if is_odd and not reads_as_prose(groups[0]):
                yield *groups.span(), "password"
    for place in _places(cues, ("backup code", "recovery code", "scratch code", "activation code")):
        label = re.compile(r"\w+ codes?(?: are:?| is:?|:)?").match(folded, place)
        position = label.end() if label else place
        while (code := re.compile(_NEXT_CODE).match(text, position)) and has_digit(code[1]):
            position = code.end()
            yield *code.span(1), "password"
    for wanted, back, forward in ((_SEED_CUES, _SEED_REACH // 2, _SEED_REACH), (_SEED_HINTS, 250, 300)):
        for start, end in _windows(_places(cues, wanted), back, forward):
            for run in re.compile(_SEED).finditer(text, start, end):
                yield from _seed_phrases(text, *run.span(), is_hinted=wanted is _SEED_HINTS)
    plain = cues.narrow.translate(_SIGNS_AND_QUOTES)
    for line in re.finditer(_SEED_ALONE, "\n" + plain):
        yield from _seed_phrases(text, line.start(1) - 1, line.end(1) - 1)
    yield from _strong_words(text, plain)


def _answers_cue(below: re.Match[str], folded: str) -> bool:
    """Whether the line below a cue holds a password, and not the commit or version that was asked for."""
    if not may_be_password(below[1]):
        return False
    label = folded[max(0, below.start() - _NEARBY) : below.start(1)].rstrip("\n\0").rpartition("\0")[2]
    is_digest = re.fullmatch(r"[0-9a-f]{32,}", below[1]) and not re.search("pass|secret|cred", label)
    return not is_digest and not re.search(_ASKS_FOR_ANOTHER_THING, label)


def _strong_words(text: str, plain: str) -> Iterator[Found]:
    """Words such as "Maple!42x", which are passwords in talk of accounts, and else doubtful."""
    for ending in re.finditer(_FROM_A_SIGN, plain):
        opening = re.split(r"[^\w!@#$%^&*]", text[max(0, ending.start() - 30) : ending.start()])[-1]
        start, value = ending.start() - len(opening), opening + text[ending.start() : ending.end()]
        is_apart = text[start - 1 : start] in " \t\n\"'`“("
        if is_apart and 8 <= len(value) <= 30 and re.match(_STRONG, value) and may_be_password(value):
            is_sure = re.search(_OF_AN_ACCOUNT, text[max(0, start - _NEARBY // 2) : start])
            yield start, ending.end(), "password" if is_sure else DOUBTFUL


def _places(cues: Cues, wanted: tuple[str, ...]) -> list[int]:
    return sorted(place for of_one_cue in cues.in_any_case(wanted) for place in of_one_cue)


def _windows(places: list[int], back: int, forward: int) -> list[tuple[int, int]]:
    windows: list[tuple[int, int]] = []
    for place in places:
        start = windows.pop()[0] if windows and place - back <= windows[-1][1] else max(0, place - back)
        windows.append((start, place + forward))
    return windows


def _any_between(places: list[int], start: int, end: int) -> bool:
    return bisect_left(places, start) < bisect_left(places, end)


def _password_in(token: re.Match[str], folded: str, cues: list[int]) -> Iterator[Found]:
    """The token, if it looks the part and has a cue on its line, or a password's name on the line above."""
    value = token[0].rstrip(".,;:?)").removesuffix("\\r").removesuffix("\\n")
    pair = re.match(r"\(|[A-Za-z][\w.@-]{1,40}[:/](?=[^/]{6})|/p:", value)  # (password) or user:password
    first = token.start() + (pair.end() if pair else 0)
    value = value[pair.end() :] if pair else value
    if not may_be_password(value):
        return
    last = first + len(value)
    above, _, before = folded[max(0, first - _NEARBY) : first].rpartition("\n")
    after = folded[last : last + _NEARBY].partition("\n")[0]
    is_below = not _any_between(cues, first - len(before), first) and not _any_between(cues, last, last + len(after))
    if is_below:
        label = above.rstrip("\r\n\0").rpartition("\n")[2]
        is_value = len(value) >= 8 and is_chosen(value) and len(before) + len(after) < 50
        if not is_value or not re.search(_NAMED_ABOVE, label) or re.search(_OTHER_FIELD, before):
            return
    # A generated password can hold any sign, but then a label and the end of the line must frame it.
    is_framed = not after.strip() and re.search(_LABEL, before) and not token[0].endswith((";", ","))
    has_syntax = re.search(r"[=;,<>\\/*|]|\(.*\.|-.*[$#]$|%..%", value) and not (is_framed and is_chosen(value))
    if has_syntax or re.search(_AFTER_ACCOUNT_WORD, before) or re.search(_AFTER_ATTRIBUTE, before):
        return
    is_told = re.search(_AFTER_LOGIN_NAME, before) or re.search(_TOLD_BEFORE, before) or re.match(_TOLD_AFTER, after)
    # An identifier in code can be as odd as a password, so one with no sign must be quoted or in a sentence.
    in_code = (
        not re.search(r"[!@#$%^&]", value)
        and not before.endswith(tuple("\"'`:"))
        and re.search(r"[={;]|\w\(|^\s\s", before + after)
    )
    if is_told or (is_chosen(value) and (len(value) < 20 or (is_below and is_random(value))) and not in_code):
        yield first, last, "password"
    elif "pass" in before + after and re.fullmatch(r"[A-Za-z]{4,}\d{2,}!?", value):
        yield first, last, DOUBTFUL


def _seed_phrases(text: str, start: int, end: int, is_hinted: bool = False) -> Iterator[Found]:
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
            and len({each[0] for each in words}) >= 5  # no page of an index
            and len(words) >= 12
            and sum(bool(re.search(_RARE_IN_SEEDS, each)) for each in words) <= len(words) // 6
        ):
            first, last = stretch[0].start(), stretch[-1].end()
            is_sentence = "," in text[first:last] or (words[0].istitle() and not re.fullmatch(_SEED_LABEL, words[0]))
            lengths, spare = ((12, 24), 2) if is_hinted else (_SEED_LENGTHS, 4)  # words of the sentence may join on
            if len(words) in lengths or (not is_sentence and any(0 < len(words) - each <= spare for each in lengths)):
                yield first, last, "seed-phrase"
        stretch = []
