"""The file that gives an agent the /toffee-handoff command: a skill or, for Gemini CLI, a custom command."""

from importlib.resources import files

import tomlkit

from toffee_app.agents.connect.agents import COMMAND

_MARK = "# Written by `toffee connect`. Delete this line to keep your own changes to this file."
_DESCRIPTION = "Hand this session over to another AI, as a summary that Toffee checks. Only when asked to."


def with_command(agent: str, wanted: bool, text: str) -> str:
    """A file of that name which is the person's own is left as it is."""
    if text.strip() and _MARK not in text:
        return text
    if not wanted:
        return ""
    prompt = (files("toffee_assets") / "prompts" / "agent-handoff.txt").read_text(encoding="utf-8")
    if agent == "gemini":
        fields = {"description": _DESCRIPTION, "prompt": tomlkit.string(prompt, multiline=True)}
        return f"{_MARK}\n{tomlkit.dumps(fields)}"
    only_typed = "disable-model-invocation: true\n" * (agent == "claude-code")
    return f"---\n{_MARK}\nname: {COMMAND}\ndescription: {_DESCRIPTION}\n{only_typed}---\n{prompt}"
