"""What a single line of a report says: a failure, a place, a total, or nothing."""

import re

from toffee_app.agents.squeeze.kinds import STAMP

_FAILURE_WORDS = frozenset(
    "error errors err fail fails failed failure failures failing fatal panic panicked exception traceback critical "
    "crit severe emerg abort aborted denied refused rejected conflict conflicts timeout killed crashed cannot can't "
    "couldn't unable undefined unresolved invalid illegal forbidden unauthorized missing mismatch segfault sigsegv "
    "oom deadlock corrupt corrupted exceeded unmet vulnerabilities vulnerability".split()
)
_FAILURE_PHRASES = (
    *("could not", "not found", "no such", "timed out", "segmentation fault", "core dumped", "out of memory"),
    *("no space left", "not permitted", "no matching", "would reformat", "exited with", "exit status", "***"),
)
# Paths and identifiers stay whole, so that errors.py and on_error are not failures.
_WORD = re.compile(r"[\w/'-]+(?:\.[\w/-]+)*")
_FAILURE_MARK = re.compile(
    r"[a-z](?:Error|Exception)\b|[✗✘✕✖×❌●⨯]|^\s*(?:not ok|\d+\) |E {1,3}\S)|(?:\" |status\W{1,3}|HTTP\S{0,4} )[45]\d\d\b"
    r"|\b(?:GET|POST|PUT|PATCH|DELETE) \S{1,200} [45]\d\d\b|\"level\": ?[56]0|错误|失败|エラー|失敗"
)
PASSED = re.compile(
    r"\s*(?:[✓✔√] |ok\s|PASS\b|--- PASS|=== (?:RUN|PAUSE|CONT)|# Subtest|\?\s.*no test files|\[\s+(?:OK|RUN)\s+\])"
    r"|.*(?: \.\.\. (?:ok|skipped.*|ignored)| (?:PASSED|SKIPPED|XFAIL)(?: .*)?)$|\[gw\d+\].* PASSED "
)
CHATTER = re.compile(
    r"[\W_]*$|\[INFO\]\W*$|(?:\S+ )?[.sxFE]+(?:\s+\[ *\d+%\])?$|\s*(?:\[INFO\] )?(?:Collecting|Download(?:ing|ed)"
    r"|Compiling|Checking|Using cached|Processing|Requirement already|Unpacking|Preparing|Selecting|Get:\d|npm http"
    r"|platform \w+ --|rootdir:|plugins:|cachedir:|hypothesis profile|collecting )|.*[━█]{3}"
)
TOTAL = re.compile(
    r"\W*(?:\w+\] )?(?:\d+ (?:passed|passing|failed|(?:doc)?tests?|examples?)|Ran \d|OK\b|test result|Tests?\b.{0,12}:"
    r"|(?:tests|pass|fail) \d+$|BUILD |Successfully installed|(?:added|Installed|Found) \d|Finished)"
)
PLACE = re.compile(r"\w\.[A-Za-z]\w{0,5}(?::\[?\d|\(\d+[,)]|\", line \d| line \d)")
LIBRARY = re.compile(
    r"site-packages|dist-packages|[/\\][Ll]ib[/\\]python|<frozen |node_modules|\bnode:|/usr/(?:include|lib)/|/rustc/"
    r"|\.cargo/registry|at (?:java|jdk|sun|org\.junit|org\.apache\.maven|org\.gradle)\.|\(<anonymous>\)"
)
TIME = re.compile(STAMP)
_VARIABLE = re.compile(r"[\w.:-]*/[^\s\"']*|[\w.-]+")


def is_failure(line: str) -> bool:
    lower = line.lower()
    return (
        not _FAILURE_WORDS.isdisjoint(word.strip("'-") for word in _WORD.findall(lower))
        or any(phrase in lower for phrase in _FAILURE_PHRASES)
        or bool(_FAILURE_MARK.search(line))
    )


def is_warning(line: str) -> bool:
    lower = line.lower()
    return "warn" in lower or "deprecat" in lower


def template(line: str) -> tuple[str, list[str]]:
    """The line without its time, numbers, ids and paths, and those values: lines of one template say one thing."""
    values = []

    def mask(match: re.Match[str]) -> str:
        word = match[0]
        if word.isalpha() or not ("/" in word or any(map(str.isdigit, word))):
            return word
        values.append(word)
        return "#"

    return _VARIABLE.sub(mask, TIME.sub("", line[:400].strip())) + line[400:], values
