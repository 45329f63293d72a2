"""Split the conversation into units and exchanges, and read back any bundle that the person pasted into it."""

from bundles.model import Passage, Speaker
from bundles.readback import find_bundles
from bundles.tokens import count_tokens
from parsers.model import Turn
from pipeline.draft import Draft, Exchange, Unit
from pipeline.stages.parse.units import split_turn
from pipeline.stages.parse.voice import mark_pasted
from pipeline.text.words import terms_of, words_of

SPEAKERS: dict[str, Speaker] = {"user": "user", "assistant": "assistant", "attachment": "pasted", "tool": "tool"}
_CLAUSE_CUES = {"order", "commit", "adopt"}


def run(draft: Draft) -> None:
    answered: set[str] = set()
    interim = _interim_turns(draft.packed_turns)
    for turn in draft.packed_turns:
        draft.source.tokens += count_tokens(turn.content)
        if turn.role == "tool":
            continue
        units = _units(draft, turn)
        if turn.role == "user" and units:
            mark_pasted(units, answered)
        elif turn.role == "assistant":
            answered.update(unit.text for unit in units)
            for unit in units if turn.index in interim else ():
                unit.interim = True
        draft.units += units
    draft.exchanges = _exchanges(draft.units)


def _interim_turns(turns: list[Turn]) -> set[int]:
    """Where an agent goes on to call a tool, and then speaks again before the person does."""
    interim: set[int] = set()
    speaks_again = calls_tool = False
    for turn in reversed(turns):
        if turn.role == "assistant":
            if speaks_again and calls_tool:
                interim.add(turn.index)
            speaks_again = True
        elif turn.role == "user":
            speaks_again = calls_tool = False
        elif turn.tool:
            calls_tool = speaks_again
    return interim


def _units(draft: Draft, turn: Turn) -> list[Unit]:
    speaker, units, position = SPEAKERS[turn.role], [], 0
    for pasted in find_bundles(turn.content) if speaker != "assistant" else ():
        units += split_turn(turn.content, turn.index, speaker, position, pasted.start)
        position = pasted.end
        draft.carried_tokens += count_tokens(turn.content[pasted.start : pasted.end])
        for item, start, end in pasted.items:
            item.source, item.turns, item.passages = draft.source.id, [turn.index], [Passage(turn.index, start, end)]
            draft.found.append(item)
    units += split_turn(turn.content, turn.index, speaker, position, len(turn.content))
    for unit in units:
        unit.words = words_of(unit.text)
        unit.terms = terms_of(unit.words, draft.lexicon.stop)
        if unit.is_prose:
            unit.cues = draft.lexicon.cues(unit.words)
            if speaker == "user":
                unit.cues |= _clause_cues(draft, unit.text)
    return units


def _clause_cues(draft: Draft, text: str) -> frozenset[str]:
    """Cues that open a sentence also count behind "ok, so", and orders count at the start of any clause."""
    lexicon = draft.lexicon
    bare = lexicon.without_filler(text)
    cues = lexicon.cues(words_of(bare)) if bare != text else frozenset()
    clauses = lexicon.clauses(bare)
    for clause in clauses if len(clauses) > 1 else ():
        cues |= lexicon.cues(words_of(lexicon.without_filler(clause))) & _CLAUSE_CUES
    return cues


def _exchanges(units: list[Unit]) -> list[Exchange]:
    exchanges: list[Exchange] = []
    for number, unit in enumerate(units):
        if not exchanges or (unit.speaker != "assistant" and exchanges[-1].answer):
            exchanges.append(Exchange(len(exchanges)))
        unit.number, unit.exchange = number, len(exchanges) - 1
        (exchanges[-1].answer if unit.speaker == "assistant" else exchanges[-1].prompt).append(unit)
    for exchange in exchanges:
        exchange.said = [unit for unit in exchange.prompt if unit.speaker == "user"]
        exchange.cues = frozenset().union(*(unit.cues for unit in exchange.said))
        exchange.said_terms = frozenset().union(*(unit.terms for unit in exchange.said))
        exchange.answer_terms = frozenset().union(*(unit.terms for unit in exchange.answer))
    return exchanges
