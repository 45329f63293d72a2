"""Each idea of the local engine, with what to patch to switch it off. The weights are not trained again."""

from pipeline.text.cues import Lexicon

_ENGLISH = Lexicon(("en",))
_AVERAGES = {"statement": 0.3, "choice": 0.3, "preference": 0, "goal": 0, "note": 0.05, "entity": 0.06, "work": 0.2}


def _nothing(*_: object) -> list[object]:
    return []


ABLATIONS: dict[str, tuple[str, object]] = {
    "learned scorers": ("pipeline.scoring.scorer.predict", lambda name, rows: [_AVERAGES[name]] * len(rows)),
    "picks": ("pipeline.stages.decisions.stage._picks", _nothing),
    "silent uptake": ("pipeline.stages.decisions.stage.taken_up", _nothing),
    "supersession": ("pipeline.stages.ranking.supersede", _nothing),
    "reported outcomes": ("pipeline.stages.decisions.stage._outcome", _nothing),
    "voice detection": ("pipeline.stages.parse.stage.mark_pasted", _nothing),
    "version linking": ("pipeline.stages.code.versions._link", _nothing),
    "list digests": ("pipeline.notes._digests", _nothing),
    "repeat discount": ("pipeline.stages.ranking._discount_repeats", _nothing),
    "other languages": ("pipeline.run.lexicon_for", lambda _: _ENGLISH),
}
