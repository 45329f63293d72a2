"""What stands under a speaker's name and is not their words: injected records, tool results and reasoning.

The same records turn up in an agent's own log, in a list of API messages and in a Markdown export, so every format
asks here. Tags are matched with or without attributes.
"""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache

from parsers.fences import code_blocks

# Elements that a program adds to a prompt. They are dropped, and what stands around them stays.
_ADDED = (
    *("system-reminder", "system_reminder", "system_instruction", "system-instruction", "user-prompt-submit-hook"),
    *("ide_opened_file", "ide_selection", "ide_diagnostics", "local-command-caveat", "task-notification"),
    *("session_context", "hook_context", "loaded_context", "long_conversation_reminder"),
    *("environment_context", "turn_aborted", "subagent_notification", "hook_prompt", "codex_internal_context"),
    *("goal_context", "recommended_plugins", "user_shell_command", "environment_details", "reminderInstructions"),
    *("new-diagnostics", "qwen:user-prompt-submit-context"),
)  # fmt: skip
# People write these tags too, so they count as added only beside the program's own sign.
_ADDED_BESIDE = {
    "<environment_details": ("explicit_instructions", "file_content", "folder_content", "workspace_diagnostics"),
    "<user_query": ("user_info", "additional_data", "attached_files", "open_and_recently_viewed_files", "rules"),
    "<userRequest": ("context", "editorContext", "attachments", "environment_info", "workspace_info"),
}
_ADDED_ALONE = ("user_instructions", "heartbeat")
_RESULTS = ("tool_result", "tool_response", "tool_output", "function_results", "tool_use_error")
# Elements around the person's own words. Only the tags are dropped.
_WRAPPERS = ("pasted_content", "user_query", "userRequest", "user-memory-input")
_REASONING = ("think", "thinking", "thought", "reasoning", "antThinking", "seed:think")
_CALLS = ("tool-use", "tool_use", "tool_call", "function_calls")

_NOT_TYPED = re.compile(
    r"<(?:(?:local-command|bash|task|agent|teammate|cross-session|scheduled)-[a-z-]{1,30}|channel)[ >]"
    r"|Caveat: The messages below were generated|\w{1,30} hook feedback:|Unknown (?:slash command|skill): "
    r"|Base directory for this skill: |\[Image: (?:source|original)|(?i:\[tool[ _]result[\]:])"
    r"|# AGENTS\.md instructions|Warning: apply_patch was requested|This is the Gemini CLI\. We are setting up"
    r"|Here is (?:the user's editor context|a summary of changes in the user's editor)"
    r"|Called the \w{1,30} tool with the following input|The following tool was executed by the user"
)
_INTERRUPTION = re.compile(r"\s*+(?:\[Request interrupted by user[^\]\n]{0,40}+\]|<turn_aborted\b)")
_SUMMARY = re.compile(
    r"\s*+(?:This session is being continued from a previous conversation|Another language model started to solve)"
)
# Their arguments set up the program, and say nothing to the model.
_BUILT_IN = re.compile(
    r"/(?:add-dir|agents|clear|color|compact|config|context|copy|cost|effort|exit|export|fast|help|hooks|ide|login"
    r"|mcp|memory|model|output-style|permissions|plugins?|rename|resume|rewind|status|theme|usage)(?:\s|$)"
)
# Cline and its forks write the whole message themselves, and put what was typed in one of these.
_CLINE_TYPED = ("task", "feedback", "answer", "user_message", "user_input")
_CLINE_RECORD = re.compile(
    r"\s*+(?:\[[a-z_]{3,40}+(?: .{0,5000}?)?\] Result:"
    r"|\[TASK RESUMPTION\]|\[ERROR\] You did not use a tool)",
    re.DOTALL,
)
_ROO_FEEDBACK = re.compile(
    r'\s*+(?:\[[^\n]*+\n\s*+)?\{"status":"(?:denied|approved)",(?:"message":"[^"]*+",)?"feedback":("(?:[^"\\]|\\.)*+")'
)
_CLINE_SPEAKS = re.compile(r"\s*+(?:<(?:task|feedback|answer|user_message)[ >]|\[|The user |Tool )")
_ANNOUNCES = re.compile(
    r"(?:Result:|\[Tool\]|</explicit_instructions>"
    r"|(?:[Tt]he user|following feedback|New (?:instructions|message))[^\n]*[:.])\Z"
)
_REASON = re.compile(
    r"(?:The user (?:doesn't want to|rejected permission)|Permission ).{0,400}?"
    r"(?:the user said|following reason for the rejection|following feedback):\s(.*)",
    re.DOTALL,
)
_ANY_ELEMENT = re.compile(r"\s*+<(?:[a-z]{1,20}[_ ][a-z_ ]{1,40}|skill|INSTRUCTIONS|/?image)(?:>|(?<=[a-z])[ =])")
_WORK = re.compile(r"think|thought|reasoning|tool|function|_call|search|step-|source", re.IGNORECASE)
_FOLDED_WORK = re.compile(
    r'<details\b[^<>]{0,40}\btype="(?:reasoning|tool_calls|code_interpreter)".*?(?:</details>\s*+|\Z)'
    r"|<details[^<>]{0,40}+>\s*+<summary>(?:<\w++>|\W){0,8}(?:Thinking|Thought|Reasoning)\b.*?(?:</details>\s*+|\Z)"
    r"|<<<(?:reasoning_content_start|AGENTIC_TOOL_CALL_START)>>>.*?"
    r"(?:<<<(?:reasoning_content_end|AGENTIC_TOOL_CALL_END)>>>|\Z)",
    re.DOTALL,
)
# A local model's reasoning, where its server did not take it apart from the answer.
_RAW_REASONING = re.compile(
    r"\s*+(?:\[THINK\].*?\[/THINK\]|<\|channel\|>analysis<\|message\|>.*?<\|channel\|>final<\|message\|>)", re.DOTALL
)
_LONE_THINK_END = re.compile(r"(?<=[\n.!?。])</think>")


def typed(text: str) -> str:
    """What the person typed of a message under their name; empty if a program wrote it all.

    "Fix it.<system-reminder id="1">…</system-reminder>" gives "Fix it."
    """
    if "<" not in text and not text.lstrip().startswith("["):
        return "" if _NOT_TYPED.match(text := text.strip()) else text
    if text.lstrip().startswith("<task-notification"):  # the program adds a sentence after it
        return ""
    cline = "</environment_details>" in text
    beside = [tag for sign, tags in _ADDED_BESIDE.items() if sign in text for tag in tags]
    text = without_tags(text, (*_ADDED, *beside, *(_RESULTS if is_tool_result(text) else ())))
    if not without_tags(text, _ADDED_ALONE):
        return ""
    if _CLINE_RECORD.match(text) or (cline and _CLINE_SPEAKS.match(text)):
        return tagged_feedback(text)
    if text.startswith(("<command-name", "<command-message")):
        name, arguments = inside(text, "command-name"), inside(text, "command-args")
        return f"{name} {arguments}" if arguments and not is_built_in(name) else ""
    if interruption := _INTERRUPTION.match(text):
        text = text[interruption.end() :].strip() if text.startswith("[") else ""
    return "" if _NOT_TYPED.match(text) else _replaced(text, _WRAPPERS, keep_content=True)


def reason_given(output: str) -> str:
    """What the person typed on refusing a call, which reaches the model as that call's result."""
    found = _REASON.match(output)
    return found[1].partition("\n\nNote: The user's next message")[0].strip() if found else ""


def tagged_feedback(text: str) -> str:
    """The person's words in a message that Cline wrote."""
    if roo := _ROO_FEEDBACK.match(text):
        with suppress(ValueError):
            return str(json.loads(roo[1])).strip()
    found = (text[inner] for _, inner in _elements(text, _CLINE_TYPED) if _is_feedback(text, inner))
    return "\n\n".join(filter(None, (words.strip() for words in found)))


def _is_feedback(text: str, inner: slice) -> bool:
    """A file that a tool read may hold such a tag too, but not at the top or after the words that announce it."""
    before = text[max(0, inner.start - 250) : inner.start].rpartition("<")[0].rstrip()
    return not before or bool(_ANNOUNCES.search(before))


def is_built_in(text: str) -> bool:
    """Whether this is a slash command to the program, such as "/model opus", and not a message."""
    return bool(_BUILT_IN.match(text))


def is_interruption(text: str) -> bool:
    """Whether this is a program's note that the person stopped the answer."""
    return bool(_INTERRUPTION.match(text))


def is_summary(text: str) -> bool:
    """Whether this is the model's summary of earlier turns, which an agent sends under the person's name."""
    return bool(_SUMMARY.match(text)) or ("</state_snapshot" in text and any(_elements(text, ("state_snapshot",))))


def is_tool_result(text: str) -> bool:
    """Whether this is a tool's output, sent as text under the person's name."""
    return bool(_CLINE_RECORD.match(text)) or bool(_opening(_RESULTS).match(text.lstrip()))


def opens_with_program_tag(text: str) -> bool:
    """Whether the text starts with a tag such as `<any_snake_case>`, known or not.

    For formats in which each injected record is a block of its own. Elsewhere, people write such tags themselves.
    """
    return bool(_ANY_ELEMENT.match(text))


def is_work(kind: str) -> bool:
    """Whether a block of this type holds reasoning, a search, a tool's call or its result."""
    return bool(_WORK.search(kind))


def answered(text: str) -> str:
    """An answer without the reasoning and the tool calls that stand in its text."""
    if raw := _RAW_REASONING.match(text):
        return text[raw.end() :].strip()
    if "<" not in text:
        return text
    kept = _FOLDED_WORK.sub("", text) if "<details" in text or "<<<" in text else text
    kept = _replaced(kept, (*_REASONING, *_CALLS, *_RESULTS, "system-reminder"), own_line=True)
    # Some servers put the opening tag in the prompt, so that only the closing one is in the answer.
    reasoning, *answer = _LONE_THINK_END.split(kept, maxsplit=1) if "</think>" in kept else [kept]
    if answer and "<think" not in reasoning and "```" not in reasoning:
        return answer[0].strip()
    if kept.startswith("<think>") and "</think>" not in kept:  # stopped while it was reasoning
        return ""
    return text if kept == text.strip() else kept


def without_plan_tags(answer: str) -> str:
    """Codex shows the plan and not the tags around it."""
    return _replaced(answer, ("proposed_plan",), keep_content=True) if "</proposed_plan>" in answer else answer


def inside(text: str, tag: str) -> str:
    """The content of the first such element, or all that follows its opening tag if it is never closed."""
    opening = _opening((tag,)).search(text)
    return _closing(tag).split(text[opening.end() :], maxsplit=1)[0].strip() if opening else ""


def without_tags(text: str, tags: Iterable[str]) -> str:
    """Drops each whole element. One that is never closed, or stands in code, is someone writing about the tag."""
    return _replaced(text, tuple(tags))


def _replaced(text: str, tags: tuple[str, ...], *, keep_content: bool = False, own_line: bool = False) -> str:
    pieces, position = [], 0
    for whole, inner in _elements(text, tags):
        if not own_line or not text[max(position, whole.start - 20) : whole.start].rpartition("\n")[2].strip():
            pieces += [text[position : whole.start], text[inner].strip("\n") if keep_content else ""]
            position = whole.stop
    return "".join([*pieces, text[position:]]).strip()


def _elements(text: str, tags: tuple[str, ...]) -> Iterator[tuple[slice, slice]]:
    """Where each outermost element stands, and where its content does."""
    if "</" not in text:
        return
    position, unclosed, fences = 0, set(), None
    while opening := _opening(tags).search(text, position):
        position = opening.end()
        if fences is None:
            fences = code_blocks(text)[::-1]
        while fences and fences[-1].end <= opening.start():
            fences.pop()
        if opening[1] in unclosed or (fences and fences[-1].start < opening.start()):
            continue
        if closing := _closing(opening[1]).search(text, position):
            yield slice(opening.start(), closing.end()), slice(position, closing.start())
            position = closing.end()
            if fences and fences[-1].start < position < fences[-1].end:  # a fence left open inside the element
                fences = []
        else:
            unclosed.add(opening[1])


@cache
def _opening(tags: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(rf"<(?<!`<)({'|'.join(map(re.escape, tags))})(?:\s[^<>]{{0,2000}}+)?>")


@cache
def _closing(tag: str) -> re.Pattern[str]:
    return re.compile(rf"</{re.escape(tag)}(?:\s[^<>]{{0,200}}+)?>")
