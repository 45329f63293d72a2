"""Redact the conversation, split it into units and exchanges, and read back any bundle pasted into it."""

from msgspec.structs import replace

from bundles.model import Origin, Passage
from bundles.readback import find_bundles
from bundles.redact import redact
from bundles.tokens import count_tokens
from parsers.model import Turn
from pipeline.draft import Draft, Exchange, Unit
from pipeline.parse.units import split_turn
from pipeline.phrasing import without_filler
from pipeline.words import terms_of, words_of

_SPEAKERS: dict[str, Origin] = {"user": "user", "assistant": "assistant", "attachment": "pasted"}
_BLOCK_CHARS_READ = 20_000
_LONG_PROMPT_CHARS = 2500
_OWN_VOICE = {"order", "choose", "want", "goal", "produce", "ask", "standing", "failure", "situation", "refuse"}


def run(draft: Draft) -> None:
    if draft.redact:
        _redact(draft)
    for turn in draft.conversation.turns[draft.turns.start : draft.turns.stop]:
        draft.source.tokens += count_tokens(turn.content)
        if turn.role != "tool":
            draft.units += _units(draft, turn)
    draft.exchanges = _exchanges(draft.units)


def _redact(draft: Draft) -> None:
    # Before splitting, so that no excerpt can hold part of a secret.
    def clean(text: str) -> str:
        text, found = redact(text)
        draft.redactions += found
        return text

    def clean_turn(turn: Turn) -> Turn:
        tool = turn.tool and replace(turn.tool, command=clean(turn.tool.command))
        return replace(turn, content=clean(turn.content), files=[clean(name) for name in turn.files], tool=tool)

    conversation = draft.conversation
    draft.conversation = replace(
        conversation,
        title=redact(conversation.title)[0],
        turns=[clean_turn(turn) for turn in conversation.turns],
        instructions=[clean(text) for text in conversation.instructions],
    )
    draft.source.title = draft.conversation.title


def _units(draft: Draft, turn: Turn) -> list[Unit]:
    speaker, units, position = _SPEAKERS[turn.role], [], 0
    for pasted in find_bundles(turn.content) if speaker != "assistant" else ():
        units += split_turn(turn.content, turn.index, speaker, position, pasted.start)
        position = pasted.end
        draft.carried_tokens += count_tokens(turn.content[pasted.start : pasted.end])
        for item, start, end in pasted.items:
            item.source, item.turns, item.passages = draft.source.id, [turn.index], [Passage(turn.index, start, end)]
            draft.items.append(item)
    units += split_turn(turn.content, turn.index, speaker, position, len(turn.content))
    for unit in units:
        words = words_of(unit.text[:_BLOCK_CHARS_READ])
        unit.terms = terms_of(words, draft.lexicon.stop)
        if unit.is_prose:
            unit.words = words
            unit.cues = draft.lexicon.cues(words_of(without_filler(draft, unit.text)) if speaker == "user" else words)
    if speaker == "user":
        _mark_pasted_prose(units)
    return units


def _mark_pasted_prose(units: list[Unit]) -> None:
    """In a long prompt, the person speaks at its start and end, and where a paragraph sounds like them."""
    prose = [unit for unit in units if unit.is_prose]
    is_long = sum(len(unit.text) for unit in prose) > _LONG_PROMPT_CHARS
    own = {unit.paragraph for unit in prose[:1] + prose[-1:]} | {u.paragraph for u in prose if u.cues & _OWN_VOICE}
    for unit in prose:
        listed_by_person = unit.lead is not None and unit.lead.paragraph in own and unit.form == "item"
        if unit.quoted or (is_long and unit.paragraph not in own and not listed_by_person):
            unit.speaker = "pasted"


def _exchanges(units: list[Unit]) -> list[Exchange]:
    exchanges: list[Exchange] = []
    for unit in units:
        if not exchanges or (unit.speaker != "assistant" and exchanges[-1].answer):
            exchanges.append(Exchange(len(exchanges)))
        (exchanges[-1].answer if unit.speaker == "assistant" else exchanges[-1].prompt).append(unit)
    for exchange in exchanges:
        exchange.said = [unit for unit in exchange.prompt if unit.speaker == "user"]
        exchange.cues = frozenset().union(*(unit.cues for unit in exchange.said))
        exchange.prompt_terms = frozenset().union(*(unit.terms for unit in exchange.prompt))
        exchange.answer_terms = frozenset().union(*(unit.terms for unit in exchange.answer))
    return exchanges
