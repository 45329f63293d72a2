"""A conversation as Markdown, with the turn numbers that its hand-off cites."""

from collections.abc import Iterator, Sequence

from bundles.text import CONTROL, fenced, one_line
from bundles.wording import SPEAKERS, chat_letter
from parsers.model import Conversation, Turn
from pipeline.stages.parse.stage import SPEAKERS as SPEAKER_OF_ROLE


def transcript(conversations: Sequence[tuple[Conversation, range]]) -> str:
    """Several are lettered in the order given, as the hand-off letters them."""
    parts = []
    for position, (conversation, turns) in enumerate(conversations):
        letter = chat_letter(position) if len(conversations) > 1 else ""
        parts.append(f"# {f'{letter}: ' if letter else ''}{one_line(conversation.title)}")
        parts += [f"Missing from this record: {one_line(what)}." for what in conversation.missing]
        parts += [f"## Instructions\n\n{text}" for text in conversation.instructions]
        parts += [turn_text(turn, letter) for turn in conversation.turns[turns.start : turns.stop]]
    return "\n\n".join(parts) + "\n"


def turn_text(turn: Turn, letter: str = "") -> str:
    heading = f"## [{letter}{turn.index}] {SPEAKERS[SPEAKER_OF_ROLE[turn.role]]}"
    return CONTROL.sub("", "\n\n".join([heading, *_body(turn)]))


def _body(turn: Turn) -> Iterator[str]:
    if turn.files:
        yield f"Attached: {one_line(', '.join(turn.files))}"
    if turn.tool:
        outcome = " (failed)" if turn.tool.ok is False else ""
        yield fenced(" ".join(filter(None, [f"{turn.tool.name}{outcome}:", turn.tool.command, *turn.tool.changed])), "")
    if turn.content.strip():
        # A fence that an answer left open would swallow the turns after it.
        is_open = any(not turn.content[: block.end].endswith(("```", "~~~")) for block in turn.code_blocks[-1:])
        yield fenced(turn.content, "") if turn.role == "tool" else turn.content + "\n```" * is_open
    if turn.cut_off:
        yield f"(Cut off: {one_line(turn.cut_off)}.)"
