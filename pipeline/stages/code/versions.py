"""Link the versions of one piece of work by name, symbols and similarity."""

from pipeline.analysis import once
from pipeline.draft import Draft
from pipeline.stages.code.patches import patched
from pipeline.stages.code.works import Work, code_lines, works_of
from pipeline.stages.decisions.outcomes import failure_report
from pipeline.text.words import likeness, share_within

_LIVE_WORKS = 30  # how many recent pieces a new one is compared with; keeps long chats linear
_FRAGMENT_SHARE = 0.5


@once
def linked_works(draft: Draft) -> list[Work]:
    works: list[Work] = []
    live: list[Work] = []
    for exchange in draft.exchanges:
        if failure_report(draft, exchange):
            for work in live:
                work.broken |= work.exchange.number == exchange.number - 1 and work.units[0].speaker == "assistant"
        for work in works_of(draft, exchange):
            for earlier in reversed(live):
                if earlier.is_code != work.is_code or work.replaced_by:
                    continue
                if earlier.turn < work.turn:
                    _link(earlier, work)
                elif work.lines and work.lines < earlier.lines:
                    work.replaced_by = earlier  # a detail, shown again to explain it
            works.append(work)
            live = [other for other in (*live, work) if not other.replaced_by][-_LIVE_WORKS:]
    for work in works:
        _fall_back(work)
    return works


def _link(earlier: Work, later: Work) -> None:
    if not _same_piece(earlier, later):
        return
    kept = share_within(frozenset(earlier.symbols), frozenset(later.symbols))
    is_part = len(later.text) < len(earlier.text) * (0.8 if later.elided or later.cut_off else _FRAGMENT_SHARE)
    rewritten = (kept == 1 and not later.elided and not later.cut_off) or later.is_artifact
    if (
        not is_part
        or rewritten
        or (not later.is_code and share_within(later.lines, earlier.lines) < 0.5 and later.set_apart)
    ):
        earlier.replaced_by = later
        later.earlier = later.earlier or earlier
        later.versions = max(later.versions, earlier.versions + 1)
        later.name = later.name or earlier.name
    elif later.lines <= earlier.lines:
        later.replaced_by = earlier
    elif later.is_code and later.units[0].speaker == "assistant" and (text := patched(earlier, later)):
        earlier.text, earlier.lines, earlier.terms = text, code_lines(text), earlier.terms | later.terms
        earlier.patches.append(later)
        earlier.broken, later.replaced_by = False, earlier
    elif not later.cut_off:
        earlier.changed_in = later


def _same_piece(earlier: Work, later: Work) -> bool:
    if earlier.name and later.name:
        if earlier.name.rpartition("/")[2] != later.name.rpartition("/")[2]:
            # A title changes with every version; a file's name seldom does.
            are_files = " " not in earlier.name + later.name
            return (
                likeness(earlier.lines, later.lines) > 0.8
                if are_files
                else share_within(earlier.lines, later.lines) > 0.5
            )
        if "/" in earlier.name and "/" in later.name and earlier.name != later.name:
            return False
        if later.is_artifact or likeness(earlier.terms, later.terms) > 0.2:
            return True
    shared_lines = max(share_within(earlier.lines, later.lines), share_within(later.lines, earlier.lines))
    similarity = likeness(earlier.terms, later.terms)
    if not later.is_code:
        revises = later.exchange.number == earlier.exchange.number + 1 and "revise" in later.exchange.cues
        return shared_lines >= 0.4 or similarity >= (0.25 if revises else 0.5)
    if (set(earlier.symbols) & set(later.symbols)) - {"main", "__init__", "App"} and share_within(
        later.terms, earlier.terms
    ) > 0.4:
        return True
    is_absorbed = len(earlier.lines) > 1 and share_within(earlier.lines, later.lines) >= 0.8
    return is_absorbed or (shared_lines >= 0.5 and similarity >= 0.15) or similarity >= 0.6


def _fall_back(work: Work) -> None:
    """When the newest version was reported broken, the one before it wins, unless that had failed too."""
    earlier = work.earlier
    if (
        work.broken
        and not work.replaced_by
        and earlier
        and not earlier.broken
        and earlier.units[0].speaker == "assistant"
        and not work.exchange.asks_for_a_fix
    ):
        work.replaced_by, earlier.replaced_by = earlier, None
