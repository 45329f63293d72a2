"""What an agent is told at the start of a session and after compaction."""

from pathlib import Path

from bundles.tokens import count_tokens
from toffee_app.agents.focus.knowledge import CLOSING, OPENING, Knowledge
from toffee_app.agents.hooks.failures import log_failure
from toffee_app.errors import USER_ERRORS
from toffee_app.memory import recall, store

BUDGET = 1500
_KNOWLEDGE_SHARE = 600  # and whatever memory leaves unused
_MAX_CHARS = 10_000  # Claude Code shows only a preview of more
_TASK_PROMPTS = 3


def session_context(directory: Path, log: Path | None = None, prompt: str = "") -> str:
    """Project memory, by relevance to `prompt` and the last in `log`, and the Knowledge block. Empty without both."""
    task, budget = f"{prompt[:_MAX_CHARS]}\n{_task(log, directory) if log else ''}".strip(), BUDGET
    while len(text := _within(budget, directory, task)) > _MAX_CHARS or count_tokens(text) > BUDGET:
        budget = budget * 9 // 10
    return text


def for_gemini(text: str) -> str:
    """Gemini CLI escapes angle brackets in a hook's text: Toffee's own go, and any that remain are explained."""
    text = text.replace(OPENING, "Toffee's Knowledge block").replace(CLOSING, "End of the Knowledge block.")
    return f"{text}\n(Above, &lt; and &gt; stand for plain angle brackets.)" if "<" in text or ">" in text else text


def _within(budget: int, directory: Path, task: str) -> str:
    reserved = count_tokens(_knowledge(directory, budget * _KNOWLEDGE_SHARE // BUDGET))
    try:
        memory = recall.for_directory(directory, task, budget - reserved).strip()
    except USER_ERRORS as error:
        log_failure("memory", error)
        memory = ""
    return f"{memory}\n\n{_knowledge(directory, budget - count_tokens(memory))}".strip()


def _knowledge(directory: Path, budget: int) -> str:
    try:
        return Knowledge.of_project(directory).render(budget)
    except USER_ERRORS as error:
        log_failure("knowledge", error)
        return ""


def _task(log: Path, directory: Path) -> str:
    if not log.is_file() or not store.memory_path().exists():
        return ""
    from toffee_app.agents.sessions import read_session

    try:
        conversations = read_session(log, directory, lambda warning: None)
    except (*USER_ERRORS, OSError):  # a new session's log is still empty
        return ""
    prompts = [turn.content for each in conversations for turn in each.turns if turn.role == "user"]
    return "\n".join(reversed(prompts[-_TASK_PROMPTS:]))
