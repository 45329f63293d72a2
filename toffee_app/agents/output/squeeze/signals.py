"""What a single line of a report says: a failure, a place, a total, or nothing."""

import re
from functools import lru_cache

from toffee_app.agents.output.squeeze.kinds import STAMP

_FAILURE_WORDS = frozenset(
    """abort aborted can't cannot conflict conflicts corrupt corrupted couldn't crashed crit critical deadlock denied
    emerg err error errors exceeded exception fail failed failing fails failure failures fatal forbidden illegal
    invalid killed mismatch missing oom panic panicked refused rejected segfault severe sigsegv timeout traceback
    unable unauthorized undefined unmet unresolved vulnerabilities vulnerability""".split()  # noqa: SIM905
)
_FAILURE_PHRASES = (
    *("could not", "not found", "no such", "timed out", "segmentation fault", "core dumped", "out of memory"),
    *("no space left", "not permitted", "no matching", "would reformat", "exited with", "exit status", "***"),
)
# Paths and identifiers stay whole, so that errors.py and on_error are not failures.
_WORD = re.compile(r"[\w/'-]+(?:\.[\w/-]+)*")
_FAILURE_SIGNS = (*"✗✘✕✖×❌●⨯", "错误", "失败", "エラー", "失敗")
# Few outputs need these, so they are compiled on demand.
_EXCEPTION = r"[a-z](?:Error|Exception)\b"
_BAD_STATUS = r"(?:\" |status\W{1,3}|HTTP\S{0,4} |(?:GET|POST|PUT|PATCH|DELETE) \S{1,200} )[45]\d\d\b|\"level\": ?[56]0"
_STATUS_CUES = ('" 000', "status", "HTTP", " /", '"level"')
_FAILED_TEST = re.compile(r"\s*(?:not ok|0+\) |E {1,3}\S)")
_ZEROES = bytes.maketrans(b"123456789", b"000000000")
PASSED = re.compile(
    r"\s*(?:✓ |✔ |√ |ok\s|PASS\b|--- PASS|=== (?:RUN|PAUSE|CONT)|# Subtest|\?\s.*no test files|\[\s+(?:OK|RUN)\s+\])"
    r"|.*(?: \.\.\. (?:ok|skipped.*|ignored)| (?:PASSED|SKIPPED|XFAIL)(?: .*)?)$|\[gw\d+\].* PASSED "
)
CHATTER = re.compile(
    r"[\W_]*$|\[[A-Z]+\]\W*$|(?:\S+ )?[.sxFE]+(?:\s+\[ *\d+%\])?$|\s*(?:\[INFO\] )?(?:Collecting|Download(?:ing|ed)"
    r"|Compiling|Checking|Using cached|Processing|Requirement already|Unpacking|Preparing|Selecting|Get:\d|npm http"
    r"|platform \w+ --|rootdir:|plugins:|cachedir:|hypothesis profile|collecting )|.*(?:━━━|███)"
)
TOTAL = re.compile(
    r"\W*(?:\w+\] )?(?:\d+ (?:passed|passing|failed|(?:doc)?tests?|examples?)|Ran \d|OK\b|test result|Tests?\b.{0,12}:"
    r"|(?:tests|pass|fail) \d+$|BUILD |Successfully installed|(?:added|Installed|Found) \d|Finished)"
)
PLACE = re.compile(r"\w\.[A-Za-z]\w{0,5}(?::\[?\d|\(\d+[,)]|\", line \d| line \d)")
_LIBRARY_MARKS = (
    *("site-packages", "dist-packages", "/lib/python", "\\Lib\\", "<frozen ", "node_modules", "(node:", "at node:"),
    *("(<anonymous>)", "/usr/include/", "/usr/lib/", "/rustc/", ".cargo/registry", "at java.", "at jdk.", "at sun."),
    *(f"at org.{name}." for name in ("junit", "apache.maven", "codehaus", "eclipse", "gradle", "springframework")),
)
TIME = re.compile(STAMP)
_VARIABLE = re.compile(r"[\w.:-]*/[^\s\"']*|[\w.-]+")


def shape(line: str) -> str:
    """Every digit as 0. A long log has few shapes, so what is learned of one line serves for many."""
    return line.encode(errors="replace").translate(_ZEROES).decode()


def is_failure(line: str) -> bool:
    worded, may_have_status = _wording(shape(line))
    return worded or (may_have_status and bool(re.search(_BAD_STATUS, line)))


@lru_cache(maxsize=4096)
def _wording(line: str) -> tuple[bool, bool]:
    lower = line.lower()
    worded = (
        not _FAILURE_WORDS.isdisjoint(word.strip("'-") for word in _WORD.findall(lower))
        or any(phrase in lower for phrase in _FAILURE_PHRASES)
        or (not line.isascii() and any(sign in line for sign in _FAILURE_SIGNS))
        or (("Error" in line or "Exception" in line) and re.search(_EXCEPTION, line))
        or _FAILED_TEST.match(line)
    )
    return bool(worded), "00" in line and any(cue in line for cue in _STATUS_CUES)


def in_library(frame: str) -> bool:
    return any(mark in frame for mark in _LIBRARY_MARKS)


def is_warning(line: str) -> bool:
    lower = line.lower()
    return "warn" in lower or "deprecat" in lower


def template(line: str) -> str:
    """The line without its time, numbers, ids and paths: lines of one template say one thing."""
    return _template(shape(line))


@lru_cache(maxsize=4096)
def _template(line: str) -> str:
    return _VARIABLE.sub(lambda word: "#" if _varies(word[0]) else word[0], _timeless(line)) + line[400:]


def values(line: str) -> list[str]:
    """What `template` leaves out, but for the time."""
    return list(filter(_varies, _VARIABLE.findall(_timeless(line))))


def _timeless(line: str) -> str:
    return TIME.sub("", line[:400].strip())


def _varies(word: str) -> bool:
    return not word.isalpha() and ("/" in word or any(map(str.isdigit, word)))
