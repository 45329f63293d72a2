"""Silent uptake: the person never says yes, but builds on what was proposed."""

from collections.abc import Iterator

from pipeline import scorer
from pipeline.analysis import once, usage
from pipeline.draft import Draft, Unit
from pipeline.entities import names
from pipeline.notes import Note, note_evidence, notes
from pipeline.scorer import Evidence

UPTAKE_THRESHOLD = 0.3
_LOOK_AHEAD = 3  # exchanges
_DOUBTS = {"refuse", "failure", "hedge"}


@once
def candidates(draft: Draft) -> list[tuple[Note, Unit, Evidence]]:
    """Each sentence of an answer whose own new words the person went on to use, with where they did."""
    used, found = usage(draft), []
    for note, evidence in zip(notes(draft), note_evidence(draft), strict=True):
        if not evidence.features["echoed"] or note.units[-1].speaker != "assistant" or note.shape == "digest":
            continue
        number = note.exchange.number
        coined = frozenset(term for term in note.terms if used.introduced_by_assistant(term) == number)
        later = [unit for other in draft.exchanges[number + 1 : number + 1 + _LOOK_AHEAD] for unit in other.prompt[:30]]
        echo = max(later, key=lambda unit: used.weight(unit.terms & coined), default=None)
        if echo is None or not echo.terms & coined or echo.cues & _DOUBTS or note.units[-1].is_question:
            continue
        features = evidence.features | {f"echo_{cue}": 1.0 for cue in echo.cues}
        features |= {
            "echo_weight": used.weight(echo.terms & coined),
            "echo_overlap": used.weight(echo.terms & note.terms) / used.weight(note.terms),
            "echo_is_name": bool(echo.terms & coined & _name_terms(draft)),
            "echo_in_code": bool(echo.terms & coined & used.in_code),
            "echo_chars": len(echo.text),
            "echo_distance": echo.turn - note.units[-1].turn,
            "echo_is_question": echo.is_question,
            "echo_is_code": not echo.is_prose,
            "echo_lasts": max(len(used.prompts[term]) + len(used.answers[term]) for term in echo.terms & coined),
        }
        found.append((note, echo, Evidence(features, evidence.words)))
    return found


@once
def _name_terms(draft: Draft) -> frozenset[str]:
    return draft.lexicon.terms(" ".join(name.text for name in names(draft) if name.marks - {"opening", "label", "bold"}))


def taken_up(draft: Draft) -> Iterator[tuple[Note, Unit]]:
    """At most one proposal for each answer."""
    found = candidates(draft)
    best: dict[int, tuple[float, Note, Unit]] = {}
    for (note, echo, _), chance in zip(found, scorer.predict("uptake", [row for _, _, row in found]), strict=True):
        if chance > best.get(note.exchange.number, (UPTAKE_THRESHOLD,))[0]:
            best[note.exchange.number] = (chance, note, echo)
    return ((note, echo) for _, note, echo in best.values())
