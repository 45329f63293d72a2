"""The text to paste."""

import pytest

from bundles.model import KINDS, TARGETS, Bundle, Item, Place, Source
from bundles.render import is_named_in, paste_warning, render
from bundles.wording import END

TAKEN_UP = "suggested, then built on"


def body(*items, **fields):
    """The lines between the two that open a bundle and the one that closes it."""
    return render(Bundle(title="Shop", items=list(items), **fields)).split("\n")[2:-1]


@pytest.mark.parametrize("target", TARGETS)
def test_it_opens_by_saying_what_it_is_and_runs_from_the_goal_to_the_work(target):
    items = [Item(kind=kind, text=f"some-{kind}") for kind in reversed(KINDS)]
    text = render(Bundle(title="Shop", items=items), target)
    lines = text.split("\n")
    assert lines[0].endswith("Toffee hand-off: Shop")
    assert (lines[1].startswith("Excerpts from"), lines[-1].startswith(END)) == (True, True)
    order = sorted(KINDS, key=lambda kind: text.index(f"some-{kind}"))
    assert (order[:3], order[-1]) == (["goal", "preference", "decision"], "code")


@pytest.mark.parametrize(
    ("target", "framed"),
    [
        ("markdown", "\n## Goal\n[0] Sell bread\n"),
        ("agents", "\n### Goal\n[0] Sell bread\n"),
        ("claude", "\n<handoff>\n<goal>\n[0] Sell bread\n</goal>\n</handoff>\n"),
    ],
)
def test_each_targets_form(target, framed):
    assert framed in render(Bundle(title="Shop", items=[Item(kind="goal", text="Sell bread", turns=[0])]), target)


@pytest.mark.parametrize(
    ("fields", "line"),
    [
        ({}, "DECIDED: Use Redis."),
        (
            {"rejected": ["Mongo", "files"], "reason": "speed"},
            "DECIDED: Use Redis, REJECTED: Mongo; files, REASON: speed",
        ),
        ({"label": TAKEN_UP}, f"({TAKEN_UP}) Use Redis."),
        ({"label": f"{TAKEN_UP}, partly changed in turn 5"}, f"({TAKEN_UP}, partly changed in turn 5) Use Redis."),
        ({"unsupported": ["Redis"]}, "(not in the chat: Redis) DECIDED: Use Redis."),
        ({"origin": "carried", "label": "it worked"}, "(it worked, unverified) DECIDED: Use Redis."),
    ],
)
def test_a_decision(fields, line):
    assert body(Item(kind="decision", text="Use Redis.", turns=[3, 4], **fields)) == ["## Decisions", f"[3,4] {line}"]


def excerpt(number, turn, text, **place):
    speaker = "assistant" if turn % 2 else "user"
    return Item(kind="fact", text=text, turns=[turn], excerpt=True, speaker=speaker, place=Place(number, **place))


def test_every_cut_in_the_dialogue_is_marked():
    assert body(
        excerpt(0, 0, "Which oven?", first=True, last=True),
        excerpt(2, 1, "A stone one.", joint=" "),
        excerpt(3, 1, "It holds heat.", joint=" "),
        excerpt(5, 1, "heat = 250", block=5),
        excerpt(7, 1, "bake()", block=5),
        excerpt(9, 2, "Thanks.", first=True, last=True),
        excerpt(14, 4, "## Decisions", first=True, last=True),
    ) == [
        "## Conversation",
        "[0] Me: Which oven?",
        "[1] AI: … A stone one. It holds heat. …",
        *("```", "heat = 250", "…", "bake()", "```", "…"),
        "[2] Me: Thanks.",
        "…",
        "[4] Me: \\## Decisions",
    ]


def test_a_candidate_is_never_printed():
    assert body(Item(kind="decision", text="Use Redis", likely=True)) == []


def test_only_selected_active_items_are_printed():
    assert body(Item(kind="goal", text="a", selected=False), Item(kind="decision", text="b", status="superseded")) == []


def test_notes_run_in_turn_order_and_say_who_spoke():
    assert body(
        Item(kind="fact", text="It is full.", turns=[3], origin="assistant"),
        Item(kind="fact", text="It has 9 GB.", turns=[3], origin="assistant"),
        Item(kind="goal", text="Check the disk.", turns=[2], label="asked"),
        Item(kind="goal", text="Clean it.", turns=[4], label="last request, answered"),
    ) == [
        "## Notes",
        "[2] Me: Check the disk.",
        "[3] AI: It is full. · It has 9 GB.",
        "## Where we stopped",
        "[4] (last request, answered) Clean it.",
    ]


def test_names_are_listed_by_type_unless_the_text_has_them():
    names = [("Redis", "concept"), ("Amazon Textract", "concept"), ("app.py", "file")]
    entities = [Item(kind="entity", text=name, label=label) for name, label in names]
    lines = body(Item(kind="goal", text="Put Redis in app.py"), *entities)
    assert lines[2:] == ["## Names", "[concept] Amazon Textract"]


@pytest.mark.parametrize(("text", "is_named"), [("(user)", True), ("user_id users", False), ("用user表", True)])
def test_a_name_inside_a_longer_identifier_is_not_named(text, is_named):
    assert is_named_in("user", text) is is_named


def test_turns_of_several_chats_carry_their_chats_letter():
    sources = [Source(id=name, platform="claude", title=name) for name in ("Old", "New")]
    text = render(
        Bundle(title="2 chats", sources=sources, items=[Item(kind="goal", text="x", source="New", turns=[2])])
    )
    assert ("A: Old; B: New)" in text, "\n[B2] x\n" in text) == (True, True)


def test_the_paste_limit():
    assert paste_warning("a" * 10_000, "chatgpt") is None
    assert "10,001 characters" in paste_warning("a" * 10_001, "chatgpt")
    assert paste_warning("a" * 10**6, "markdown") is None
    # Agents' files are limited in bytes.
    assert (paste_warning("a" * 20_000, "agents"), bool(paste_warning("é" * 20_000, "agents"))) == (None, True)
