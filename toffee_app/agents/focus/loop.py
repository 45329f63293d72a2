"""Focus: an agent trades the tool calls behind a finished piece of work for its own notes on them."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

from toffee_app.agents.focus.knowledge import OPENING, Knowledge
from toffee_app.agents.focus.messages import Message, calls, field, opens_with, results, without_tool_work
from toffee_app.errors import ToffeeError

START, COMPLETE = "start_focus", "complete_focus"
_TOOLS = {
    START: ("Call before you explore or change something.", {"topic": "What you are about to find out or do."}),
    COMPLETE: (
        "Call when that work is done or has hit a dead end. The tool calls and results since start_focus are "
        "deleted and only these notes stay, so include all that you will need.",
        {
            "tried": "What you did, and what failed.",
            "learned": "Facts, with exact paths, names and values; changes made; what remains to do.",
        },
    ),
}
_REMINDER_OPENING = "<toffee-reminder>"
_REMINDER = (
    f"{_REMINDER_OPENING}Many tool calls have piled up. Call {COMPLETE} now with what you have learned, "
    f"then {START} for the next step.</toffee-reminder>"
)


class Focus:
    """For one agent loop: offer `tools()`, pass their calls to `call()`, and send what `prepare()` returns."""

    instructions = (
        f"Work in focuses. Call {START} before each step of the task, and {COMPLETE} when the step is done or after "
        "10 to 15 tool calls. Your notes come back in a Knowledge block: carry on with the task from there."
    )
    tool_names = frozenset(_TOOLS)

    def __init__(self, knowledge: Knowledge | None = None, *, remind_after: int = 12, budget: int = 8000) -> None:
        if remind_after < 1 or budget < 200:
            raise ValueError("remind_after must be at least 1, and budget at least 200 tokens")
        self.knowledge = knowledge or Knowledge()
        self._remind_after = remind_after
        self._budget = budget
        self._completed = False
        self._introduced = False

    def tools(self, style: Literal["openai", "anthropic"]) -> list[dict[str, Any]]:
        if style not in ("openai", "anthropic"):
            raise ValueError(f"style must be 'openai' or 'anthropic', not {style!r}")
        definitions: list[dict[str, Any]] = []
        for name, (description, parameters) in _TOOLS.items():
            properties = {key: {"type": "string", "description": text} for key, text in parameters.items()}
            schema = {"type": "object", "properties": properties, "required": list(parameters)}
            tool = {"name": name, "description": description}
            if style == "openai":
                definitions.append({"type": "function", "function": {**tool, "parameters": schema}})
            else:
                definitions.append({**tool, "input_schema": schema})
        return definitions

    def call(self, name: str, arguments: Mapping[str, Any] | str) -> str:
        """Runs one of `tool_names` and returns its result. A model's mistake is a result too, and drops nothing."""
        if name not in _TOOLS:
            raise ValueError(f"{name!r} is not a Focus tool")
        try:
            given = json.loads(arguments) if isinstance(arguments, str) else arguments
            if not isinstance(given, Mapping):
                raise ToffeeError("The arguments must be a JSON object.")
            if name == START:
                self.knowledge.start(_text(given.get("topic")))
                return "Focus started."
            self.knowledge.complete(_text(given.get("learned")), _text(given.get("tried")))
        except (ToffeeError, json.JSONDecodeError) as error:
            return f"Error: {error}"
        self._completed = True
        return "Focus completed. The notes are in the Knowledge block."

    def prepare(self, messages: Sequence[Message]) -> list[Message]:
        """The history to send and to keep, in a new list. Call it before each request."""
        history = list(messages)
        last_calls = _last(history, lambda message: bool(calls(message)))
        answered = {call for message in history[last_calls + 1 :] for call in results(message)}
        if not history or (last_calls >= 0 and not answered >= calls(history[last_calls]).keys()):
            return history  # nothing may come between a call and its result
        if self._completed:
            history = self._compress(history)
        elif not self._introduced:
            history = self._introduce(history)
        self._completed, self._introduced = False, True
        if self._calls_since_pause(history) >= self._remind_after and field(history[-1], "role") != "assistant":
            history.append({"role": "user", "content": _REMINDER})
        return history

    def _block(self) -> Message:
        return {"role": "user", "content": self.knowledge.render(self._budget)}

    def _introduce(self, history: list[Message]) -> list[Message]:
        """Notes from earlier sessions go ahead of the first prompt."""
        if not self.knowledge.notes or any(map(_is_block, history)):
            return history
        first = next((i for i, message in enumerate(history) if field(message, "role") == "user"), len(history))
        return [*history[:first], self._block(), *history[first:]]

    def _compress(self, history: list[Message]) -> list[Message]:
        completion = _last(history, lambda message: COMPLETE in calls(message).values())
        if completion < 0:
            return history
        previous = _last(history[:completion], _is_block) + 1
        start = next((i for i in range(previous, completion) if START in calls(history[i]).values()), previous)
        # Calls made beside complete_focus have results that the model has not seen yet, so that exchange stays.
        end = completion
        if set(calls(history[completion]).values()) == {COMPLETE}:
            end += 1
            while end < len(history) and results(history[end]):
                end += 1
        dialogue = [kept for message in history[start:end] if (kept := without_tool_work(message)) is not None]
        before = [m for m in history[:start] + dialogue if not _is_block(m) and not opens_with(m, _REMINDER_OPENING)]
        return [*before, self._block(), *history[end:]]

    @staticmethod
    def _calls_since_pause(history: list[Message]) -> int:
        """Tool calls since the Knowledge block or the last reminder. Starting a focus drops nothing, so is no pause."""
        pause = _last(history, lambda message: _is_block(message) or opens_with(message, _REMINDER_OPENING))
        return sum(name not in _TOOLS for message in history[pause + 1 :] for name in calls(message).values())


def _is_block(message: Message) -> bool:
    return opens_with(message, OPENING)


def _last(history: list[Message], matches: Callable[[Message], bool]) -> int:
    return next((index for index in reversed(range(len(history))) if matches(history[index])), -1)


def _text(value: object) -> str:
    """Models sometimes send a list of points where the schema says string."""
    return "\n".join(map(str, value)) if isinstance(value, list) else "" if value is None else str(value)
