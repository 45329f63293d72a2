import json

import pytest
from msgspec.structs import replace

from bundles.model import Passage
from bundles.render import render
from tests.model_server import answer, error
from tests.toffee_app.check.venue import KNOWING, MESSAGES, QUESTIONS, SINGERS, VENUE, answers, as_copied
from tests.toffee_app.shop import save_chat
from toffee_app.check.reconstruction import Reconstruction
from toffee_app.check.report import check
from toffee_app.errors import ToffeeError
from toffee_app.handoff.packing import pack
from toffee_app.library.store import Library
from toffee_app.review.session import Review

LLM = ("--llm", "openai:test", "--yes")
FILLER = [f"Row {n} has {n + 3} altos, who rehearse piece {n * 7} on weekday {n % 5}. " * 6 for n in range(30)]


@pytest.fixture
def test(source, bundle):
    return Reconstruction(bundle, check(bundle, [source]).chats)


def reader(picks=KNOWING):
    return lambda request: answer(answers(request.prompt, picks))


def test_the_writer_sees_only_the_source_and_the_reader_only_the_bundle(checking, server, bundle):
    bundle = replace(bundle, items=[item for item in bundle.items if item.turns != [3]])
    server.script(answer(QUESTIONS), reader())
    result = checking(bundle, *LLM)
    writer, answering = (request.prompt for request in server.requests)
    assert (result.exit_code, "Passed: a reader with only the bundle knew 2 of 2" in result.stdout) == (0, True)
    assert ("4,200" in writer, "Toffee hand-off" in writer) == (True, False)
    assert ("4,200" in answering, "Toffee hand-off" in answering) == (False, True)


@pytest.mark.parametrize(
    ("pick", "mark", "problem"),
    [
        (("Alder Lodge", "Alder Lodge costs 4,200 … weekend"), "wrong", "wrong answer"),
        (("", ""), "missed", "1 decision"),
        (("Birch Manor", ""), "missed", "1 decision"),
        (("Birch Manor", "We settled on Birch Manor."), "missed", "1 decision"),
    ],
)
def test_a_wrong_unknown_or_guessed_decision_fails(test, pick, mark, problem):
    quiz = test.quiz(as_copied(QUESTIONS))
    result = test.result(quiz, as_copied(answers(test.sheet(quiz), [pick, KNOWING[1]])))
    assert [each.mark for each in result.marked] == [mark, "right"]
    assert problem in result.problems[0]


@pytest.mark.parametrize("form", ["{letter}", "{lower})", "{letter}. Birch Manor", "birch manor"])
def test_a_choice_counts_however_it_is_written(test, form):
    quiz = test.quiz(json.dumps({"questions": [VENUE]}))
    letter = quiz.questions[0].right
    given = {"number": "1", "choice": form.format(letter=letter, lower=letter.lower()), "quote": KNOWING[0][1]}
    assert not test.result(quiz, json.dumps({"answers": [given]})).problems


def test_the_right_answer_has_no_fixed_place(test):
    quiz = test.quiz(json.dumps({"questions": [VENUE | {"question": f"Where, {n}?"} for n in range(12)]}))
    assert len({question.right for question in quiz.questions}) > 2


def test_a_question_needs_a_true_quote_and_a_choice_but_not_the_right_turn(test):
    unusable = [VENUE | {"quote": "We booked Cedar Barn."}, VENUE | {"wrong": ["birch manor"]}]
    quiz = test.quiz(json.dumps({"questions": [*unusable, SINGERS | {"turn": 99}]}))
    assert ([question.turn for question in quiz.questions], quiz.set_aside) == ([0], 2)
    with pytest.raises(ToffeeError, match="no usable question"):
        test.quiz(json.dumps({"questions": unusable}))


def test_a_long_chat_is_read_in_parts_and_the_last_word_wins(server, tmp_path):
    source = save_chat(tmp_path / "long.json", [*MESSAGES[:4], *FILLER, *MESSAGES[4:]])
    bundle = pack(source, budget=600)
    early = VENUE | {"right": "Alder Lodge", "wrong": ["Birch Manor"], "turn": 3, "quote": MESSAGES[3]}

    def model(request):
        if "<handoff-" in request.prompt:
            return reader()(request)
        return answer({"questions": [VENUE if "no rooms left" in request.prompt else early]})

    server.script(model)
    test, llm = Reconstruction(bundle, check(bundle, [source]).chats), server.model(window=4096)
    assert not test.run(llm).problems
    assert len(server.requests) == test.plan(llm).calls > 2
    assert early["question"] in server.requests[-2].prompt


def test_by_files_with_the_missed_turn_added(checking, tmp_path, monkeypatch):
    source = save_chat(tmp_path / "choir.json", [*MESSAGES[:2], *FILLER, *MESSAGES[2:]])
    piano = SINGERS | {"question": "What do both have?", "right": "A piano", "turn": 1, "quote": "Both have a piano."}
    bundle = pack(source, budget=150)
    assert "piano" not in render(bundle)
    assert checking(bundle, "--request").stdout.startswith("A person is moving")
    (questions := tmp_path / "questions.txt").write_text(as_copied({"questions": [piano]}), encoding="utf-16")
    sheet = checking(bundle, "--questions", questions).stdout
    assert ("Toffee hand-off" in sheet, "Both have a piano" in sheet) == (True, False)
    options, reply = ("--questions", questions, "--answers", "-"), as_copied(answers(sheet, [("", "")]))
    offered = checking(bundle, *options, stdin=reply)
    assert (offered.exit_code, "--add pins turn 1" in offered.stderr) == (1, True)
    assert "piano" not in render(pack(source, budget=150))
    assert "Pinned turn 1" in checking(bundle, *options, "--add", stdin=reply).stderr
    assert "Both have a piano" in render(pack(source, budget=150))


def test_through_the_clipboard_a_slip_is_asked_for_again(checking, bundle, monkeypatch):
    copied = []
    steps = iter(
        [lambda: copied[-1], lambda: "Sorry?", lambda: as_copied(QUESTIONS), lambda: as_copied(answers(copied[-1]))]
    )
    monkeypatch.setattr("toffee_app.handoff.clipboard.copy", lambda text: copied.append(text) or "Copied.")
    monkeypatch.setattr("toffee_app.handoff.clipboard.paste", lambda: next(steps)())
    assert checking(bundle, "--paste").exit_code == 2
    monkeypatch.setattr("toffee_app.cli.check._is_interactive", lambda: True)
    result = checking(bundle, "--paste", stdin="\n" * 4)
    assert (result.exit_code, "2 of 2 right" in result.stdout) == (0, True)
    assert ("own request" in result.stderr, "not the JSON" in result.stderr) == (True, True)
    assert (checking(bundle, "--copy").exit_code, copied[-1]) == (0, copied[0])


def test_nothing_unagreed_is_sent_and_a_failed_call_is_no_pass(checking, server, bundle):
    assert (checking(bundle, *LLM[:2], stdin="y\n").exit_code, server.requests) == (1, [])
    server.script(error(401))
    result = checking(bundle, *LLM)
    assert (result.exit_code, "Passed" in result.stdout, len(server.requests)) == (1, False, 1)


@pytest.mark.parametrize(("last_turn", "calls"), [(None, 0), (len(MESSAGES), 2)])
def test_an_unredacted_bundle_is_sent_only_if_its_turns_hold_no_secret(checking, server, source, last_turn, calls):
    save_chat(source, [*MESSAGES, "DB_PASSWORD=Vx9" + "!kq27Lm", "OK."])
    server.script(answer(QUESTIONS), reader())
    result = checking(pack(source, redact=False, turns=slice(last_turn)), *LLM)
    assert (len(server.requests), "may hold secrets" in result.stderr) == (calls, not calls)


def test_what_was_dropped_after_packing_is_not_sent_or_brought_back(checking, server, source, bundle):
    with Library() as library:
        library.add(source)
        Review.open(library, [bundle.sources[0].id]).change_passage("drop", Passage(0, 0, MESSAGES[0].index(" There")))
    server.script(answer(QUESTIONS), reader([KNOWING[0], ("", "")]))
    assert "Pinned turn 0" in checking(bundle, *LLM, "--add").stderr
    assert not any("weekend in June" in request.prompt for request in server.requests)
    assert "weekend in June" not in render(pack(source))
