"""Link the versions of one piece of work by name, symbols and similarity."""

from pipeline.draft import Draft, Exchange, once
from pipeline.stages.code.patches import patched
from pipeline.stages.code.works import Work, code_lines, works_of
from pipeline.text.words import likeness, share_within

_LIVE_WORKS = 30  # how many recent pieces a new one is compared with; keeps long chats linear
_FRAGMENT_SHARE = 0.5
_GO_ON_TERMS = 5


@once
def linked_works(draft: Draft) -> list[Work]:
    works: list[Work] = []
    live: list[Work] = []
    for exchange in draft.exchanges:
        previous = [
            work for work in live if work.parts[-1].exchange.number == exchange.number - 1 and not work.is_pasted
        ]
        # Of several pieces, nothing says which one failed.
        failed = [work for work in previous if work.is_code and not work.is_command]
        if len(failed) == 1 and _reports_failure(exchange):
            failed[0].broken = True
        new = list(works_of(draft, exchange))
        if previous and new and _asks_to_go_on(exchange) and _join(previous[-1], new[0]):
            works.append(new.pop(0))
        for work in new:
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


def newest(work: Work) -> Work:
    while work.replaced_by:
        work = work.replaced_by
    return work


def _reports_failure(exchange: Exchange) -> bool:
    return any("failure" in unit.cues and not unit.cues & {"if", "success"} for unit in exchange.said[:2])


def _asks_to_go_on(exchange: Exchange) -> bool:
    return "go_on" in exchange.cues and len(exchange.said_terms) <= _GO_ON_TERMS


def _join(start: Work, rest: Work) -> bool:
    """Appends what came after "continue", unless the answer started over or is a new piece."""
    starts_over = share_within(start.lines, rest.lines) > _FRAGMENT_SHARE
    if start.is_code != rest.is_code or starts_over or (start.is_code and not start.cut_off):
        return False
    head, _, broken_line = start.text.rpartition("\n")
    opening = rest.text.lstrip()
    # The answer may take up the line that broke off, repeat some lines before it, or go on in mid-sentence.
    repeated = start.text.rfind(opening[:40], len(start.text) - len(rest.text)) if len(opening) >= 40 else -1
    if repeated >= 0 and opening.startswith(start.text[repeated:].rstrip()):
        start.text = start.text[:repeated] + opening
    elif broken_line.strip() and opening.startswith(broken_line.strip()):
        start.text = f"{head}\n{rest.text}"
    elif start.is_code:
        start.text += f"\n{rest.text}"
    else:
        start.text += f" {opening}" if start.text[-1].isalnum() and opening[0].islower() else f"\n\n{rest.text}"
    start.terms, start.lines, start.cut_off = start.terms | rest.terms, start.lines | rest.lines, rest.cut_off
    start.symbols += rest.symbols
    start.continuations.append(rest)
    rest.replaced_by = start
    return True


def _link(earlier: Work, later: Work) -> None:
    if not _same_piece(earlier, later):
        return
    kept = share_within(frozenset(earlier.symbols), frozenset(later.symbols))
    is_part = len(later.text) < len(earlier.text) * (0.8 if later.elided or later.cut_off else _FRAGMENT_SHARE)
    rewritten = (kept == 1 and not later.elided and not later.cut_off) or later.is_artifact
    if later.is_echo and not earlier.is_echo:
        earlier.changed_in = later
    elif (
        not is_part
        or rewritten
        or (not later.is_code and share_within(later.lines, earlier.lines) < 0.5 and later.set_apart)
    ):
        earlier.replaced_by = later
        later.earlier = later.earlier or earlier
        later.versions = max(later.versions, earlier.versions + 1)
        later.name = later.name or earlier.name
        later.commissioned |= earlier.commissioned
    elif later.lines <= earlier.lines:
        later.replaced_by = earlier
    elif later.is_code and not later.is_pasted and (text := patched(earlier, later)):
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
        # Snippets of one file that define different things both belong in it.
        are_apart = earlier.symbols and later.symbols and set(earlier.symbols).isdisjoint(later.symbols)
        if later.is_artifact or (likeness(earlier.terms, later.terms) > 0.2 and not are_apart):
            return True
    shared_lines = max(share_within(earlier.lines, later.lines), share_within(later.lines, earlier.lines))
    similarity = likeness(earlier.terms, later.terms)
    if not later.is_code:
        revises = later.exchange.number == earlier.exchange.number + 1 and "revise" in later.exchange.cues
        # A change of tone can leave few words in common, but it leaves the length.
        is_rewrite = revises and earlier.commissioned and 0.5 < len(later.text) / len(earlier.text) < 2
        return shared_lines >= 0.4 or similarity >= (0.12 if is_rewrite else 0.25 if revises else 0.5)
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
        and not earlier.is_pasted
        and not _reports_failure(work.exchange)
        and not any(unit.form == "log" for unit in work.exchange.prompt)
    ):
        work.replaced_by, earlier.replaced_by = earlier, None
