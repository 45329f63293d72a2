"""Putting a conversation together: its kept branch, its turns, and the finish that every format gets."""

import hashlib
import re
from collections.abc import Callable, Iterable, Mapping

from parsers import injected
from parsers.model import Conversation, Role, Turn
from parsers.origin import Origin
from parsers.values import Record

_SURROGATE = re.compile("[\ud800-\udfff]")
_TITLE_CHARS = 60
# In `missing`, this keeps a session of which only the agent's work is left.
PROMPTS_LOST = "all that was typed"
# A pasted hand-off opens with the title of the chat that this one continues.
_HANDOFF_TITLE = re.compile(r"(?:#{0,2} ?Toffee hand-off: )++([^\n]++)")


def active_branch(
    nodes: Mapping[str, Record], parent_key: str, leaf: object, time_of: Callable[[Record], float | None]
) -> list[Record]:
    """The nodes from the root down to `leaf` or, if the export names none that exists, to the newest leaf."""
    if not nodes:
        return []
    current = str(leaf)
    if current not in nodes:
        parents = {str(node.get(parent_key)) for node in nodes.values()}
        leaves = [key for key in nodes if key not in parents] or list(nodes)
        current = max(reversed(leaves), key=lambda key: time_of(nodes[key]) or 0)  # the later one on a tie
    branch: dict[str, Record] = {}
    while current in nodes and current not in branch:
        branch[current] = nodes[current]
        current = str(nodes[current].get(parent_key))
    return list(reversed(branch.values()))


class Turns:
    """Collects messages. An answer that came in several of them, around tool calls, becomes one turn."""

    def __init__(self) -> None:
        self._turns: list[tuple[Turn, list[str]]] = []

    def add(
        self, role: Role, content: str, *, id: str = "", timestamp: float | None = None, files: Iterable[str] = ()
    ) -> None:
        content, names = content.strip("\r\n").rstrip(), list(dict.fromkeys(files))
        if not content and not names:
            return
        if role == "assistant" and self._turns and self._turns[-1][0].role == role:
            turn, pieces = self._turns[-1]
            turn.files += names
            turn.cut_off = ""
            pieces.append(content)
        else:
            self._turns.append((Turn(role, "", len(self._turns), id, timestamp, names), [content]))

    def add_sent(self, text: str, *, id: str = "", timestamp: float | None = None, files: Iterable[str] = ()) -> None:
        """A message under the person's name, in a format that may also carry what a program sent for them."""
        if injected.is_interruption(text):
            self.cut_off("interrupted")
        if injected.is_summary(text):
            self.add("attachment", text, id=id, timestamp=timestamp, files=files)
        else:
            words = injected.typed(text)  # which also strips, and pasted code starts with its indentation
            self.add("user", text if words == text.strip() else words, id=id, timestamp=timestamp, files=files)

    def cut_off(self, why: str) -> None:
        """Says why the latest answer ended early, or never came."""
        if self._turns:
            self._turns[-1][0].cut_off = why

    def done(self) -> list[Turn]:
        for turn, pieces in self._turns:
            turn.content = "\n\n".join(filter(None, pieces))
        return [turn for turn, _ in self._turns]


def finish(conversation: Conversation, origin: Origin) -> bool:
    """Cleans the text and fills in what the file lacks. False if the person said nothing in it."""

    def clean(text: str) -> str:
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        if not text.isascii():
            try:
                text.encode()
            except UnicodeEncodeError:
                text, count = _SURROGATE.subn("\ufffd", text)
                origin.skip("character(s) not valid in UTF-8 (save the file as UTF-8 to keep them)", count)
        return text

    turns = conversation.turns
    for index, turn in enumerate(turns):
        turn.index, turn.content, turn.id = index, clean(turn.content), clean(turn.id)
        turn.cut_off = turn.cut_off and clean(turn.cut_off)
        if turn.files:
            turn.files = [clean(name) for name in turn.files]
        if turn.tool:
            turn.tool.name, turn.tool.command = clean(turn.tool.name), clean(turn.tool.command)
            turn.tool.changed = [clean(path) for path in turn.tool.changed]
    conversation.missing = [clean(phrase) for phrase in dict.fromkeys((*conversation.missing, *origin.take_lost()))]
    opening = _first_words(turns, "user") or _first_words(turns, "attachment")
    if not opening and PROMPTS_LOST in conversation.missing:
        opening = _first_words(turns, "assistant")
    if not opening:
        return False
    instructions = (clean(text).strip() for text in conversation.instructions)
    conversation.instructions = list(dict.fromkeys(filter(None, instructions)))
    conversation.directory = clean(conversation.directory)
    conversation.title = " ".join(clean(conversation.title).split()) or _title_from(opening)
    times = [turn.timestamp for turn in turns if turn.timestamp]
    conversation.created = conversation.created or min(times, default=None)
    conversation.updated = conversation.updated or max(times, default=None)
    conversation.id = clean(conversation.id).strip() or _derived_id(conversation, opening)
    return True


def _first_words(turns: list[Turn], role: Role) -> str:
    return next((words for turn in turns if turn.role == role and (words := turn.content.strip())), "")


def _title_from(prompt: str) -> str:
    if pasted := _HANDOFF_TITLE.match(prompt):
        prompt = pasted[1]
    title = " ".join(prompt[: 10 * _TITLE_CHARS].split())
    return title if len(title) <= _TITLE_CHARS else title[:_TITLE_CHARS].rsplit(" ", 1)[0] + "…"


def _derived_id(conversation: Conversation, opening: str) -> str:
    """From the first exchange alone, which stays as it is when the conversation goes on."""
    started = conversation.turns[0].timestamp
    answer = "" if started else _first_words(conversation.turns, "assistant")
    seed = f"{started} {' '.join(opening.split())}\n{' '.join(answer.split())}"
    return hashlib.sha256(seed.encode()).hexdigest()[:16]
