import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parsers.copied.split import Split
from parsers.errors import ParseError
from parsers.reader import guessed_split, read_text

SPLIT = Split.of("Recents\nTax", [("user", "Which wood?"), ("assistant", "Larch.\nHow much?\nTwo planks.")], "Fast")


def turns(split):
    return [(turn.role, turn.content) for turn in split.conversation().turns]


def test_only_a_guess_has_a_split_and_it_gives_what_reading_gives(tmp_path):
    text = "Which wood lasts outdoors?\n\nLarch does.\n"
    assert guessed_split(text).conversation() == next(read_text(text, print))
    (tmp_path / "chat.txt").write_text(text)
    assert guessed_split(tmp_path / "chat.txt") == guessed_split(text)
    assert guessed_split("You: Which wood?\nAI: Larch.") is None
    assert guessed_split("") is None


def test_a_missed_prompt_is_split_out_and_joined_again():
    mended = SPLIT.split(4).split(5)
    assert turns(mended)[1:] == [("assistant", "Larch."), ("user", "How much?"), ("assistant", "Two planks.")]
    assert mended.join(4).join(5) == SPLIT


def test_edges_are_trimmed_and_brought_back():
    assert turns(SPLIT.trim_top(1).trim_bottom(3)) == [("user", "Tax\nWhich wood?"), ("assistant", "Larch.")]
    whole = SPLIT.restore_top().restore_bottom()
    assert "\n".join(message.text for message in whole.messages) == "\n".join(SPLIT.lines)
    assert [message.text for message in whole.split(2).messages][:2] == ["Recents\nTax", "Which wood?"]


def test_a_split_with_no_prompt_is_refused():
    with pytest.raises(ParseError, match="No message is yours"):
        SPLIT.flip(2).conversation()


@settings(derandomize=True, max_examples=100)
@given(st.lists(st.tuples(st.sampled_from(["trim_top", "trim_bottom", "flip", "split", "join"]), st.integers(-1, 8))))
def test_no_operation_loses_or_repeats_a_kept_line(operations):
    split = SPLIT
    for name, line in operations:
        split = getattr(split, name)(line)
    covered = [line for message in split.messages for line in range(message.start, message.end)]
    assert covered == list(range(split.top, split.bottom)) != []
