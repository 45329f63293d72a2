"""What the learned scorer is told about the latest version of each piece of work."""

from pipeline.analysis import once, usage
from pipeline.draft import Draft
from pipeline.scoring.features import excerpt_features, exchange_features
from pipeline.scoring.scorer import Evidence
from pipeline.stages.code.versions import linked_works
from pipeline.stages.code.works import Work
from pipeline.text.words import likeness, share_within

_LOOK_AHEAD = 12  # later works that one is compared with
_SHELLS = ("bash", "sh", "shell", "console", "powershell", "cmd", "zsh")


@once
def latest_works(draft: Draft) -> list[Work]:
    return [work for work in linked_works(draft) if not work.replaced_by]


def work_evidence(draft: Draft) -> list[Evidence]:
    works = latest_works(draft)
    return [
        _evidence(draft, work, works[at + 1 : at + 1 + _LOOK_AHEAD], len(works) - at) for at, work in enumerate(works)
    ]


def _evidence(draft: Draft, work: Work, later: list[Work], remaining: int) -> Evidence:
    exchange = draft.exchanges[max(other.exchange.number for other in (work, *work.patches))]
    peers = [other for other in later if other.is_code == work.is_code]
    setting = exchange_features(draft)[exchange.number]
    features = excerpt_features(draft, exchange, work.text, work.terms)
    for count in ("numbers", "identifiers", "names", "commas"):
        features[count] /= len(work.text)
    features |= {
        "is_code": work.is_code,
        "is_shell": work.language in _SHELLS,
        "from_person": work.units[0].speaker != "assistant",
        "named": bool(work.name),
        "symbols": len(work.symbols),
        "lines": work.text.count("\n"),
        "versions": work.versions,
        "set_apart": work.set_apart,
        "elided": work.elided,
        "broken": work.broken,
        "cut_off": work.cut_off,
        "changed_later": work.changed_in is not None,
        "works_left": remaining,
        "later_peers": len(peers),
        "like_later": max((likeness(work.terms, other.terms) for other in peers), default=0),
        "within_later": max((share_within(work.terms, other.terms) for other in peers), default=0),
        "share_of_answer": len(work.text) / (setting["answer_chars"] + 1),
        "share_of_chat": len(work.text) / (draft.source.tokens + 1),
        "explains": sum("example" in unit.cues for unit in work.units) / len(work.units),
        "prompt_revise": "revise" in exchange.cues,
        "chat_has_code": len(usage(draft).in_code) / len(usage(draft).rarity or "-"),
    }
    return Evidence(features, [word for unit in exchange.said[:3] for word in unit.words], setting)
