"""What a statement that was listed as a decision says of itself: its grounds, or that it is none."""

import re

from bundles.model import Item, Kind
from pipeline.summary.vocabulary import is_only, pattern, says

_DECIDED = re.compile(r"^DECIDED ?[:：] ?")
_FIRST_SENTENCE = re.compile(r"(?<=[.!?]) |(?<=[。！？])")
_NEGATED = re.compile(r"(?:\b(?:not|never|nicht|no|não|pas|non|niet|не)|n['’]t) (?:\w+ )?$|[未没不]有?$", re.IGNORECASE)
_ASIDE = re.compile(r"[(（][^()（）]*[)）]")
_LAST_ASIDE = re.compile(r"[(（]([^(),（）]{1,40})[)）]\W*$")


def read_decision(item: Item) -> None:
    """Moves "REJECTED: ..." and "REASON: ..." into their fields, or gives the item the kind that it really is."""
    labels = rf"(?:{pattern('rejected').pattern})\w*(?: \w+)?|{pattern('reason').pattern}"
    choice, *grounds = re.split(rf"({labels}) ?[:：] ?", _DECIDED.sub("", item.text), flags=re.IGNORECASE)
    choice = choice.rstrip(" ,;.，；。(（–—-") if grounds else choice
    item.kind = _kind_of(choice)
    if item.kind != "decision":
        return
    item.text = choice
    for label, given in zip(grounds[::2], grounds[1::2], strict=True):
        words = given.rstrip(" ,;.，；。(（–—-")
        words = words.removesuffix(")") if words.count(")") > words.count("(") else words
        if not words or is_only("empty", words):
            continue
        if is_only("reason", label):
            item.reason = "; ".join(filter(None, [item.reason, words]))
        else:
            item.rejected = [*item.rejected, words]


def says_taken_up(statement: str) -> bool:
    """Such as "I agreed", and not "I never agreed"."""
    return any(
        not _NEGATED.search(statement, max(0, word.start() - 30), word.start())
        for word in pattern("adopted").finditer(statement)
    )


def spell_out_grounds(item: Item) -> None:
    """Only a decision prints them from its fields."""
    grounds = [*(f"not {option}" for option in item.rejected), *filter(None, [item.reason])]
    if grounds:
        item.text, item.rejected, item.reason = f"{item.text.removesuffix('.')} ({'; '.join(grounds)})", [], ""


def _kind_of(choice: str) -> Kind:
    """In doubt it is no decision: its words are printed all the same."""
    opening = _FIRST_SENTENCE.split(choice)[0]
    main, remark = _ASIDE.sub("", opening).strip(), "".join(_LAST_ASIDE.findall(opening))
    is_taken_up = says_taken_up(choice)
    if not choice or is_only("rejected", remark) or (says("rejected", main) and not is_taken_up):
        return "dead_end" if not choice or not re.search("[;；]", main) else "fact"
    if says("undecided", choice) or main.endswith(("?", "？")):
        return "open"
    label, colon, _ = main.partition(":")
    lists_options = colon and says("options", label) and len(label.split()[-1]) > 1  # unlike "Option B: ..."
    return "fact" if (lists_options or says("suggested", f"{main} {remark}")) and not is_taken_up else "decision"
