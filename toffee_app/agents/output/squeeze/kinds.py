"""Which kind of output this is, from its own lines: a command can be wrapped, aliased or unknown."""

import re

_SAMPLE_LINES = 150
_VIEWER = re.compile(
    r"(?:^|&&|\|\||[;\n]|-l?c ['\"]) {0,8}"
    r"(?:cat|sed|nl|head|tail|bat|less|awk|jq|type|Get-Content|grep|rg|git (?:show|blame|grep))\s(?!<<|>|--files)"
)
_WORK = r"(?<![\w./-])(?:install|build|compile|test|lint|make|deps\.get)(?![\w./-])"
STAMP = (
    r"\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d[\d:.,]{0,13}(?:Z|[+-]\d\d:?\d\d)?"
    r"|\d\d/\w{3}/\d{4}[ :][\d:]{8}|\b\d\d:\d\d:\d\d[.,\d]{0,10}"
)
# Each pattern is matched at the start of a line.
_TESTS = (
    r"\W{0,80}(?:\d+ (?:passed|failed|passing|failing|errors? in|(?:doc)?tests?,|examples?,)|test session starts"
    r"|Ran \d+ tests?|test result:|Tests?:\s+\d|(?:\w+\] )?Tests run:|(?:tests|pass) \d+$|(?:PASS|FAIL)(?::|\s|$))"
    r"|ok\s+\S+\s+(?:\(cached|[\d.]+s)|\S+::\S+ (?:PASSED|FAILED)|(?:FAILED|ERROR) \S+\.py|E   |TAP version"
)
_ERRORS = (
    r"\s*(?:\S+\.\w+(?::\d+(?::\d+)?:? (?:fatal |- )?(?:error|warning|[A-Z]+\d+\b)|\(\d+,\d+\): )|--> \S+:\d"
    r"|\d+:\d+\s+(?:error|warning)|(?:error|warning|fatal)(?:\[\w+\]| \w+\d)?: [^=]+$|at \S.*:\d+\)?$)"
    r"|\S+\.\w+:\d+:\d+: |Traceback \(most|panic: |npm (?:ERR!|error)|ERROR: |make(?:\[\d+\])?: |\[(?:ERROR|INFO)\]"
)
_INSTALL = (
    r"\s*(?:Collecting|Downloading|Compiling|Installing|Unpacking|Resolving|Requirement already|Successfully"
    r"|Setting up|Get:\d|npm (?:warn|WARN|http)|(?:added|Installed|Resolved) \d+ packages?|> Task :|#\d+ \[)"
)
_LOG = rf".{{0,40}}?(?:{STAMP})|\W?(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR)\b|\{{\".*\}}$"
# Rows of a table have times too.
_LOG_MARK = r"(?i).*?(?:\b(?:trace|debug|info|notice|warn|warning|error|level)\b|HTTP/|\d\]: )"
_LONG_LISTING = r"[-dlcbps][-rwxsStT]{9}[.+@]? "
_PATH = r"[\w.@~+/\\:\[\]-]+$"
_TREE = r"[│|\s]*(?:[├└]─|[+`|]-[-+])"


def shows_a_file(command: str) -> bool:
    """True for `cat x` and `cd y && sed …`, and not for `pytest | head`."""
    return bool(_VIEWER.search(command))


def does_work(command: str) -> bool:
    """True for commands whose output is progress, whatever the tool: `mix deps.get`, `./gradlew build`."""
    return bool(re.search(_WORK, command[:200])) and not re.search(r"help\b| -h\b|\b(?:man|show|list|view) ", command)


def kind_of(text: str, lines: list[str]) -> str:
    if text.lstrip().startswith(("{", "[")) and _is_json(text):
        return "json"
    ends = lines if len(lines) <= 2 * _SAMPLE_LINES else lines[:_SAMPLE_LINES] + lines[-_SAMPLE_LINES:]
    sample = [line[:300] for line in ends if line]

    def most(pattern: str, share: float = 0.8) -> bool:
        some = sample[:: len(sample) // 40 + 1]
        return sum(1 for _ in filter(re.compile(pattern).match, some)) > share * len(some)

    if (
        "\n@@ -" in text
        and "\n+++ " in text
        and any(line.startswith(("diff ", "--- ", "commit ")) for line in sample[:6])
    ):
        return "diff"
    if sample and sample[0].startswith("commit ") and "\nAuthor:" in text:
        return "git log"
    if sample and sample[0].startswith(("On branch ", "HEAD detached ")) and '(use "git ' in text:
        return "git status"
    if any(map(re.compile(_TESTS).match, sample)):
        return "tests"
    if most(_LONG_LISTING, 0.6) or (most(_PATH, 0.9) and most(r".*[A-Za-z]", 0.5)):
        return "listing"
    if most(_LOG, 0.5) and most(_LOG_MARK, 0.3):
        return "log"
    if any(map(re.compile(_ERRORS).match, sample)):
        return "build"
    if most(r"[^\s:]*[./][^\s:]*?[:-]\d+[:-]|--$"):
        return "matches"
    if len(list(filter(re.compile(_INSTALL).match, sample))) > 1:
        return "build"
    if most(_TREE):
        return "tree"
    if most(r"[ MADRCU?!]{2} \S+(?: -> \S+)?$"):
        return "git status"
    return "text"


def _is_json(text: str) -> bool:
    import json

    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True
