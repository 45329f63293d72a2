"""One tool call's output in, its short form out: the step that `run`, `squeeze` and the hooks share."""

import os

from toffee_app.agents.output.capture import MAX_BYTES, Capture
from toffee_app.agents.output.observations import Observation, ObservationStore

# Characters: about 300 tokens. Below this, a summary and its recall line save too little to risk.
SHORT = 1200


def observe(
    output: str,
    store: ObservationStore,
    *,
    command: str = "",
    exit_code: int | None = None,
    directory: str = "",
    outline: bool = False,
) -> str | None:
    """Stores long output, and returns the text to show in its place, or None to show it as it is.

    Source, diffs and search matches are shortened only if they are very long or `outline` is set.
    Raises OSError if the store cannot be written: nothing is hidden that cannot be recalled.
    """
    if len(output) <= SHORT:
        return None
    from toffee_app.agents.output.squeeze.summary import squeeze

    stored = record(output, store, command=command, exit_code=exit_code, directory=directory)
    summary = squeeze(_relative(stored.text, directory), command=command, exit_code=exit_code, outline=outline)
    if summary is None:
        if len(stored.text) * 2 > len(output):
            return None
        summary = stored.text.rstrip()  # it was mostly escapes or binary data
    status = "" if exit_code is None else f"exit {exit_code}; "
    return f"{summary}\n[{status}all {len(stored.lines())} lines: toffee recall {stored.id}]"


def record(
    output: str, store: ObservationStore, *, command: str = "", exit_code: int | None = None, directory: str = ""
) -> Observation:
    """Only stores, for output that cannot be replaced. Colours go first, as they could hide a secret from redaction."""
    from toffee_app.agents.output.squeeze.text import plain

    if len(output) > MAX_BYTES + 1000:
        capture = Capture()
        capture.add(output.encode(errors="replace"))
        output = capture.data().decode(errors="replace")
    return store.add(plain(output), command=command, exit_code=exit_code, directory=directory)


def _relative(text: str, directory: str) -> str:
    """Paths below the working directory, without that prefix."""
    prefix = directory.rstrip(os.sep) + os.sep
    if prefix.count(os.sep) < 2 or prefix not in text:
        return text
    text = f"\n{text}"
    for before in ("\n", " ", '"', "'", "("):
        text = text.replace(before + prefix, before if before != "\n" else f"\n.{os.sep}")
    return text[1:]
