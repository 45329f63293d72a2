"""Secrets with no name beside them, known by their position: in a call, after a flag, in a cookie or in a column."""

import re
from collections.abc import Iterator

from bundles.secret_values import (
    DOUBTFUL,
    Found,
    is_chosen,
    is_code,
    is_literal,
    is_password_like,
    is_random,
    is_stock_example,
    is_word,
    may_be_password,
    reads_as_prose,
    stands_out,
)

_Argument = tuple[int, int] | None  # a string's characters; None for any other expression

_CALLEE = (
    r"(?:connect|connection|connector|login\w*|log_in|logon\w*|sign_?in\w*|authenticate|auth\w*|credentials?|creds?|bind(?:_s)?"
    r"|pdo|mysqli|wifi\.begin|ftp(?:_tls)?|create_?(?:super)?user\w*|jwt\.(?:sign|verify|encode|decode)|pw_set|store\.load)$"
)
# What stands before a password in any call: an account's name, an e-mail address, or a variable that holds one.
_ACCOUNT = (
    r"""(?i)(?:["'](?:\w*(?:admin|root|user(?:name)?)|sa|postgres|svc_\w+|\w+_r[ow]|[\w.+-]+@[\w.-]+)["']"""
    r"""|\$?\b(?:user(?:_?name)?|ssid)),\s*["']\Z"""
)
_TELLS = r"(?i)(?:send\w*|invite\w*|notify|\blog|info|print)\("  # what follows the account is a subject
# In a call that is given a host, or makes a client, any name may be an account's.
_SERVER = (
    r"""["'](?:localhost|\d+\.\d+\.\d+\.\d|[a-z]+://|jdbc:|\w+:host=|[\w.-]+\.(?:com|net|org|local)["':])"""
    r"|(?:sql|sequel|database|db|ftp|smtp|imap|ssh|ldap|redis|client|datasource|keepass|unlock)(?:\w{0,3}|\.new)\("
)
_AFTER_NAME = r"""(?:["'][A-Za-z][\w.\\-]{1,30}["']|, \d+),\s*["']\Z"""
# Calls whose password has a fixed place, counted from 0, so that even a plain word there is one.
_FIXED_PLACES = (
    (r"login|log_in|sign_?in\w*|basic_?auth\w*|digestauth|\w+credentials?|simple_bind_s|wifi\.begin", 1),
    (r"getconnection|pdo|mysqli|\w*mysql\w*[_.]p?connect|ftp_login|ftp(?:_tls)?", 2),
)
_ARGUMENT = (
    r"""\s{0,80}+(?:[bru@]?(?:"(?P<double>(?:[^"\\\n]|\\.){0,300}+)"|'(?P<single>(?:[^'\\\n]|\\.){0,300}+)')(?:\.\w{1,20}\(\))?\s{0,80}+"""
    r"""|(?:[^,()"']|\([^()]{0,200}+\)|"[^"\n]{0,200}+"|'[^'\n]{0,200}+'){1,200}+)(?P<after>[,)])"""
)
_APP_PASSWORD = r"[a-z]{4}(?: [a-z]{4}){3}"
_MOST_ARGUMENTS = 12
_FLAG = (
    r"(?P<flag>-(?<= -)(?:[pPwakuU]|-(?:proxy-)?user|-auth|[KN](?= )))"
    r"""[ =]?(?:"([^"\n]{3,200})"|'([^'\n]{3,200})'|([^\s"'`]{3,200}))"""
)
_SIGNS_IN = (
    r" -[uUD] ?[^\s-]| --user|\blogin |openssl |sshpass|redis-cli|zip |7z |rar |mongo|sqlcmd|mosquitto|ipmitool"
    r"|security |signtool |schtasks "
)
_TAKES_NO_PASSWORD = r"\b(?:cp|mkdir|scp|rsync|tar|ls|grep|git|mvn|cargo|pytest|tsc|set|dir)(?: -\S+| [a-z]+)* $"
# The last argument of any command, after an e-mail address, a host and an account, or a verb for making an account.
_BEFORE_ACCOUNT = (
    r"\.(?:com|net|org|io|dev|local|lan|internal|\d{1,3}\.\d{1,3}\.\d{1,3})",
    "user",
    "admin",
    "register",
)
_LAST_ARGUMENT = (
    r"(?:[: ]\d{2,5}|[:_ -]?(?:add|create))?(?P<account> [a-z][\w.@-]{1,40})?(?: localhost)?"
    r""" ["']?(?P<value>[^\s"'`]{8,40}?)["']?(?= -|[ `\r]{0,9}(?:\n|\Z))"""
)
# The start of a command, but for those that are known to take no password in that way.
_COMMAND = (
    r"[\s$#>`]*(?:sudo )?+(?!(?:ssh|scp|rsync|git|docker|kubectl|curl|wget|dig|ping|mail|aws|gsutil|use|create) )"
    r"(?![\w.-]+\.(?:com|net|org|io) )[a-z./~][\w./~-]* "
)
_MAKES_ACCOUNT = r"(?:add|create|make|new)[:_ -]?(?:super)?(?:user|admin) |user[:_ -]?(?:add|create) |ctl register "
_HEADINGS = ("passw(?:or)?d", "pwd", "secret", "token", "key")
_COLUMN = r"(?i)[\s\"'`*]*(?:\w{1,20}[ _])?(?:pass(?:word|wd)?|pwd|secret|token|api[ _]?key|access key)[\s\"'`*]*"
_COOKIE = r"""([\w.-]{1,80})(?:=|["']: ?["'])([^\s;"'`]*)(?:; ?|["'],\s{0,40}["'])?"""
_OPENS = r"""["']?(?:\]|:|(?: =|:)? \{)\r?(?=\n)"""
_BLOCKS = (
    r"kind: secret\r?\n(?:(?!---|kind:).{0,200}+\n){0,15}? {0,8}(?:string)?data:\r?",
    rf"""secret(?:s|" "\w{{1,40}}"){_OPENS}""",
    rf"passwords{_OPENS}",
    rf"keys(?<=api.keys){_OPENS}",
)
_ENTRY = r"""\n(?: {1,20}|\t{1,9}|(?=\w+ ?=))["']?([\w.-]{1,80})["']? {0,20}[:=] ?["']?([^\s"']*).*"""
_LINE = 300  # characters that are read on either side


def by_position(text: str, folded: str) -> Iterator[Found]:
    in_commands = _after_flags, _ending_commands
    in_tables = _in_columns, _in_inserts, _in_blocks
    for finder in (_in_calls, *in_commands, _in_dsns, _after_addresses, _in_cookies, *in_tables):
        for start, end, kind in finder(text, folded):
            # With nothing to name it, "password123" is likelier a tutorial's than anybody's.
            if not is_stock_example(text[start:end]):
                yield start, end, kind


def _in_calls(text: str, folded: str) -> Iterator[Found]:
    done = 0
    for comma in re.finditer(r""",\s{0,40}+["']""", text):
        if comma.start() < done:
            continue
        string = re.compile(r"""[^"'\n]{3,128}(?=["'])""").match(text, comma.end())
        if not string or (" " in string[0] and not re.fullmatch(_APP_PASSWORD, string[0])):
            continue
        if (" " in string[0] or stands_out(string[0])) and _follows_account(text, folded, string):
            yield *string.span(), "password"
        if (opening := _opening(text, comma.start())) is None:
            continue
        before = folded[max(0, opening - 50) : opening].rstrip(" =:")
        name = before[len(before.rstrip("abcdefghijklmnopqrstuvwxyz0123456789_.")) :]
        if re.search(_CALLEE, name) and "get_" not in name.replace("get_conn", ""):
            arguments, done = _arguments(text, opening + 1)
            yield from _passwords_among(text, arguments, name, opening)


def _follows_account(text: str, folded: str, string: re.Match[str]) -> bool:
    before = text[max(0, string.start() - 50) : string.start()]
    if re.search(_ACCOUNT, before):
        return is_chosen(string[0]) or not re.search(_TELLS, before)
    if not 8 <= len(string[0]) < 24 or not re.search(_AFTER_NAME, before):
        return False
    if (opening := _opening(text, string.start())) is None:
        return False
    return bool(re.search(_SERVER, folded[max(0, opening - 12) : string.start()]))


def _opening(text: str, position: int) -> int | None:
    """Where the bracket is that is still open at `position`."""
    limit = max(0, position - _LINE)
    opening = text.rfind("(", limit, position)
    while opening >= 0 and text.count(")", opening, position) >= text.count("(", opening, position):
        opening = text.rfind("(", limit, opening)
    return opening if opening >= 0 else None


def _passwords_among(text: str, arguments: list[_Argument], callee: str, opening: int) -> Iterator[Found]:
    fixed = next((place for name, place in _FIXED_PLACES if re.search(rf"(?:^|\.|http|set)(?:{name})$", callee)), 0)
    if callee.endswith("auth") and text[opening - 1] in " =":  # auth=("ann", "...")
        fixed = 1
    strings = [(place, span) for place, span in enumerate(arguments) if span and place]
    for place, (start, end) in strings:
        value = text[start:end]
        is_placed = place == fixed and (place == len(arguments) - 1 or fixed == 2)
        if (
            is_placed
            and is_literal(value)
            and (re.fullmatch(_APP_PASSWORD, value) or not re.search(r"[/ ]|pass", value))
        ):
            # A function of the program's own, given a variable and a word, may be told anything by that word.
            is_open = callee == "login" and not arguments[0] and is_word(value)
            yield start, end, DOUBTFUL if is_open else "password"
        elif is_password_like(value) and "=" not in value.rstrip("="):
            is_name = re.fullmatch(r"[a-z\d]+(?:[_-][a-z\d]+)+", value) and not re.search(r"\d{3}|\d[a-z]", value)
            if is_chosen(value) or (place == (fixed or min(2, len(arguments) - 1)) and not is_name):
                yield start, end, "password"
            elif not fixed and not is_name:
                yield start, end, DOUBTFUL


def _arguments(text: str, position: int) -> tuple[list[_Argument], int]:
    """The arguments that start at `position`, and where they end."""
    arguments: list[_Argument] = []
    while len(arguments) < _MOST_ARGUMENTS and (argument := re.compile(_ARGUMENT).match(text, position)):
        group = next((group for group in ("double", "single") if argument[group] is not None), None)
        arguments.append(argument.span(group) if group else None)
        position = argument.end()
        if argument["after"] == ")":
            break
    return arguments, position


def _after_flags(text: str, folded: str) -> Iterator[Found]:
    text = text.replace("/p ", "-p ").replace("/rp ", " -p ")  # as Windows writes it
    for flag in re.finditer(_FLAG, text):
        start, end = flag.span(flag.lastindex or 0)
        value = text[start:end]
        before = text[max(0, flag.start() - _LINE) : flag.start()].replace("\\\n", " ").rpartition("\n")[2]
        command = before + text[flag.start() : end + _LINE].replace("\\\n", " ").partition("\n")[0]
        user, password = [*re.split(r"(?<!\[REDACTED)[:%,]", value, maxsplit=1), ""][:2]
        if flag["flag"] == "-u" and len(password) < 2 and ":" in value and is_random(user, shortest=20):
            yield start, start + len(user), "token"  # a key as the user, with no password
        elif (
            password
            and flag["flag"].lower() in ("-u", "-a", "--user", "--proxy-user", "--auth")
            and "redis-cli" not in before
        ):
            is_client = re.search(r"curl |wget |smbclient |\bhttps? ", before)
            if is_literal(password) and not password.startswith("//") and (is_client or is_password_like(password)):
                yield start + len(user) + 1, end, "password"
        elif flag["flag"] not in ("-u", "-U", "--user", "--proxy-user") and not value.startswith("-"):
            is_known = re.search(r"(?:sshpass |docker login .*|az login .*)$", before) and flag["flag"] == "-p"
            is_known = is_known or (flag["flag"] == "-a" and "redis-cli" in before)
            is_known = is_known or (
                flag["flag"] == "-P" and re.search(r"sqlcmd |bcp |mosquitto_|ipmitool |zip ", before)
            )
            is_known = is_known or (
                flag["flag"] in ("-k", "-K")
                and re.fullmatch(r"[\w-]+", value)
                and is_random(value, 20)
                and not re.search("gpg|test", before)
            )
            if is_known and is_literal(value):
                yield start, end, "password"
            elif is_password_like(value) and ":" not in value and not re.search(_TAKES_NO_PASSWORD, before):
                is_usual = flag["flag"] in ("-p", "-P", "-w", "-N")
                is_database = "mysql" in before and flag[0].startswith("-p ")  # its password touches the flag
                is_signing_in = re.search(_SIGNS_IN, command) and ((is_usual and not is_database) or is_chosen(value))
                if is_signing_in or (is_chosen(value) and (is_usual or re.search(r"[!@#%^&]", value))):
                    yield start, end, "password"


def _ending_commands(text: str, folded: str) -> Iterator[Found]:
    """A password given by position to a command that is not known."""
    for head in (each for pattern in _BEFORE_ACCOUNT for each in re.finditer(pattern + "(?=[ :_-]|add)", folded)):
        if not (tail := re.compile(_LAST_ARGUMENT).match(folded, head.end())):
            continue
        start, end = tail.span("value")
        value, command = text[start:end], text[max(0, start - _LINE) : start].rpartition("\n")[2]
        if not may_be_password(value) or not is_chosen(value) or re.search(r"/|\.[a-z]{2,4}$", value):
            continue
        is_after_address = re.search(r"""(?<!-\w) [\w.+-]+@[\w.-]+ ["']?$""", command)
        has_account = is_after_address or (tail["account"] and head[0].startswith("."))
        is_command = re.match(_COMMAND, command) and not reads_as_prose(command)
        if is_command and (has_account or re.search(_MAKES_ACCOUNT, command)):
            yield start, end, "password"


def _in_dsns(text: str, folded: str) -> Iterator[Found]:
    """`user:password@tcp(host)` and `user:password@host`, which have no scheme to find them by."""
    for host in re.finditer(r"@(?<=\S@)(?:(?:tcp|unix)?\(|/[\w/]|(?!sha\d)[\w.-]{1,99}+(?P<port>:\d\d|/\w)?)", text):
        before = text[max(0, host.start() - 120) : host.start()]
        if login := re.search(
            r"""(?:^|[\s"'`=])(?!mailto|npm|git|[A-Z][a-z]+:)[\w.-]{1,40}([:/])(?!/)([^\s"'`]{3,80})\Z""", before
        ):
            is_address = login[1] == ":" and (host["port"] or host[0].startswith("@/"))
            looks_right = is_literal if host[0].endswith("(") else is_password_like if is_address else stands_out
            if looks_right(login[2]) and (login[1] == ":" or host[0] == "@//"):
                yield host.start() - len(login[2]), host.start(), "password"


def _after_addresses(text: str, folded: str) -> Iterator[Found]:
    """`ann@example.org:password`, as accounts are listed. After a host, scp and git put a path there."""
    for pair in re.finditer(r"""@[\w-]{1,60}+(?:\.[a-z]{2,8}){1,2}:([^\s/"'`]{6,80}+)(?![^\s"'`])""", text):
        if is_password_like(pair[1]) and is_chosen(pair[1]) and not re.search(r"[.:~$]", pair[1]):
            yield *pair.span(1), "password"


def _in_cookies(text: str, folded: str) -> Iterator[Found]:
    """Every generated value of a Cookie header or a dictionary of cookies, but for those of analytics."""
    done = 0
    for header in re.finditer(r"""cookies?["']?\]?(?: ?[:=,] ?| )(?:\{\s{0,40})?["']?""", folded):
        position = max(header.end(), done)
        while pair := re.compile(_COOKIE).match(text, position):
            position = done = pair.end()
            is_attribute = re.match(r"(?i)_ga|_gid|_fbp|_gcl|__utm|path|domain|expires", pair[1])
            if not is_attribute and is_random(pair[2]) and is_literal(pair[2]):
                yield *pair.span(2), "cookie"


def _in_columns(text: str, folded: str) -> Iterator[Found]:
    """The cells under a heading such as "Password" in a table or CSV, or beside it in a row."""
    done = 0
    # One search for each word is several times as fast as one for a choice of words.
    headings = [each for word in _HEADINGS for each in re.finditer(word + r"[\"'`* ]{0,20}+(?:[|,;\t]|\r?\n)", folded)]
    for heading in sorted(headings, key=re.Match.start):
        if heading.start() < done:
            continue
        start = text.rfind("\n", max(0, heading.start() - _LINE), heading.start()) + 1
        if heading.start() - start > _LINE:
            continue
        line = text[start : heading.start() + _LINE].partition("\n")[0]
        done = start + len(line)
        separator = next((each for each in "|\t,;" if each in line), None)
        if separator is None or (separator in ",;" and not re.fullmatch(r"[\w ,;\"-]+[\w\"]\r?", line)):
            continue
        cells = line.split(separator)
        columns = [number for number, cell in enumerate(cells) if re.fullmatch(_COLUMN, cell)]
        if columns and separator in "|\t" and columns[0] + 1 < len(cells):
            yield from _cell(cells, start, columns[0] + 1)
        while columns and (row := re.compile(r"\n(.{1,1000})").match(text, done)):
            if len(below := row[1].split(separator)) != len(cells):
                break
            for column in columns:
                yield from _cell(below, row.start(1), column)
            if not re.search(r"(?i)pass|secret|token|key", row[1]) or separator not in "|\t":
                done = row.end()
            else:
                break


def _cell(cells: list[str], line_start: int, column: int) -> Iterator[Found]:
    value = cells[column].strip(" \r\"'`")
    start = line_start + sum(len(cell) + 1 for cell in cells[:column]) + cells[column].find(value)
    if _is_stored_password(value) and not is_code(value):
        yield start, start + len(value), "password"


def _in_inserts(text: str, folded: str) -> Iterator[Found]:
    for insert in re.finditer(r"insert into [^\s(]{1,80} ?\(([^()]{1,400})\)\s{0,40}values", folded):
        columns = [number for number, name in enumerate(insert[1].split(",")) if re.fullmatch(_COLUMN, name)]
        position = insert.end()
        while columns and (row := re.compile(r"[\s,]{0,40}\(").match(text, position)):
            arguments, position = _arguments(text, row.end())
            for span in (arguments[column] for column in columns if column < len(arguments)):
                if span and _is_stored_password(text[span[0] : span[1]]):
                    yield *span, "password"


def _in_blocks(text: str, folded: str) -> Iterator[Found]:
    """The values in a block of secrets or a Kubernetes Secret's data, whatever each is called."""
    for opening in _BLOCKS:
        position = 0
        while block := re.compile(opening).search(folded, position):
            position = block.end()
            while entry := re.compile(_ENTRY).match(text, position):
                position, value = entry.end(), entry[2]
                looks_right = is_password_like if opening.startswith("kind") else _is_secret_entry
                if looks_right(value) and not re.search(r"(?i)user|name|host|port|id$|arn$|version|hash", entry[1]):
                    yield *entry.span(2), "secret"


def _is_secret_entry(value: str) -> bool:
    return stands_out(value) or (value.isalnum() and is_random(value, shortest=20))


def _is_stored_password(value: str) -> bool:
    return is_password_like(value) and not re.match(r"\$(?:2[aby]|argon2|[156])\w{0,2}\$", value)
