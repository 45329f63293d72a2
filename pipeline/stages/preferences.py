"""Stage 4: how the person likes to work, and the constraints that stand."""

from bundles.model import Item
from pipeline.acts import statements
from pipeline.draft import Draft
from pipeline.grounds import rejected_in
from pipeline.stages.parse.units import split_turn

PREFERENCE_WORTH = 1.5
FROM_INSTRUCTIONS = "custom instructions"
_OPENING_INSTRUCTIONS = 12  # sentences; what follows in a long project brief is worth less


def run(draft: Draft) -> None:
    for instructions in draft.conversation.instructions:
        _add_instructions(draft, instructions)
    if draft.model:
        draft.add_from_model("preference")
        return
    for statement in statements(draft):
        if statement.act == "preference" and not statement.taken:
            rejected = rejected_in(draft, statement.text)
            draft.add(
                "preference", statement.text, statement.units, PREFERENCE_WORTH + statement.worth, rejected=rejected
            )
            statement.taken = True


def _add_instructions(draft: Draft, instructions: str) -> None:
    units = split_turn(instructions, 0, "assistant", 0, len(instructions))
    paragraphs: dict[int, list[str]] = {}
    for unit in units:
        if unit.is_prose and unit.form != "heading":
            paragraphs.setdefault(unit.paragraph, []).append(unit.text)
    for position, sentences in enumerate(paragraphs.values()):
        worth = PREFERENCE_WORTH * len(sentences) / (1 + position // _OPENING_INSTRUCTIONS)
        text = " ".join(sentences)
        draft.items.append(
            Item(kind="preference", text=text, source=draft.source.id, label=FROM_INSTRUCTIONS, score=worth)
        )
