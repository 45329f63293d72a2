"""What stands under the person's name in an export that does not say who wrote it."""

from collections.abc import Iterable

from parsers import injected
from parsers.agents.steps import INTERRUPTED, Steps

_PLAN = "Implement the following plan:\n"


def add_prompt(steps: Steps, text: str, *, id: str = "", files: Iterable[str] = ()) -> None:
    if injected.is_interruption(text):
        steps.cut_off(INTERRUPTED)
    if injected.is_summary(text):
        if not steps.turns:  # otherwise it repeats what is above it
            steps.say("attachment", text, id=id)
    elif text.lstrip().startswith(f"{_PLAN}\n#"):  # the model's own plan, sent to a fresh session
        steps.say("attachment", text.lstrip().removeprefix(_PLAN), id=id)
    elif not injected.is_built_in(typed := injected.typed(text)):
        steps.say("user", typed, id=id, files=files)
