"""What every agent's log becomes: the person's prompts, the answers, and one turn for each tool call."""

import re
from collections.abc import Iterable

from parsers.model import Role, ToolCall, Turn
from parsers.values import Record, first, string, tables

OUTPUT_CHARS = 2_000
FAILURE_CHARS = 4_000
COMMAND_CHARS = 2_000

# The tool name, in every agent, for a question that the person answered by picking an option.
ASK_USER = "ask_user"

INTERRUPTED = "interrupted"

_LIMIT = re.compile(r"(?:usage|rate|session|weekly|spend)[ _]limit|limit reached|hit your limit|quota|credit", re.I)
# Toffee's own command, as it is typed and as each agent expands it.
_HANDOFF = re.compile(
    r"\s*+(?:<command-(?:name|message)>/?|\[?[/$])toffee-handoff\b|Hand this session over with Toffee, "
)
_ERRAND = Turn("tool", "", 0)
# A few changed lines of such a file may not show that they are secret.
_HOLDS_SECRETS = re.compile(
    r"(?:^|[/\\])(?:\.env[\w.]*+|\.(?:npm|net|pypi)rc|id_[a-z0-9]++|[^/\\]*(?:secrets?|credentials)(?:\.\w++)?)$"
    r"|\.(?:env|pem|key|tfvars)$",
    re.IGNORECASE,
)
_COLOURS = re.compile(r"\x1b\[[0-9;?]{0,40}+[A-Za-z]")
_KEY_END = re.compile(r"-----END [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----")
_HEREDOC_TARGET = re.compile(
    r"""(?:^|[;&] ?)(?:cat +(?:<<-? ?\S{1,40} +)?>>? *|tee +(?:-a +)?)["']?([\w.@+/-]{1,300}+)["']?(?=\s|$)""",
    re.MULTILINE,
)


class Steps:
    """A session's turns, in order. A call stands where it was made, and its result is filled in when it comes."""

    def __init__(self, directory: str = "") -> None:
        self.directory = directory
        self.turns: list[Turn] = []
        self.time: float | None = None  # of the record being read
        self._calls: dict[str, Turn] = {}
        self._would_change: dict[str, list[str]] = {}
        self._would_write: dict[str, str] = {}

    def say(self, role: Role, text: str, *, id: str = "", files: Iterable[str] = ()) -> Turn:
        turn = Turn(role, text.strip("\r\n").rstrip(), 0, id, self.time, list(files))
        if turn.content or turn.files:
            self.turns.append(turn)
        return turn

    def call(self, id: str, name: str, *, command: str = "", changes: Iterable[str] = (), writes: str = "") -> None:
        """If the call works, its turn holds what it `writes`, such as an edit, in place of "Updated the file"."""
        if id and id in self._calls:
            return
        turn = Turn("tool", "", 0, id, self.time, tool=ToolCall(name or "tool", _capped(command, COMMAND_CHARS)))
        self.turns.append(turn)
        self._calls[id] = turn
        paths = [*changes, *_HEREDOC_TARGET.findall(command)]
        self._would_write[id] = "" if any(map(_HOLDS_SECRETS.search, paths)) else writes
        self._would_change[id] = [self._relative(path) for path in paths if path and not path.startswith("/dev/")]

    def called(self, id: str) -> ToolCall | None:
        return self._calls[id].tool if id in self._calls else None

    def result(self, id: str, output: str, ok: bool | None) -> None:
        """Files count as changed only once the call is known to have worked."""
        if tool := self.called(id):
            output = (ok and self._would_write[id]) or output
            self._calls[id].content = _capped(_COLOURS.sub("", output), FAILURE_CHARS if ok is False else OUTPUT_CHARS)
            tool.ok = ok
            tool.changed = list(dict.fromkeys(self._would_change[id])) if ok else []

    def forget(self, id: str) -> None:
        """Takes back a call that other records tell better."""
        if turn := self._calls.pop(id, None):
            turn.content, turn.tool = "", None

    def cut_off(self, reason: str) -> None:
        """Marks the turn before this point, whichever that is once prompts have been withdrawn."""
        self.turns.append(Turn("tool", "", 0, cut_off=reason))

    def starts_handoff(self, prompt: str) -> bool:
        """Whether this is /toffee-handoff. That, and what the agent says and reads for it, is not the work."""
        if found := _HANDOFF.match(prompt):
            self.turns.append(_ERRAND)
        return bool(found)

    def failed(self, error: str) -> None:
        """The model's service gave this error in place of an answer."""
        self.cut_off("usage limit" if _LIMIT.search(error) else "error")

    def event(
        self, name: str, output: str, *, ok: bool | None = None, command: str = "", changes: Iterable[str] = ()
    ) -> None:
        """A call that has no id, with its result."""
        self.call("", name, command=command, changes=changes)
        self.result("", output, ok)

    def answered(self, question: str, options: list[str], answer: str) -> None:
        """A pick is in the model's words, so only an answer that is none of the options is a typed turn."""
        self.say("assistant", "\n".join([question, *(f"- {option}" for option in options)]))
        unlisted = f", {answer},"
        for option in options:
            unlisted = unlisted.replace(f" {option},", "")
        if unlisted == ",":
            self.event(ASK_USER, f"{' '.join(question.split())}\n{answer}", ok=True)
        else:
            self.say("user", answer)

    def done(self) -> list[Turn]:
        """Without the turns that were emptied, and with an answer that came in pieces joined."""
        runs: list[list[Turn]] = []
        on_errand = False
        for turn in self.turns:
            on_errand = turn is _ERRAND or (on_errand and not (turn.role == "user" and turn.content))
            if on_errand and not (turn.tool and turn.tool.changed):
                continue
            if runs and turn.role == runs[-1][0].role == "assistant":
                runs[-1].append(turn)
            elif turn.content or turn.files or turn.tool:
                runs.append([turn])
            elif runs and turn.cut_off:
                runs[-1][-1].cut_off = turn.cut_off
        for run in runs:
            run[0].content, run[0].cut_off = "\n\n".join(turn.content for turn in run), run[-1].cut_off
        return [run[0] for run in runs]

    def _relative(self, path: str) -> str:
        root = self.directory.rstrip("/\\")
        inside = root and path.startswith((root + "/", root + "\\"))
        return path[len(root) + 1 :] if inside else path.removeprefix("./")


def text_of(content: object) -> str:
    """The text of a string or of a list of blocks."""
    return string(content) or "\n\n".join(filter(None, (string(block.get("text")) for block in tables(content))))


def edit_of(given: Record) -> str:
    """What an edit tool was asked to write, as the lines that go (-) and come (+)."""
    if whole := string(first(given, "content", "new_source")):
        return "\n".join(f"+{line}" for line in whole.splitlines())
    lines = []
    for edit in tables(given.get("edits")) or [given]:
        old, new = (string(edit.get(key)).splitlines() for key in ("old_string", "new_string"))
        kept = set(old) & set(new)
        lines += [f"{sign}{line}" for sign, side in (("-", old), ("+", new)) for line in side if line not in kept]
    return "\n".join(lines)


def _capped(text: str, limit: int) -> str:
    """Both ends, cut between lines or words, since half a secret would no longer be recognised."""
    if len(text) <= limit:
        return text.strip("\r\n").rstrip()
    head, tail = text[: limit // 3], text[-2 * limit // 3 :]
    head = head.rpartition("\n")[0] or head.rpartition(" ")[0]
    tail = _KEY_END.split(tail.partition("\n")[2] or tail.partition(" ")[2])[-1]
    return f"{head}\n[… {len(text) - len(head) - len(tail):,} characters left out …]\n{tail}".strip()
