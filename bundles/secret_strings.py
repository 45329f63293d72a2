"""Long random strings with no known prefix. The words around one tell a key from a hash or an id."""

import re
from binascii import Error, a2b_base64
from collections.abc import Iterator

from bundles.secret_values import DOUBTFUL, Found, is_placeholder, is_random
from bundles.secret_words import CACHE_KEY, ENCODING_CUES, HARMLESS_CUES, RECORDS, SECRET_CUES

_RUN = r"[A-Za-z0-9_+/-]{20,}+(?:[.~][A-Za-z0-9_+/~-]{6,}+)*+={0,2}"
_IN_RUN = bytes(code < 128 and (chr(code).isalnum() or chr(code) in "_+/-") for code in range(256))
_HEX = r"(?:0x)?[0-9a-f]{24,}|[0-9A-F]{24,}|(?i:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})"
# Addresses, content ids, public keys, digests, and the ids that services give to their objects.
_PUBLIC = (
    r"0x[0-9a-fA-F]{40}$|Qm\w{44}$|baf[ky]\w{50,}|bc1\w+|[13T][1-9A-HJ-NP-Za-km-z]{32,33}$|AAAA[BCE]|MI[IG]|sha\d+-|pk[_.]"
    r"|UC[\w-]{22}$|PL[\w-]{32}$|1[\w-]{43}$|G[A-Z2-7]{55}$|[xyz]pub|age1|npub1|6L[\w-]{38}$|phc_|/9j/|iVBOR|R0lGOD|UklGR|JVBER|U2FsdGVk|UEsDB|H4sI"
    r"|(?:msg|msgbatch|req|resp|rs|fc|call|toolu|srvtoolu|chatcmpl|cmpl|asst|thread|run|step|file|org|proj|user|batch|vs|ftjob"
    r"|cus|pi|pm|ch|cs|in|sub|evt|txn|acct|price|prod|seti|dpl|prj|team|wf|id|session|cse)[_-]"
    rf"|{CACHE_KEY}"
)
_SERVICE_PATH = (
    r"(?i)hook|trigger|rpc|ingest|/bot|/(?:api)?keys?/|token|secret|/v\d+/$|\bping\b|reset|invite|magic|private-"
    r"|node\.\w+/$"
)
_API_PATH = r"//api\.\S*[^s/]/$"  # after a plural, as in /orders/, comes an id
_SECRET_PARAMETER = (
    r"(?i)[?&#;](?:\w*(?:key|token|secret|auth|sig|credential|pass)\w*|appid|code|otp|t|[as]?k|pat|jwt|ticket)=$"
)
_WORD = r"[A-Z]?(?=[a-z]{0,2}[aeiou])[a-z]{4,}|(?<![^_/-])(?:[A-Z]{3,}|[a-z]{3}|\d+)(?![^_/-])"
_CREDENTIAL = (
    r"(?:(?:api|access|private|secret|licen[cs]e|signing|the|my|our|this|new|your|which|what)[ _-]?keys?"
    r"(?! (?:point|thing|change|part|is t(?:o|hat))\b)"
    r"|_keys?|\bkey(?= =)|tokens?|secret|cookie|password|cred(?:ential)?s?)"
)
# A call that takes a key, even around another call: `hmac.New(sha256.New, []byte("`.
_KEY_ARGUMENT = (
    r"(?i)(?:(?<!get)(?<!get_)(?:client|api|wallet|signer|hmac|aes|cipher|fernet|totp|(?:secret|private|from)_?key"
    r"|oauth|sign_?transaction|aes\.(?:en|de)crypt)"
    r"""(?:iv|sha\d+|\d+|spec|to\w+|\.new)?\((?!(?:key|secret)\w*,)[^)\n=]{0,80}|accounts: \[)["']\Z"""
)
# A call that sets a service up: `mixpanel.init("`, or a constructor whose result is kept.
_SETS_UP = (
    r"(?:\.(?:init|initiali[sz]e|start|begin|setup|config|configure)|= (?:new )?(?:\w+\.)?[A-Z]\w+)"
    r"""\((?:["'][\w-]{1,30}["'], ){0,2}["']\Z"""
)
_TALK_OF_KEYS = r"(?i)api[ _-]?key|(?:access|auth|api)[ _-]token|\b401\b|for auth"
# From a value to the words that say what it is: "is my", "and put it in", or a comment.
_GOES_ON = r"""(?:["'`]? (?:is|as)(?! it )|["'][,;]? +(?:#|//)|,? [\w' ]{0,30}\bit (?:as|in|for)) """
_ANSWERS = r"\?\s*\0\n.{0,20}"  # the end of a question, and the start of the next turn
_ASKED_FOR = rf"(?:send|paste|share|give|provide) .{{0,20}}{_CREDENTIAL}.{{0,40}}\n\0\n"
# From the word for a credential to its value: a few words and a colon or a fence, a question, or a call.
_LEADS_TO = (
    rf"""(?:[ ,][^\n.=(]{{0,60}}(?:\([^\n()]{{1,40}}\))?|\. (?:the )?new one(?: is)?)?"""
    r"""[\s:.?"'`=*>\[-]{1,30}(?:(?<=```)\w*\s+|<<<?\w+\s+|\(0\) )?"""
    rf"""|.{{0,40}}{_ANSWERS}|[\w =.]{{0,20}}\(b?["']"""
)
_NEXT_IN_LIST = r"""["']?(?:,\s{0,20}|\s{1,20}(?:-|\(\d\)) )["']?"""
_NEARBY = 100
_TOPIC = 600
_LONGEST = 200  # a longer run is data: an image, a certificate, a bundle of code
_SURE_ALONE = 30  # characters from which a string needs no word beside it


def by_randomness(text: str, narrow: str) -> Iterator[Found]:
    last: re.Match[str] | None = None  # the last secret
    for run in _long_runs(narrow):
        value = run[0]
        if not re.search(r"\d[A-Za-z]|[a-z][A-Z]{2}", value):
            continue
        before = text[max(0, run.start() - 3 * _NEARBY) : run.start()]
        after = text[run.end() : run.end() + _NEARBY]
        address = re.split(r"""[\s"'`<>()]""", before)[-1]
        if (
            "://" in address + value[:2]
            or re.search(r"\.[a-z]+/", address + value[:8])
            or re.search(r"[?&]\w+=$", address)
        ):
            yield from _in_url(run, address)
        elif len(value) <= _LONGEST:
            # The letter of an escape such as \n is no part of what follows it.
            skipped = int(before.endswith("\\"))
            surroundings = text[max(0, run.start() - _TOPIC) : run.end() + _TOPIC]
            kind = _judge(value[skipped:], before[-_NEARBY:], after, surroundings)
            if (
                last
                and len(last[0]) == len(value)
                and re.compile(_NEXT_IN_LIST).fullmatch(text, last.end(), run.start())
            ):
                kind = "token"
            if kind:
                last = None if kind == DOUBTFUL else run
                yield run.start() + skipped, run.end(), kind


def _long_runs(narrow: str) -> Iterator[re.Match[str]]:
    """Asking the pattern at every character would take several times as long as looking through a mask."""
    mask = narrow.encode().translate(_IN_RUN)
    start = mask.find(b"\1" * 20)
    while start >= 0 and (run := re.compile(_RUN).match(narrow, start)):
        yield run
        start = mask.find(b"\1" * 20, run.end())


def _in_url(run: re.Match[str], address: str) -> Iterator[Found]:
    for part in re.finditer(r"[^/]{20,}", run[0][: 10 * _LONGEST]):
        value = re.sub(r"^(?:private|key|token|secret)-", "", part[0])
        leading = address + run[0][: part.end() - len(value)]
        is_opaque = re.fullmatch(_HEX, value) or (value.isalnum() and is_random(value)) or _is_generated(value)
        if not is_opaque or re.match(_PUBLIC, value):
            continue
        start, end = run.start() + part.end() - len(value), run.start() + part.end()
        if re.search(r"[?&#;][\w-]+=$", leading):
            if re.search(_SECRET_PARAMETER, leading) and not re.search(r"(?i)(?:page|next|public|site)\w*=$", leading):
                yield start, run.end(), "token"
        elif re.search(_API_PATH, leading[-_NEARBY:]):
            is_sure = re.fullmatch(_HEX, value) or re.search(_SERVICE_PATH, leading[-_NEARBY:])
            yield start, end, "token" if is_sure else DOUBTFUL
        elif re.search(_SERVICE_PATH, leading[-_NEARBY:]) and not re.search(r"/(?:commits?|blob|tree|raw)/", leading):
            yield start, end, "token"
        elif len(value) >= _SURE_ALONE and re.search(r"//[^/]+/$", leading) and run[0][part.end() :].startswith("/"):
            yield start, end, DOUBTFUL  # an id comes after a word for what it is the id of


def _judge(value: str, before: str, after: str, surroundings: str) -> str | None:
    is_hex = bool(re.fullmatch(_HEX, value))
    if not is_hex and (not _is_generated(value) or is_placeholder(value)):
        return None
    if re.match(r"\.[A-Za-z]\w{1,4}\b|\(|@| = ", after) or before.endswith((".", "$", "%")) or re.match(_PUBLIC, value):
        return None  # a file, a function, a host, a variable, or part of a password's hash
    if re.search(_KEY_ARGUMENT, before) and not (is_hex and "-" in value) and not re.match(r"/[a-z]+/", value):
        return "token"
    cue = _nearest_cue(before, after)
    if value.endswith("=") and re.search(r"(?i)(?:primary|storage)[ _-]?key\W{1,9}\Z", before):
        return "token"  # a cloud account's; those of a table or a browser's store are not base64
    if cue == "harmless" or _is_line_of_data(value, before, after):
        return None
    if is_hex and "-" not in value and _is_service_key(value, before, after):
        return "token"
    is_mixed = bool(re.search(r"[a-z]", value) and re.search(r"[A-Z]", value))
    if cue == "secret":
        if is_mixed or not is_hex or _is_introduced(before, after):
            return "token"
        return None if "-" in value else DOUBTFUL
    if is_hex and (setting := re.search(r"(?:^|\s)([A-Z][A-Z_]+) ?= ?[\"']?\Z", before)) and "-" not in value:
        names = ("API", "PK", "PRIV") if len(value) >= 64 else ("API",)  # a shorter PK is a primary key
        return "token" if set(setting[1].split("_")).intersection(names) else DOUBTFUL
    if is_hex or _encodes_text(value) or re.search(r"^/?[a-z]{4,}/|/[a-z]{4,}/", value):
        return None  # the last is a path with an id in it
    if is_mixed and len(value) >= _SURE_ALONE:
        return DOUBTFUL if _is_about_data(surroundings) else "token"
    return DOUBTFUL if is_mixed or (len(value) >= _SURE_ALONE and value.isalnum()) else None


def _is_service_key(digits: str, before: str, after: str) -> bool:
    """Whether hex that nothing calls a key is used as one. Of 24, 40 or 64 digits, it is likelier an id or a digest."""
    line = before.rpartition("\n")[2]
    if re.search(r"""(?:(?:_api|[a-z]Api|\bappid)["']? ?[:=] ?["']|\w login |rand -hex \d+\n)\Z""", before):
        return True
    if len(digits) != 32 or _is_about_data(before + after):
        return False
    if re.search(_SETS_UP, line):
        return not any(re.fullmatch(RECORDS, word.lower()) for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", line))
    is_spoken = re.search(r"(?:^|[a-z]:? )`?\Z", line) and not re.search(rf"[={{]|\b{RECORDS}\W+\Z", line)
    return bool(is_spoken and re.search(_TALK_OF_KEYS, before + after))


def _is_generated(value: str) -> bool:
    """Stricter than `is_random`: paths, slugs, and names with numbers in them are made mostly of words."""
    if not is_random(value, shortest=20) or re.search(r"abcdef[g-z]|ABCDEF[G-Z]|012345", value):
        return False
    longest = max(re.split(r"[_/.-]", value), key=len)
    if len(longest) < 12:
        return False
    if longest.islower() or longest.isupper():
        if len(re.findall(r"\d+", longest)) >= 4 and len(longest) >= 0.75 * len(value):
            return True
    elif len(re.findall(r"[a-z]+|[A-Z]+|\d+", longest)) < 0.4 * len(longest):  # by chance it is 0.62
        return False
    in_words = sum(map(len, re.findall(_WORD, value))) / len(value)
    return in_words < (0.6 if len(longest) >= 32 and value.count("/") < 2 else 0.45)


def _nearest_cue(before: str, after: str) -> str | None:
    """What the closest telling word calls the string: "secret", "harmless", or nothing."""
    lines = [line for line in before.split("\n") if re.search(r"[^\W\d]", re.sub(r"```\w*", "", line))]
    own = before.rpartition("\n")[2]
    # The line above counts if the string opens its own line, or opens the answer to a question.
    if re.search(rf"{_ANSWERS}\Z", before):
        label = " ".join(lines[-2:])
    else:
        label = own if re.search(r"[^\W\d]", own) else "".join(lines[-1:])
    label = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label).lower()
    trailing = re.match(rf"(?i){_GOES_ON}(?:\w+ ){{0,3}}\w+", after)
    for words in (re.findall(r"[^\W_]+", label)[::-1], re.findall(r"[^\W_]+", trailing[0].lower()) if trailing else []):
        for number, word in enumerate(words):
            if re.fullmatch(HARMLESS_CUES, word):
                return "harmless"
            if re.search(rf"(?:{SECRET_CUES})(?:s|ord|orization|entication)?$", word):
                qualifier = words[number + 1] if number + 1 < len(words) else ""
                is_harmless = re.fullmatch(HARMLESS_CUES, qualifier) and qualifier not in ("wallet", "rsa", "id")
                return "harmless" if is_harmless else "secret"
    return "harmless" if re.search(rf"(?<![a-z])(?:{ENCODING_CUES})(?![a-z])", label) else None


def _is_introduced(before: str, after: str) -> bool:
    """Whether words present the string as a credential. Hex needs that, since most of it is hashes and ids."""
    if re.search(r"ed (?:in|by|at) `?\Z", before):
        return False  # "removed in" a commit
    trailing = rf"(?i){_GOES_ON}(?:\w+[ _]){{0,3}}{_CREDENTIAL}"
    return bool(re.search(rf"(?i)(?:{_CREDENTIAL}(?:{_LEADS_TO})|{_ASKED_FOR})\Z", before) or re.match(trailing, after))


def _is_about_data(passage: str) -> bool:
    """Whether the talk around an unlabelled string is of hashes, ids and encodings more than of credentials."""
    data = re.findall(r"(?i)hash|digest|checksum|base ?(?:32|58|64)|encod|identifier|\bids?\b", passage)
    return len(data) > len(re.findall(r"(?i)key|token|secret|passw|cred|auth|40[13]", passage))


def _is_line_of_data(value: str, before: str, after: str) -> bool:
    """Whether it is one of the lines of a certificate or another block of base64."""
    line = r"[A-Za-z0-9+/]{60,}"
    follows = re.search(rf"(?:{line}|-----)(?:\r?\n|\\n?)[ \t]*\Z", before)
    return bool(follows or (len(value) >= 60 and re.match(r"(?:\r?\n|\\n)[ \t]*[A-Za-z0-9+/=]{20}", after)))


def _encodes_text(value: str) -> bool:
    try:
        return all(32 <= byte < 127 or byte in b"\r\n\t" for byte in a2b_base64(value[: len(value) // 4 * 4]))
    except Error:
        return False
