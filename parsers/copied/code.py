"""Puts back the fences that copying from a page loses. A language's name starts a block; prose ends it."""

import re

from parsers.fences import fenced

_LANGUAGES = (
    "python|javascript|js|jsx|typescript|ts|tsx|java|kotlin|swift|c|cpp|c\\+\\+|csharp|c#|go|rust|ruby|php|sql|bash|sh|"
    "shell|zsh|powershell|html|css|scss|json|yaml|toml|xml|ini|dockerfile|makefile|r|dart|lua|scala|elixir|nginx|vue"
)
_LANGUAGE = re.compile(_LANGUAGES, re.IGNORECASE)
_ANY_NAME = re.compile(r"[a-z][a-z0-9+#-]{0,15}")
_COPY = re.compile(
    r"([a-z+#]{1,15})?(?:Copy(?: code)?(?:Edit)?|Code kopieren|Kopieren|Copier(?: le code)?|Copiar(?:(?: el)? código)?"
    r"|Copia(?: codice)?|Копировать(?: код)?|复制(?:代码)?|複製(?:程式碼)?|(?:コードを)?コピーする|(?:코드 )?복사)"
)
_OTHER_BUTTONS = ("Edit", "Download", "Run", "Bearbeiten", "Modifier", "Editar", "Modifica", "编辑", "編集する", "편집")
_PROSE_LANGUAGES = ("text", "plaintext", "markdown", "md")
# What marks a line as code although it starts with a capital.
_CODE_SIGNS = re.compile(
    r"""[;{}\[(,\\]$
    | ^[\w.$\[\]]++(?:,\ \w++)*+(?:\s*+(?:[-+*/:]?=|<-)|\()  # an assignment or a call
    | ^[A-Z_]{2,}+(?:$|\s++[^a-z\s]|\s++[\w.]++(?:$|[,.(]\S|\ [A-Z=<>]|\ \S++$))  # SQL, or a Dockerfile
    | ^[A-Z]\w++(?:\.[A-Za-z]|-[A-Z]) | ^End\ [A-Z]\w++$""",
    re.VERBOSE,
)
_SENTENCE = re.compile(r"(?:\d\d?[.)] )?([^\x00-\x7f]|[A-Z])")


def with_fences(message: str) -> str:
    if "```" in message:
        return message
    lines = message.split("\n")
    result: list[str] = []
    at = 0
    while at < len(lines):
        language, start = _opening(lines, at)
        if start == at:
            result.append(lines[at])
            at += 1
            continue
        at = start if language in _PROSE_LANGUAGES else _end_of_code(lines, start)
        if at > start:
            result.append(fenced("\n".join(lines[start:at]), language))
    return "\n".join(result)


def _opening(lines: list[str], at: int) -> tuple[str, int]:
    """The language and the code's first line, if a block starts here."""
    ahead = [(number, line.strip()) for number, line in enumerate(lines[at : at + 9], at) if line.strip()]
    if len(ahead) < 2 or ahead[0][0] != at:
        return "", at
    (_, name), (_, second) = ahead[:2]
    if glued := _COPY.fullmatch(name):
        language, rest = glued[1] or "", ahead[1:]
        if not language and " " not in name:
            return "", at
    elif _COPY.fullmatch(second) and (_ANY_NAME.fullmatch(name) or _LANGUAGE.fullmatch(name)):
        language, rest = name, ahead[2:]
    elif (
        len(name) > 1
        and _LANGUAGE.fullmatch(name)
        and not _is_prose(second)
        and re.search(r"[-=(<{/#$.]|^[a-z]+ ", second)
    ):
        language, rest = name, ahead[1:]
    else:
        return "", at
    return language.lower(), next((number for number, line in rest if line not in _OTHER_BUTTONS), at)


def _end_of_code(lines: list[str], start: int) -> int:
    in_string = False
    for at in range(start, len(lines)):
        if at > start and not in_string and (_is_prose(lines[at]) or _opening(lines, at)[1] > at):
            return at
        in_string ^= (lines[at].count('"""') + lines[at].count("'''")) % 2 == 1
    return len(lines)


def _is_prose(line: str) -> bool:
    start = _SENTENCE.match(line)
    return bool(start and start[1] not in "│├└┌─\xa0" and not _CODE_SIGNS.search(line.rstrip()))
