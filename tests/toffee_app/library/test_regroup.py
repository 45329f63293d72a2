import pytest

from tests.chats import chat
from tests.toffee_app.library.exports import contents, gemini, hits, rows
from toffee_app.errors import ToffeeError


def prompts(library):
    return sorted(turns[::2] for turns in contents(library).values())


def test_a_split_survives_a_reimport_and_new_turns_go_to_the_last_part(library):
    library.add([gemini("g", 1, 2, 3)])
    _, tail = library.split("g", 3)
    assert rows(library, "SELECT id, conversation, first_turn FROM exchanges ORDER BY id") == [
        (1, "g", 0),
        (2, tail, 0),
        (3, tail, 2),
    ]
    assert library.add([gemini("g", 1, 2, 3)]).unchanged == 1
    assert library.add([gemini("g", 1, 2, 3, 4)]).ids == ["g", tail]
    assert prompts(library) == [["ask1"], ["ask2", "ask3", "ask4"]]
    assert hits(library, "reply4") == [(tail, 4)]


def test_a_join_survives_a_reimport(library):
    library.add([gemini("a", 1, 2), gemini("b", 7)])
    assert library.join(["b", "a"]) == "a"
    library.add([gemini("a", 1, 2), gemini("b", 7, 8)])
    assert prompts(library) == [["ask1", "ask2", "ask7", "ask8"]]
    assert [turn.index for turn in library.get("a").turns] == list(range(8))


def test_a_join_after_an_unanswered_prompt_survives_a_reimport(library):
    export = [gemini("a", 1), gemini("b", 7)]
    del export[0].turns[1]
    library.add(export)
    library.join(["a", "b"])
    assert library.add(export).unchanged == 2
    library.split("a", 1)
    library.add(export)
    assert sorted(contents(library).values()) == [["ask1"], ["ask7", "reply7"]]


def test_a_split_can_be_joined_and_split_again(library):
    library.add([gemini("g", 1, 2)])
    library.join(library.split("g", 2))
    assert library.get("g") == gemini("g", 1, 2)
    library.split("g", 2)
    library.add([gemini("g", 1, 2)])
    assert prompts(library) == [["ask1"], ["ask2"]]


@pytest.mark.parametrize("part", [0, 1])
def test_a_deleted_part_returns_with_the_export_and_nothing_doubles(library, part):
    library.add([gemini("g", 1, 2)])
    library.delete([library.split("g", 2)[part]])
    for _ in range(2):
        library.add([gemini("g", 1, 2)])
    assert sorted(prompt for part in prompts(library) for prompt in part) == ["ask1", "ask2"]


def test_refusals_change_nothing(library):
    library.add([gemini("g", 1, 2), chat("a", "b", "c", "d")])
    before = contents(library)
    for attempt, cause in (
        (lambda: library.split("g", 1), "after its first"),
        (lambda: library.split("g", 99), "after its first"),
        (lambda: library.split("chat", 2), "Only Gemini"),
        (lambda: library.join(["g", "g"]), "at least two"),
    ):
        with pytest.raises(ToffeeError, match=cause):
            attempt()
    assert contents(library) == before
