"""How a reply points at an option: by its key ("B"), its place ("the second one") or its name ("the Twilio one")."""

import re
from collections.abc import Iterator

from pipeline.draft import Draft, Unit
from pipeline.stages.decisions.proposals import HAN_DIGITS, Menu, Option
from pipeline.stages.decisions.replies import clauses_of, settled_name
from pipeline.text.words import share_within, words_of

_CLAUSE = re.compile(r"[,;:](?!\d)|[，；、]| [-–—] ")
_ORDINALS = 5
_CLAUSE_CHARS = 200
_NAMING_TERMS = 4
_SHORT_NAME_CHARS = 5
_CHOOSES = {"choose", "commit", "order", "want", "produce", "adopt", "accept"}
_KEY = r"\(?#?([1-9a-h])\)?"
_ENDS_POINTER = r"(?= ?(?:$|[.!。！](?!\d)|<picked>))"

Reference = str | int  # a key, or a position


def affirming_clauses(draft: Draft, unit: Unit) -> Iterator[str]:
    """Up to the first question, without the clauses that say no."""
    if _has_doubts(draft, unit):
        return
    for clause in _CLAUSE.split(unit.text):
        cues = draft.lexicon.cues(words_of(clause))
        if cues & {"ask", "curious"} or (clause.endswith(("?", "？")) and not cues & {"order", "choose"}):
            return
        # "B but not the header" still picks B.
        head = draft.lexicon.pattern("<but>|<since>|<over>").split(clause, maxsplit=1)[0].strip()
        if head and not draft.lexicon.cues(words_of(head)) & {"negation", "refuse", "failure", "tried", "if"}:
            yield head[:_CLAUSE_CHARS]


def _has_doubts(draft: Draft, unit: Unit) -> bool:
    """ "C sounds fun, but is it too hard?" weighs C, where "C, but how do I start?" takes it."""
    _, *objection = draft.lexicon.pattern("<but>").split(unit.text, maxsplit=1)
    if not objection or not unit.is_question or unit.cues & {"commit", "accept"}:
        return False
    cues = draft.lexicon.cues(words_of(objection[0]))
    return "ask" in cues and not cues & {"how_to", "order", "imperative"}


def references(draft: Draft, unit: Unit, clause: str) -> Iterator[tuple[str, Reference]]:
    """Each pointer in a clause, with what it points at."""
    lexicon = draft.lexicon
    called = r"(?:<option> ?|#)#?([1-9一二三四五]|(?-i:[A-H])|[b-h]|a(?=\W*$))(?![a-zà-ÿ0-9'’]|[.,]\d)"
    for match in lexicon.pattern(called).finditer(clause):
        if _is_chosen(draft, unit, clause, match[0]):
            yield match[0], match[1].lower().translate(HAN_DIGITS)
    bare = lexicon.pattern(rf"^(?:<picking> ?)*{_KEY}(?: ?(?:<and>|&|\+) ?{_KEY})?{_ENDS_POINTER}").match(clause)
    # A lone number further into a sentence is a value or part of a list.
    if bare and len(lexicon.terms(unit.text.partition(clause)[0])) <= 1:
        yield from ((bare[0], key.lower()) for key in bare.groups() if key)
    for position in (*range(_ORDINALS), -1):
        ordinal = lexicon.phrases("ordinals", position) if position >= 0 else "<last>"
        if lexicon.pattern(ordinal).search(clause):
            named = rf"(?:<picking> ?)*{ordinal} ?(?:<one>|<option>)"
            alone = rf"(?:^|(?:<picking> ?)+){ordinal}{_ENDS_POINTER}"
            found = lexicon.pattern(f"{named}|{alone}").search(clause)
            if found and not _is_aside(unit, found[0]) and _is_chosen(draft, unit, clause, found[0]):
                yield found[0], position


def _is_chosen(draft: Draft, unit: Unit, clause: str, pointer: str) -> bool:
    """ "In the case of number 3, ..." only talks about an option."""
    is_last_time = draft.lexicon.pattern("<one> <last>").search(clause)  # "one last one"
    return not is_last_time and (_leads_clause(draft, clause, pointer) or bool(unit.cues & _CHOOSES))


def is_bare(draft: Draft, clause: str, pointer: str) -> bool:
    """The clause does little but point, unlike "the second one fails with a permission error"."""
    after = draft.lexicon.pattern("<picked>").sub(" ", clause.partition(pointer)[2])
    return _leads_clause(draft, clause, pointer) and len(draft.lexicon.terms(after)) <= 2


def _leads_clause(draft: Draft, clause: str, pointer: str) -> bool:
    before = draft.lexicon.pattern("<picking>|<choosing>").sub(" ", clause.partition(pointer)[0])
    return not words_of(before)


def _is_aside(unit: Unit, pointer: str) -> bool:
    """ "First, add a header" counts the person's own points."""
    return " " not in pointer and pointer.isascii() and unit.text.startswith(f"{pointer},") and len(unit.terms) > 2


def find(menu: Menu, reference: Reference) -> Option | None:
    if isinstance(reference, str):
        keyed = next((option for option in menu.options if option.key == reference), None)
        if keyed or not reference.isdigit() or menu.options[0].key:
            return keyed
        reference = int(reference) - 1
    return menu.options[reference] if reference < len(menu.options) else None


def named(draft: Draft, menu: Menu, unit: Unit, clause: str) -> Option | None:
    """The one option that the clause names, when the clause chooses or the reply opens with nothing but that name."""
    if menu.question and (exact := [option for option in menu.options if words_of(option.name) == words_of(clause)]):
        return exact[0]  # "R" is too short to be a term
    terms = draft.lexicon.terms(draft.lexicon.pattern("<choosing>|<picked>|<settled>").sub(" ", clause))
    names = [draft.lexicon.terms(option.name) for option in menu.options[:12]]
    terms = frozenset(in_full(term, names) for term in terms)
    own = [name.difference(*names[:at], *names[at + 1 :]) for at, name in enumerate(names)]
    hits = [at for at, name in enumerate(own) if name & terms]
    opens = len(draft.lexicon.terms(unit.text.partition(clause)[0])) <= 2 and not unit.is_question
    only_names = menu.to_choose_from and opens and 0 < len(terms) <= _NAMING_TERMS
    if len(hits) == 1 and (not unit.is_question or "commit" in unit.cues):
        at = hits[0]
        chooses = bool(draft.lexicon.cues(words_of(clause)) & {"choose", "commit"}) and len(terms) <= 2 * _NAMING_TERMS
        is_named = (
            len(own[at] & terms) >= min(len(own[at]) / 2, len(terms)) if menu.to_choose_from else names[at] <= terms
        )
        fits = share_within(terms, names[at]) >= 0.5 if menu.explicit else terms <= names[at]
        is_settled = settles(draft, clause) and fits and len(terms) >= len(names[at]) / 2
        # "Keep the header", after a list of changes, turns none of the others down.
        is_settled = is_settled and (menu.to_choose_from or not unit.cues & {"order", "imperative"})
        if (chooses and is_named) or is_settled or (only_names and terms <= names[at]):
            return menu.options[at]
    described = [option for option in menu.options if only_names and terms <= draft.lexicon.terms(option.text)]
    return described[0] if len(described) == 1 and draft.lexicon.pattern("<one>").search(clause) else None


def settles(draft: Draft, text: str) -> bool:
    return any(settled_name(draft, clause) for clause in clauses_of(draft, text))


def in_full(term: str, names: list[frozenset[str]]) -> str:
    """ "Dynamo" is short for "DynamoDB", and "the 10th" for "March 10"."""
    if (day := re.fullmatch(r"(\d+)[a-z]{1,2}", term)) and any(day[1] in name for name in names):
        return day[1]
    longer = {full for name in names for full in name if len(term) >= _SHORT_NAME_CHARS and full.startswith(term)}
    return longer.pop() if len(longer) == 1 else term
