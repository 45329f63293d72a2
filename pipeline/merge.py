"""Join the items of several conversations: repeats merge, and where they disagree the newer wins."""

from collections.abc import Sequence

from msgspec.structs import replace

from bundles.model import Item
from bundles.wording import LAST_REQUEST
from pipeline.draft import Draft
from pipeline.stages.decisions.supersede import is_choice, supersede
from pipeline.text.cues import lexicon_for
from pipeline.text.words import words_of

_REPEAT_BOOST = 1.3


def merge(drafts: Sequence[Draft]) -> list[Item]:
    """Copies of the drafts' items. A conflict is a superseded item whose replacement has another source."""
    if len(drafts) == 1:
        return [replace(item) for item in drafts[0].items]
    oldest_first = sorted(drafts, key=lambda draft: draft.source.updated or 0)
    items = [
        replace(item) for draft in oldest_first for item in sorted(draft.items, key=lambda i: max(i.turns, default=0))
    ]
    newest = oldest_first[-1].source.id
    items = _without_repeats(
        [item for item in items if item.source == newest or not item.label.startswith(LAST_REQUEST)]
    )
    decisions = [item for item in items if is_choice(item)]
    supersede(decisions, lexicon_for(item.text for item in decisions), across_chats=True)
    _retire_older_files(items)
    return sorted(items, key=lambda item: -item.score)


def _without_repeats(items: list[Item]) -> list[Item]:
    # By words, never by similarity: "use MongoDB" and "do not use MongoDB" are very similar.
    latest: dict[tuple[str, str], Item] = {}
    renamed: dict[str, str] = {}
    for item in items:
        wording = item.text if item.kind in ("code", "entity") else " ".join(words_of(item.text))
        key = (item.kind, wording if item.status == "active" else item.id)
        if twin := latest.pop(key, None):
            item.score = round(max(item.score, twin.score) * _REPEAT_BOOST, 7)
            item.rejected, item.reason = item.rejected or twin.rejected, item.reason or twin.reason
            renamed[twin.id] = item.id
        latest[key] = item
    for item in latest.values():
        while renamed.get(item.superseded_by, item.superseded_by) != item.superseded_by:
            item.superseded_by = renamed[item.superseded_by]
    return list(latest.values())


def _retire_older_files(items: list[Item]) -> None:
    files: dict[str, Item] = {}
    for item in items:
        is_whole_file = item.kind == "code" and item.status == "active" and "." in item.label and " " not in item.label
        if is_whole_file:
            older = files.get(item.label)
            if older and older.source != item.source and len(item.text) * 2 > len(older.text):
                older.status, older.superseded_by = "superseded", item.id
            files[item.label] = item
