"""Of all the lines that look like labels, the ones that part the messages.

Answers have headings and sample dialogues of their own, so the choice falls on the pair of labels that
alternates and that starts first, since whatever a message quotes comes after that message's own label.
"""

from collections import Counter
from itertools import pairwise

from parsers.chats.speakers import platform_named, speaker_named
from parsers.copied.labels import Label

Key = tuple[str, str]  # style and name

# Documents that are not chats use these too.
_COMMON_WORDS = frozenset({"q", "a", "question", "answer", "request", "model", "agent", "llm", "customer", "person"})
_CANDIDATES = 12
_HEADER_CHARS = 400


def speaker_labels(labels: list[Label], strict: bool) -> list[Label]:
    """The chosen labels, each with its speaker. `strict` accepts only what could hardly be anything but a chat."""
    groups: dict[Key, list[Label]] = {}
    for label in labels:
        groups.setdefault((label.style, label.name), []).append(label)
    groups = dict(sorted(groups.items(), key=lambda entry: -len(entry[1])))
    choices = [
        choice
        for person, assistant in _pairs(groups, labels)
        if not (strict and _COMMON_WORDS & {person[1], assistant[1]})
        and (_exchanges(choice := _merged(groups[person], groups[assistant])) or person[0] == "said")
    ]
    if not strict:
        choices += _strangers(list(groups.values())[:_CANDIDATES])
    if not any(choice[0].style == "said" for choice in choices):  # a copy of one exchange has only one of the two
        choices += [group for (style, _), group in groups.items() if style == "said" and group[0].speaker][:1]
    choices = [choice for choice in choices if not _is_header(choice)] or choices
    return _with_others(_without_quotations(min(choices, key=_rank)), labels) if choices else []


def may_be_content(choice: list[Label]) -> bool:
    """Whether an answer could hold these labels itself, as it does "Ingredients:" and "Method:", or a quiz."""
    names = {label.name for label in choice}
    return (
        choice[0].style in ("colon", "bare", "ruled")
        and not any(map(platform_named, names))
        and not any(name in ("you", "me", "assistant") for name in names)
        and any(name in _COMMON_WORDS or name == "prompt" or not speaker_named(name) for name in names)
    )


def _without_quotations(choice: list[Label]) -> list[Label]:
    """Answers say "You said:" too. The page's own label is in the form of its first, and has an answer after it."""
    if choice[0].style != "said":
        return choice
    inline = next((label.inline for label in choice if label.speaker == "user"), False)
    alike = [label for label in choice if label.speaker != "user" or inline or not label.inline]
    kept = alike[:1]
    for label, following in zip(alike[1:], [*alike[2:], None], strict=False):
        if not (kept[-1].speaker != "user" and label.speaker == "user" and following and following.speaker == "user"):
            kept.append(label)
    return kept


def _rank(choice: list[Label]) -> tuple[int, int]:
    # A copy may start below the first prompt's label, so what stands above "ChatGPT said:" is that prompt.
    unlabelled_start = choice[0].style == "said" and choice[0].speaker == "assistant" and len(choice) > 1
    start = next((label.start for label in choice if label.speaker == "user"), choice[0].start)
    return -1 if unlabelled_start else start, -_exchanges(choice)


def _pairs(groups: dict[Key, list[Label]], labels: list[Label]) -> list[tuple[Key, Key]]:
    """The person's and the assistant's label, in every combination in which at least one name is known."""
    people = [key for key, group in groups.items() if group[0].speaker == "user"][:_CANDIDATES]
    assistants = [key for key, group in groups.items() if group[0].speaker == "assistant"][:_CANDIDATES]
    pairs = [(person, assistant) for person in people for assistant in assistants if person[0] == assistant[0]]
    paired = {style for (style, _), _ in pairs}
    pairs += [(handle, key) for key in assistants if key[0] not in paired and (handle := _partner(key, labels, -1))]
    pairs += [(key, name) for key in people if key[0] not in paired and (name := _partner(key, labels, 1))]
    return pairs or [(person, key) for person in people for key in assistants if key[1] not in _COMMON_WORDS]


def _merged(prompts: list[Label], answers: list[Label]) -> list[Label]:
    both = [label._replace(speaker="user") for label in prompts] + [
        label._replace(speaker="assistant") for label in answers
    ]
    return sorted(both, key=lambda label: label.start)


def _exchanges(choice: list[Label]) -> int:
    return sum(one.speaker == "user" and two.speaker == "assistant" for one, two in pairwise(choice))


def _is_header(choice: list[Label]) -> bool:
    """An exporter's "User: Ada" and "Model: GPT-5" lines, above the chat."""
    return (
        len(choice) == 2
        and choice[1].inline
        and choice[1].start < _HEADER_CHARS
        and choice[1].start - choice[0].end < 80
    )


def _partner(known: Key, labels: list[Label], side: int) -> Key | None:
    """The unknown name, in the known one's style, that stands before (-1) or after (1) it most of the time."""
    style = known[0]
    alike = [label for label in labels if label.style == style][::side]
    if style == "bare" and not platform_named(known[1]) and known[1] not in ("you", "user"):
        return None
    seen: Counter[str] = Counter()
    stretch: set[str] | None = None
    for label in alike:
        if label.name == known[1]:
            stretch = set()
        elif stretch is not None and not label.speaker and label.name not in stretch:
            stretch.add(label.name)
            seen[label.name] += 1
    times = sum(label.name == known[1] for label in alike)
    for name, count in seen.most_common(1):  # of equals, the nearest
        # Once is proof only of a handle above a product's name, or of a custom assistant that "said".
        once = style == "said" or (style != "bare" and side < 0 and platform_named(known[1])) or "@" in name
        if count * 3 >= times * 2 and (count > 1 or once):
            return style, name
    return None


def _strangers(groups: list[list[Label]]) -> list[list[Label]]:
    """Two unknown names that take turns from the top. The one who speaks first is the person."""
    repeated = sorted(
        (group for group in groups if len(group) > 1 and group[0].style != "bare"), key=lambda g: g[0].start
    )
    for prompts, answers in pairwise(repeated):
        choice = _merged(prompts, answers)
        near_top = prompts[0].start < _HEADER_CHARS and prompts[0].style == answers[0].style
        if (
            near_top
            and prompts[0].speaker != "assistant"
            and _exchanges(choice) >= max(2, len(prompts) - 1, len(answers))
        ):
            return [choice]
    return []


def _with_others(choice: list[Label], labels: list[Label]) -> list[Label]:
    """Adds, in the same style, a system prompt at the top and another model that answers a prompt."""
    chosen = {label.start: label for label in choice}
    styles = {label.style for label in choice}
    following = {one.start: two.speaker for one, two in pairwise(choice)}
    result: list[Label] = []
    for label in labels:
        if label.start in chosen:
            result.append(chosen[label.start])
        elif label.style in styles:
            unanswered = result and result[-1].speaker == "user" and following.get(result[-1].start) != "assistant"
            if (label.speaker == "system" and not result) or (label.speaker == "assistant" and unanswered):
                result.append(label)
    return result
