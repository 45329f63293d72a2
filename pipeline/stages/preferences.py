"""Stage 4: standing wishes and constraints, sure or likely."""

from pipeline.draft import Draft
from pipeline.scoring.claims import likeliest
from pipeline.stages.decisions.sure import is_outright, is_plain_statement, stands
from pipeline.stages.parse.sentences import plain
from pipeline.text.families import alternatives_to
from pipeline.text.words import share_within

_FROM_INSTRUCTIONS = "custom instructions"
_OPENING_INSTRUCTIONS = 12  # lines; what follows in a long project brief is worth less
_COVERED = 0.6  # of a rule's terms, in one statement of an AI's brief


def run(draft: Draft) -> None:
    for instructions in draft.conversation.instructions:
        for position, line in enumerate(filter(None, map(plain, instructions.split("\n")))):
            draft.add("preference", line, note=_FROM_INSTRUCTIONS, score=1.5 / (1 + position // _OPENING_INSTRUCTIONS))
    draft.add_from_model("preference")
    briefed = [draft.lexicon.terms(item.text) for item in draft.model_items]
    cited = {passage for item in draft.model_items for passage in item.passages}
    likely = likeliest(draft, "preference")
    for unit in (unit for exchange in draft.exchanges for unit in exchange.said):
        is_sure = (
            "lasting" in unit.cues
            and "failure" not in unit.cues
            and is_plain_statement(unit)
            and "pointer" not in draft.lexicon.cues(unit.words[:6])
        )
        if not (is_sure or unit in likely) or unit.passage in cited:
            continue
        if any(share_within(unit.terms, terms) >= _COVERED for terms in briefed):
            continue
        if is_sure and len(unit.terms) > 1 and stands(draft, unit, unit.terms, alternatives_to(unit.terms)):
            draft.add("preference", draft.lexicon.without_filler(unit.text), [unit])
        elif unit in likely or is_outright(draft, unit, "lasting"):
            draft.add("preference", unit.text, [unit], likely=True, score=likely.get(unit, 0.0))
