"""Each idea of the local engine, with what to patch to switch it off. The weights are not trained again."""

from pipeline.cues import Lexicon

_ENGLISH = Lexicon(("en",))
_AVERAGES = {"statement": 0.3, "choice": 0.3, "preference": 0, "goal": 0, "note": 0.05, "entity": 0.06, "work": 0.2}


def _nothing(*_: object) -> list[object]:
    return []


ABLATIONS: dict[str, tuple[str, object]] = {
    "learned scorers": ("pipeline.scorer.predict", lambda name, rows: [_AVERAGES[name]] * len(rows)),
    "picks": ("pipeline.decisions.stage._picks", _nothing),
    "silent uptake": ("pipeline.decisions.stage.taken_up", _nothing),
    "supersession": ("pipeline.ranking.supersede", _nothing),
    "reported outcomes": ("pipeline.decisions.stage._outcome", _nothing),
    "voice detection": ("pipeline.parse.stage.mark_pasted", _nothing),
    "version linking": ("pipeline.code.versions._link", _nothing),
    "list digests": ("pipeline.notes._digests", _nothing),
    "repeat discount": ("pipeline.ranking._discount_repeats", _nothing),
    "other languages": ("pipeline.run.lexicon_for", lambda _: _ENGLISH),
}
