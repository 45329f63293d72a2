"""Decides whether output is shortened at all, and by which module."""

from toffee_app.agents.output.squeeze.kinds import does_work, kind_of, shows_a_file

# Source, diffs and search matches are what the agent asked to read. Hiding them only makes it ask again, so they
# pass whole up to about the size at which agents cut output themselves.
_READING_LIMIT = 30_000
_READING = ("text", "diff", "matches")
_WORTHWHILE = 0.8


def squeeze(text: str, *, command: str = "", exit_code: int | None = None, outline: bool = False) -> str | None:
    """The short form of plain `text`, or None where it is better left whole. `outline` shortens reading matter too."""
    if shows_a_file(command) and ".log" not in command and not outline and len(text) <= _READING_LIMIT:
        return None
    lines = [line.rstrip() for line in text.split("\n")]
    kind = kind_of(text, lines)
    if kind == "text" and does_work(command):
        kind = "build"
    if kind in _READING and not exit_code and not outline and len(text) <= _READING_LIMIT:
        return None
    summary = "\n".join(_summarise(kind, text, lines, exit_code))
    return summary if len(summary) < _WORTHWHILE * len(text) else None


def _summarise(kind: str, text: str, lines: list[str], exit_code: int | None) -> list[str]:
    if kind == "json":
        from toffee_app.agents.output.squeeze.json_shape import json_shape

        return json_shape(text)
    if kind == "diff" and not exit_code:
        from toffee_app.agents.output.squeeze.git import diff

        return diff(lines)
    if kind in ("git log", "git status") and not exit_code:
        from toffee_app.agents.output.squeeze.git import log, status

        return log(lines) if kind == "git log" else status(lines)
    if kind in ("listing", "tree", "matches") and (kind == "listing" or not exit_code):
        from toffee_app.agents.output.squeeze.listings import listing, matches, tree

        return {"listing": listing, "tree": tree, "matches": matches}[kind](lines)
    if kind == "text" and not exit_code:
        from toffee_app.agents.output.squeeze.outline import outline

        if headings := outline(lines):
            return headings
    from toffee_app.agents.output.squeeze.report import report

    return report(lines, exit_code, kind)
