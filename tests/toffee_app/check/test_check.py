import pytest
from msgspec.structs import replace

from bundles.model import Item, Passage
from tests.toffee_app.check.venue import MESSAGES, stale_decision
from tests.toffee_app.shop import save_chat
from toffee_app.check.report import check
from toffee_app.check.text import describe_report
from toffee_app.handoff.packing import pack
from toffee_app.keys import bundle_files
from toffee_app.library.store import Library
from toffee_app.review.session import Review


def changed(bundle, old, new):
    assert any(old in item.text for item in bundle.items)
    return replace(bundle, items=[replace(item, text=item.text.replace(old, new)) for item in bundle.items])


def test_matching_words_are_never_called_a_pass(checking, bundle):
    result = checking(bundle)
    assert result.exit_code == 0
    assert "The meaning was not tested" in result.stdout
    assert "pass" not in result.stdout.lower()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("3,900", "4,200"),  # a number from another turn
        ("32 singers", "3 singers"),
        ("Do not book", "Do book"),
        ("Join us at Birch Manor", "Join us at Alder Lodge"),
        ("singers < 32", "singers > 32"),
    ],
)
def test_a_changed_quote_fails(checking, bundle, old, new):
    result = checking(changed(bundle, old, new))
    assert (result.exit_code, "  wrong: [" in result.stdout) == (1, True)


def test_the_ais_words_do_not_pass_as_the_persons(source, bundle):
    assert check(replace(bundle, items=[replace(item, speaker="user") for item in bundle.items]), [source]).problems


@pytest.mark.parametrize(
    ("fields", "lacking", "fails"),
    [
        ({"text": "The choir sleeps at Birch Manor"}, [], False),
        ({"text": "The choir sleeps at Rowan Hall for 5,100"}, ["Rowan", "5,100"], True),
        ({"text": "It costs 5,100", "unsupported": ["5,100"]}, ["5,100"], False),
        ({"text": "It costs 5,100", "confirmed": True}, [], False),
        ({"text": "It costs 5,100", "origin": "review"}, [], False),
        ({"text": "The list is done (see Latest work)"}, [], False),
        ({"text": "Edited plan/venues.csv", "origin": "tool"}, [], False),
        ({"text": "Edited plan/rooms.csv", "origin": "tool"}, ["rooms.csv"], True),
    ],
)
def test_an_ai_may_reword_but_not_invent_unmarked(source, bundle, fields, lacking, fails):
    bundle.items.append(Item(kind="fact", source=bundle.sources[0].id, **{"origin": "model"} | fields))
    report = check(bundle, [source])
    assert {word for each in report.unsupported for word in each.words} - {"Hall"} == set(lacking)
    assert bool(report.problems) == fails


def test_a_decision_fails_when_the_chat_goes_on_with_what_it_rejects(checking, bundle):
    bundle.items.append(stale_decision(bundle))
    result = checking(bundle)
    assert result.exit_code == 1
    assert "[4] I phoned Alder Lodge and they have no rooms left." in result.stdout
    assert "goes on with Birch Manor" in result.stdout


@pytest.mark.parametrize("fields", [{"rejected": []}, {"confirmed": True}])
def test_a_decision_that_is_only_reopened_is_a_doubt(checking, bundle, fields):
    bundle.items.append(stale_decision(bundle, **fields))
    result = checking(bundle)
    assert (result.exit_code, "In doubt: 1 doubt" in result.stdout, "later: [4]" in result.stdout) == (0, True, True)


@pytest.mark.parametrize(
    ("stated", "doubts", "fails"),
    [
        ("Alder Lodge. REJECTED: Birch Manor.", 1, True),
        ("The venue is Alder Lodge.", 1, False),
        ("The venue is Birch Manor. REJECTED: Alder Lodge.", 0, False),
    ],
)
def test_a_summarys_decision_may_cite_the_turn_that_reverses_it(source, stated, doubts, fails):
    report = check(pack(source, summary=f"## Decisions\n- {stated}"), [source])
    assert (len(report.doubts), bool(report.problems)) == (doubts, fails)


def test_a_decision_that_stands_is_no_doubt(source, bundle):
    bundle.items.append(stale_decision(bundle, text="Birch Manor", rejected=["Alder Lodge"], turns=[4, 5]))
    report = check(bundle, [source])
    assert (report.doubts, report.problems) == ([], [])


def test_names_and_prompts_that_were_left_out_are_listed(source, bundle):
    assert check(bundle, [source]).entity_coverage == 1
    report = check(replace(bundle, items=[item for item in bundle.items if not {1, 2} & set(item.turns)]), [source])
    assert "left out: plan/venues.csv" in describe_report(report)
    assert "Prompts left out: 1 of 4\n  [2] Option 1" in describe_report(report)
    assert not report.problems


def test_an_empty_bundle_fails(source, bundle):
    assert "holds nothing" in check(replace(bundle, items=[]), [source]).problems[0]


def test_the_source_comes_from_the_library_or_is_asked_for(toffee, source, bundle, tmp_path):
    bundle_files.save(bundle, path := tmp_path / "choir.toffee")
    refused = toffee("check", path)
    assert (refused.exit_code, "--source" in refused.stderr) == (1, True)
    toffee("import", source)
    assert toffee("check", path).exit_code == 0


def test_another_conversation_does_not_pass_as_the_source(bundle, tmp_path):
    assert check(bundle, [save_chat(tmp_path / "other.json", ["How do I bake bread?", "With flour."])]).problems


@pytest.mark.parametrize("records_turns", [True, False])
def test_only_the_packed_turns_are_judged(source, records_turns):
    early = pack(source, turns=slice(1, 4))
    early.items.append(stale_decision(early))
    if not records_turns:
        early.sources[0].turns = None
    report = check(early, [source])
    assert (report.chats[0].turns, report.prompts, report.doubts, report.problems) == (range(1, 4), 1, [], [])


def test_a_chat_that_is_now_read_otherwise_gives_doubts_and_no_failure(bundle, tmp_path):
    shifted = ["Hello.", "Hello to you.", *MESSAGES[:-1], MESSAGES[-1].replace(" in June", "")]
    report = check(bundle, [save_chat(tmp_path / "again.json", shifted)])
    assert (len(report.unsupported), report.problems) == (1, [])
    assert "reads otherwise" in describe_report(report)


def test_each_of_several_chats_is_checked(source, shop):
    both = pack(source, shop)
    assert not check(both, [source, shop]).problems
    assert "wrong: [B6]" in describe_report(check(changed(both, "8443", "9443"), [source, shop]))


def test_what_was_dropped_is_neither_missing_nor_shown(source, bundle):
    bundle.items.append(stale_decision(bundle))
    with Library() as library:
        library.add(source)
        review = Review.open(library, [bundle.sources[0].id])
        review.change_passage("drop", Passage(4, 0, len(MESSAGES[4])))
    report = check(replace(bundle, items=[item for item in bundle.items if item.turns != [4]]))
    assert "phoned" not in describe_report(report)
    assert not report.missing_prompts


@pytest.mark.parametrize("name", ["architecture-03", "debugging-05", "learning-05"])
def test_real_bundles_do_not_fail(shared, name):
    path = shared / "eval" / "conv" / f"{name}.json"
    for summary in ("", (shared / "eval" / "summaries" / f"{name}.md").read_text(encoding="utf-8")):
        report = check(pack(path, summary=summary), [path])
        assert not report.problems, describe_report(report)


def test_a_bundle_of_the_first_release_does_not_fail(used_home):
    with Library() as library:
        bundle = library.bundles.open(library.bundles.entries()[0].id)
    report = check(bundle)
    assert (bundle.sources[0].turns, report.compared > 2, report.unsupported, report.problems) == (None, True, [], [])
