import re

import pytest
from msgspec.structs import replace

from bundles.model import Item
from tests.model_server import answer, error
from tests.toffee_app.shop import MESSAGES, save_chat
from toffee_app.check import quiz_session
from toffee_app.check.quiz import GAP, Question
from toffee_app.check.report import check
from toffee_app.check.text import describe_report
from toffee_app.handoff.packing import pack
from toffee_app.keys import bundle_files


@pytest.fixture
def bundle(shop):
    return pack(shop, budget=2000)


def without_decisions(bundle):
    return replace(bundle, items=[item for item in bundle.items if item.kind != "decision"])


def saved(bundle, tmp_path):
    bundle_files.save(bundle, tmp_path / "shop.toffee")
    return tmp_path / "shop.toffee"


def reader(quiz):
    """A model that finds an answer if it stands anywhere in what it was sent."""

    def reply(request):
        known = [question.answer if question.is_answered_in(request.prompt) else "?" for question in quiz.questions]
        return answer({"answers": [{"number": number, "answer": text} for number, text in enumerate(known, 1)]})

    return reply


def test_a_fresh_bundle_passes_and_the_quiz_comes_with_its_key(toffee, shop, bundle, tmp_path):
    result = toffee("check", saved(bundle, tmp_path), "--source", shop)
    report, quiz, key = re.split("^--- .*", result.stdout, flags=re.MULTILINE)
    assert result.exit_code == 0
    assert re.search(r"Decisions kept: ([1-9]) of \1", report)
    assert "Dramatiq" in key
    assert "Dramatiq" not in quiz


def test_a_bundle_without_its_decisions_fails(toffee, shop, bundle, tmp_path):
    result = toffee("check", saved(without_decisions(bundle), tmp_path), "--source", shop)
    assert result.exit_code == 1
    assert re.search(r"missing: \[.*Dramatiq", result.stdout)


def test_missing_entities_are_named(shop, bundle):
    report = check(replace(bundle, items=[item for item in bundle.items if "schema.sql" not in item.text]), [shop])
    assert "db/schema.sql" in [entity.text for entity in report.missing_entities]
    assert report.entity_coverage < 1


@pytest.mark.parametrize(
    ("fields", "lacking"),
    [
        ({"text": "Our staging server already listens on port 9443 behind the office firewall"}, ["9443"]),
        ({"text": "deploy on Hetzner", "turns": [0]}, ["deploy", "hetzner"]),
        ({"text": "deploy on Hetzner", "turns": [99]}, ["deploy", "hetzner"]),
        ({"text": "deploy on Hetzner", "reason": "cheap"}, ["cheap"]),
        ({"text": "Rent Azure machines", "origin": "model"}, ["rent", "azure", "machines"]),
        ({"text": "Deploy everything on Hetzner", "origin": "model"}, []),
        ({"text": "The staging server listens on port 443", "origin": "model"}, ["443"]),
        ({"text": "Deploy the staging server on Azure", "origin": "model"}, ["Azure"]),
        ({"text": "Rent Azure machines", "origin": "review"}, []),
        ({"text": "TRIED: deploy on Hetzner, RESULT: office firewall"}, []),
    ],
)
def test_words_must_stand_in_the_cited_turns(shop, bundle, fields, lacking):
    bundle.items.append(Item(kind="decision", source=bundle.sources[0].id, **{"turns": [6]} | fields))
    report = check(bundle, [shop])
    assert [word for each in report.unsupported for word in each.words] == lacking
    assert report.passed == (not lacking)


def test_the_source_comes_from_the_library_or_is_asked_for(toffee, shop, bundle, tmp_path):
    path = saved(bundle, tmp_path)
    refused = toffee("check", path)
    assert (refused.exit_code, "--source" in refused.stderr) == (1, True)
    toffee("import", shop)
    assert toffee("check", path).exit_code == 0


def test_another_conversation_does_not_pass_as_the_source(bundle, tmp_path):
    assert not check(bundle, [save_chat(tmp_path / "other.json", ["How do I bake bread?", "With flour."])]).passed


def test_only_the_packed_turns_are_judged(shop, bundle, tmp_path):
    decisions = check(pack(shop, turns=slice(4, None), budget=900), [shop]).decisions
    assert min(turn for decision in decisions for turn in decision.turns) == 4
    continued = save_chat(tmp_path / "later.json", [*MESSAGES, "Let's use Stripe for payments.", "Done."])
    assert not check(bundle, [continued]).missing_decisions


def test_the_quiz_ignores_the_bundle_and_gives_no_answer_away(shop, bundle):
    quiz = check(bundle, [shop]).quiz
    assert quiz == check(replace(bundle, items=[]), [shop]).quiz
    assert sum(question.topic == "decision" for question in quiz.questions) >= 2
    assert all(GAP in question.text and not question.is_answered_in(quiz.text()) for question in quiz.questions)


@pytest.mark.parametrize(
    ("given", "right"),
    [("1500", True), ("about 1,500 euros.", True), ("15000", False), ("", False), ("1500" + " or 9" * 20, False)],
)
def test_grading(given, right):
    assert Question("detail", 0, f"The budget is {GAP}", "1,500").accepts(given) == right


def test_a_model_takes_the_quiz_with_and_without_the_bundle(toffee, server, shop, bundle, tmp_path):
    quiz = check(bundle, [shop]).quiz
    server.script(reader(quiz))
    result = toffee("check", saved(bundle, tmp_path), "--source", shop, "--llm", "openai:test", "--yes")
    total = len(quiz.questions)
    assert result.exit_code == 0
    assert f"{total} of {total} right with the bundle, 0 of {total} without" in result.stdout
    assert ["DECIDED" in request.prompt for request in server.requests] == [True, False]
    assert "Both are mature" not in server.requests[1].prompt


def test_the_quiz_fails_without_decisions_even_if_their_names_remain(server, shop, bundle):
    quiz, gutted = check(bundle, [shop]).quiz, without_decisions(bundle)
    gutted.items += [Item(kind="entity", text=question.answer) for question in quiz.questions]
    server.script(reader(quiz))
    result = quiz_session.take(quiz, gutted, server.model())
    assert all(each.question.accepts(each.answer) for each in result.graded)
    assert "decisions" in result.problems[0]


def test_the_quiz_fails_if_guessing_does_as_well(server, shop, bundle):
    quiz = check(bundle, [shop]).quiz
    server.script(answer({"answers": [{"number": n, "answer": q.answer} for n, q in enumerate(quiz.questions, 1)]}))
    assert "no better" in quiz_session.take(quiz, bundle, server.model()).problems[0]


def test_nothing_unagreed_is_sent_and_a_failed_call_is_no_pass(toffee, server, shop, bundle, tmp_path):
    arguments = ("check", saved(bundle, tmp_path), "--source", shop, "--llm", "openai:test")
    assert (toffee(*arguments, stdin="y\n").exit_code, server.requests) == (1, [])
    server.script(error(401))
    result = toffee(*arguments, "--yes")
    assert (result.exit_code, "Passed" in result.stdout, len(server.requests)) == (1, False, 1)


@pytest.mark.parametrize(("last_turn", "calls"), [(None, 0), (len(MESSAGES), 1)])
def test_an_unredacted_bundle_is_sent_only_if_its_turns_hold_no_secret(toffee, server, tmp_path, last_turn, calls):
    source = save_chat(tmp_path / "leak.json", [*MESSAGES, "DB_PASSWORD=Vx9" + "!kq27Lm", "OK."])
    path = saved(pack(source, budget=2000, redact=False, turns=slice(last_turn)), tmp_path)
    result = toffee("check", path, "--source", source, "--llm", "openai:test", "--yes")
    assert (len(server.requests), "--no-redact" in result.stderr) == (calls, not calls)


def test_the_quiz_asks_for_a_word_that_matters_and_not_a_turn_of_phrase(tmp_path):
    messages = ["Let's make the opening a bit more believable.", "A believable opening, a bit shorter: believable now."]
    source = save_chat(tmp_path / "story.json", [*messages, "Why?", "Because."])
    assert check(pack(source, budget=500), [source]).quiz.questions[0].answer in ("opening", "believable")


@pytest.mark.parametrize("name", ["architecture-01", "debugging-05", "writing-05"])
def test_real_bundles_pass_and_fail_without_their_decisions(shared, name):
    path = shared / "eval" / "conv" / f"{name}.json"
    bundle = pack(path, budget="25%")
    report = check(bundle, [path])
    assert report.passed, describe_report(report)
    assert not report.decisions or not check(without_decisions(bundle), [path]).passed


def test_decisions_that_survive_only_as_goals_do_not_pass(shop, bundle):
    items = [replace(item, kind="goal") if item.kind == "decision" else item for item in bundle.items]
    assert "states none" in check(replace(bundle, items=items), [shop]).problems[0]
