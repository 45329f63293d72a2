import pytest

from tests.pipeline.summary.shop import FIRST, LATEST, LETTER, MESSAGES, kinds, printed, read, works


def fenced(code):
    return f"```python\n{code}\n```"


@pytest.mark.parametrize(
    "retyped",
    [
        fenced(LATEST),
        fenced(LATEST.replace("    ", "  ").replace('"', "'")),
        fenced(LATEST.replace('    logger.info("cart total computed")\n', "")),
        f"python\nCopy code\n{LATEST}",
        "- The total: `return round(amount, 2)`",
        "The total: amount -= cart.voucher.value",
        "- cart.py",
    ],
)
def test_retyped_or_named_code_gives_way_to_its_latest_version(retyped):
    assert [work.text for work in works(f"## Latest work\n{retyped}")] == [LATEST]


def test_a_line_that_only_an_earlier_version_has_chooses_that_version():
    summary = "## Latest work\n- The first total, which I went back to: `sum(line.price for line in cart.lines)`"
    assert [work.text for work in works(summary)] == [FIRST]
    assert LATEST not in printed(summary).partition("## Latest work")[2]


def test_a_lead_in_points_at_the_work_that_took_its_blocks_place():
    (item,) = read(f"## Open\nThe total is untested:\n{fenced(LATEST)}")
    assert (item.kind, item.text, item.turns) == ("open", "The total is untested: (see Latest work)", [5])
    assert not item.unsupported


def test_what_a_heading_says_of_a_block_is_kept():
    assert "On Latest code (untested):\n[5] (see Latest work)" in printed(
        f"## Latest code (untested)\n{fenced(LATEST)}"
    )


def test_a_short_block_joins_its_lead_in():
    assert kinds("## Failed\n- The server says:\n```\nKeyError: 'voucher'\n```") == [
        ("dead_end", "The server says: `KeyError: 'voucher'`")
    ]


def test_a_name_that_only_the_retyped_code_has_is_reported():
    summary = fenced(f"{LATEST}\n    apply_vat(21)")
    (item,) = read(summary)
    assert item.unsupported == ["apply_vat", "21"]
    assert [work.text for work in works(summary)] == [LATEST]


def test_code_that_the_chat_lacks_is_kept_and_marked():
    invented = "class Refund:\n    days = 14\n    fee = 0\n    method = 'original payment'"
    (work,) = works(fenced(invented))
    assert (work.text, work.note) == (invented, "retyped, and not all found in the chat")


def test_a_block_put_together_from_two_pieces_gives_way_to_both():
    other = (
        "def shipping_cost(parcel):\n    weight = parcel.weight_in_grams / 1000\n    return base_rate + weight * rate"
    )
    found = works(fenced(f"{LATEST}\n\n{other}"), *MESSAGES, "And shipping?", fenced(other))
    assert {work.text for work in found} == {LATEST, other}


@pytest.mark.parametrize("copy", [LETTER, "> " + LETTER.replace("\n", "\n> "), f"```\n{LETTER}\n```"])
def test_a_retyped_draft_gives_way_with_its_own_headings(copy):
    summary = f"## Goal\nA bicycle shop.\n\n## Latest draft\n{copy}\n\n## Failed\n- The total ignored quantities."
    assert [kind for kind, _ in kinds(summary)] == ["goal", "dead_end"]
    assert [work.text for work in works(summary)] == [LETTER]


def test_the_summarys_words_name_a_piece_that_has_no_name():
    summary = '## Latest work\n- Shipping letter, unsent: "Your bicycle has left our workshop"'
    assert ([(work.name, work.text) for work in works(summary)], read(summary)) == (
        [("Shipping letter, unsent", LETTER)],
        [],
    )


def test_a_draft_that_the_person_pasted_is_added_word_for_word():
    own = "Our bicycles are built by hand from recycled steel.\n\nEvery frame carries a lifetime promise of repair."
    (work,) = works('## Latest work\n- My blurb: "built by hand from recycled steel"', own, "Nice.", *MESSAGES)
    assert (work.text, work.turns) == (own, [0])
