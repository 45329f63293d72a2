"""Redact the conversation, split it into units and exchanges, and read back any bundle pasted into it."""

from msgspec.structs import replace

from bundles.model import Origin, Passage
from bundles.readback import find_bundles
from bundles.redact import redact_together
from bundles.tokens import count_tokens
from parsers.model import Turn
from pipeline.draft import Draft, Exchange, Unit
from pipeline.phrasing import without_filler
from pipeline.stages.parse.units import split_turn
from pipeline.stages.parse.voice import mark_pasted
from pipeline.text.words import terms_of, words_of

_SPEAKERS: dict[str, Origin] = {"user": "user", "assistant": "assistant", "attachment": "pasted"}
_CLAUSE_CUES = {"order", "commit", "lasting", "adopt", "approves"}
_BLOCK_CHARS_READ = 20_000


def run(draft: Draft) -> None:
    if draft.redact:
        _redact(draft)
    answered: set[str] = set()
    turns = draft.conversation.turns[draft.turns.start : draft.turns.stop]
    interim = _interim_turns(turns)
    for turn in turns:
        draft.source.tokens += count_tokens(turn.content)
        if turn.role == "tool":
            continue
        units = _units(draft, turn)
        if turn.role == "user":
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


def _redact(draft: Draft) -> None:
    """Before splitting, so that no excerpt can hold part of a secret; all at once, so that its repeats go too."""
    conversation = draft.conversation
    texts = [conversation.title, *conversation.instructions]
    for turn in conversation.turns:
        texts += [turn.content, *turn.files, *([turn.tool.command] if turn.tool else [])]
    redacted, draft.redactions = redact_together(texts)
    clean = dict(zip(texts, redacted, strict=True))

    def clean_turn(turn: Turn) -> Turn:
        tool = turn.tool and replace(turn.tool, command=clean[turn.tool.command])
        return replace(turn, content=clean[turn.content], files=[clean[name] for name in turn.files], tool=tool)

    draft.conversation = replace(
        conversation,
        title=clean[conversation.title],
        turns=[clean_turn(turn) for turn in conversation.turns],
        instructions=[clean[text] for text in conversation.instructions],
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
            unit.cues = draft.lexicon.cues(words)
            if speaker == "user":
                unit.cues |= _clause_cues(draft, unit.text)
    return units


def _clause_cues(draft: Draft, text: str) -> frozenset[str]:
    """Cues that open a sentence also count behind "ok, so", and orders count at the start of any clause."""
    bare = without_filler(draft, text)
    cues = draft.lexicon.cues(words_of(bare)) if bare != text else frozenset()
    clauses = draft.lexicon.pattern(r"(?:[,;，；] ?| <clause_link> )+").split(bare)
    for clause in clauses if len(clauses) > 1 else ():
        cues |= draft.lexicon.cues(words_of(without_filler(draft, clause))) & _CLAUSE_CUES
    return cues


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
