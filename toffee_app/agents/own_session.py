"""An agent's summary of its own session, checked against its log and saved as a hand-off."""

import shlex
from pathlib import Path

from parsers.model import Conversation, Turn
from toffee_app.agents.sessions import calling_session
from toffee_app.errors import ToffeeError
from toffee_app.handoff.packing import Packing, opened_library
from toffee_app.handoff.saved import make_room_for

_SHOWN_CHARS = 30_000  # Claude Code refuses a result of over 25,000 tokens


def hand_off(directory: Path, summary: str, next_step: str = "") -> str:
    """What the agent is told: what to correct, what to tell the person, and the hand-off's text."""
    if not summary.strip():
        raise ToffeeError("`summary` is empty.")
    session = calling_session(directory, summary)
    # Cut, and not only left unpacked: an earlier reply of this tool would vouch for the names that it doubted.
    del session.turns[_end_of_work(session) :]
    with opened_library() as library:
        packing = Packing([session], library, summary=summary, next_step=next_step, target="agents")
        handoff = packing.handoff()
        handoff.save(path := make_room_for(session.id), None, library)
    advice = []
    if any(item.unsupported for item in handoff.bundle.items):
        advice.append("If a name or number below is a mistake, call hand_off once more with it corrected.")
    text = (
        handoff.text if len(handoff.text) <= _SHOWN_CHARS else f"{handoff.text[:_SHOWN_CHARS]}\n[the file has the rest]"
    )
    return "\n".join(
        [
            *advice,
            *handoff.notes,
            f"Saved. Do not retype it: tell the person that `toffee inject {shlex.quote(path.as_posix())} --copy` "
            "copies it for the next AI.",
            "",
            text,
        ]
    )


def _end_of_work(session: Conversation) -> int:
    """The parsers leave out /toffee-handoff. A request in the person's own words goes too, if no work followed it."""
    turns = session.turns
    prompt = max((turn.index for turn in turns if turn.role == "user"), default=0)
    call = next((turn.index for turn in turns[prompt:] if _is_this_tool(turn)), None)
    if call is None:
        return len(turns)
    worked = [turn.index for turn in turns[prompt:call] if turn.tool and (turn.tool.command or turn.tool.changed)]
    return worked[-1] + 1 if worked else prompt or call


def _is_this_tool(turn: Turn) -> bool:
    """Until the call ends, Codex's log shows only the script that makes it."""
    tool = turn.tool
    return bool(
        tool and (tool.name.endswith("hand_off") or (tool.name == "exec" and not (tool.command or turn.content)))
    )
