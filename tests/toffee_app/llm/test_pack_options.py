import pytest

from tests.model_server import answer, error, finding
from tests.toffee_app.shop import save_chat
from toffee_app import settings
from toffee_app.check.report import check
from toffee_app.handoff.packing import pack
from toffee_app.handoff.sources import read, sample_export
from toffee_app.keys import bundle_files
from toffee_app.library.store import Library
from toffee_app.review import feedback
from toffee_app.review.session import Review

FOUND = [finding(4, "We decided to use Dramatiq", "Dramatiq runs background jobs", rejected=["Celery"])]


@pytest.fixture
def terminal(monkeypatch):
    monkeypatch.setattr("toffee_app.cli.llm_options._is_interactive", lambda: True)


@pytest.mark.parametrize("provider", ["openai", "anthropic", "gemini", "ollama", "llamacpp"])
def test_each_provider_makes_a_bundle_that_passes_the_check(toffee, server, shop, tmp_path, provider):
    server.script(answer(FOUND, provider))
    result = toffee("pack", shop, "--llm", f"{provider}:test", "--yes", "--budget", 900, "-o", tmp_path / "out")
    assert "DECIDED: Dramatiq runs background jobs, REJECTED: Celery" in result.stdout
    assert result.stdout.count("DECIDED") == 1
    assert "1 kept, 0 dropped" in result.stderr
    bundle = bundle_files.load(tmp_path / "out")
    assert bundle.engine == f"{provider}:test"
    assert not check(bundle, [shop]).problems


def test_without_a_terminal_only_yes_is_consent(toffee, server, shop):
    result = toffee("pack", shop, "--llm", "openai:test", stdin="y\n")
    assert (result.exit_code, result.stdout, server.requests) == (1, "", [])
    assert all(part in result.stderr for part in (f"127.0.0.1:{server.server_port}", "tokens in 1 call", "--yes"))


@pytest.mark.parametrize(("typed", "calls"), [("y\n", 1), ("n\n", 0), ("\n", 0), ("", 0)])
def test_in_a_terminal_the_person_is_asked(toffee, server, shop, terminal, typed, calls):
    server.script(answer(FOUND))
    result = toffee("pack", shop, "--llm", "openai:test", stdin=typed)
    assert (len(server.requests), result.exit_code) == (calls, 1 - calls)


def test_the_setting_names_a_model_but_never_calls_it(toffee, server, shop):
    settings.save(llm="openai:test")
    server.script(answer(FOUND))
    assert (toffee("pack", shop, "--yes").exit_code, server.requests) == (0, [])
    assert toffee("pack", shop, "--llm", "--yes").exit_code == 0
    assert len(server.requests) == 1


def test_a_failure_prints_and_writes_no_bundle(toffee, server, shop, tmp_path):
    server.script(error(404, message="model not found"))
    result = toffee("pack", shop, "--llm", "ollama:test", "--yes", "-o", tmp_path / "out")
    assert (result.exit_code, result.stdout, (tmp_path / "out").exists()) == (1, "", False)
    assert "model not found" in result.stderr.splitlines()[-1]


@pytest.mark.parametrize("flags", [(), ("--no-redact",)])
def test_a_secret_that_a_later_turn_repeats_bare_is_not_sent(toffee, server, tmp_path, flags):
    secret = "Vx9" + "!kq27Lm"
    source = save_chat(tmp_path / "chat.json", [f"DB_PASSWORD={secret}", f"Type {secret} at the prompt."])
    toffee("pack", source, "--llm", "openai:test", "--yes", *flags)
    assert "at the prompt" in server.requests[0].prompt
    assert secret not in server.requests[0].prompt


def test_a_rating_changes_what_the_next_bundle_holds_until_reset():
    conversation = next(read(sample_export()))

    def facts():
        bundles = [pack(conversation, budget=f"{share}%") for share in (30, 40, 50, 60)]
        return sum(item.selected and item.kind == "fact" for bundle in bundles for item in bundle.items), bundles[0]

    before, bundle = facts()
    for number in range(5):
        bundle.title = f"Attempt {number}"
        feedback.rate(bundle, understood=False, missing=["fact"])
    assert facts()[0] > before
    feedback.reset()
    assert facts()[0] == before


def test_an_edit_in_one_conversation_changes_the_ranking_of_another(tmp_path):
    source = save_chat(tmp_path / "chat.json", ["Why does shop/cart.py lose its total?", "It is reset on login."])

    def best_entity():
        return max(item.score for item in pack(source, budget=900).items if item.kind == "entity")

    before = best_entity()
    with Library() as library:
        library.add(save_chat(tmp_path / "other.json", ["Why does src/app.py fail in Django?", "Look at `urls.py`."]))
        review = Review.open(library, [library.entries()[0].id])
        review.drop(review.by_kind()["entity"][0].id)
    assert best_entity() == pytest.approx(before * feedback.weights()["entity"], rel=0.01)
    assert best_entity() < before


def test_about_packs_the_conversations_on_a_subject(toffee, shop, tmp_path):
    toffee("import", shop, save_chat(tmp_path / "bread.json", ["How long should sourdough proof?", "Overnight."]))
    result = toffee("pack", "--about", "background jobs", "--budget", 900)
    assert ("Dramatiq" in result.stdout, "sourdough" in result.stdout) == (True, False)
    assert result.stderr.count("Packing") == 1


def test_about_names_its_choice_without_a_secret_that_only_a_later_turn_gives_away(toffee, tmp_path):
    messages = ["Sourdough wiki rejects Zq7vLm29xTpw", "What is that?", "The password is Zq7vLm29xTpw", "Reset it."]
    toffee("import", save_chat(tmp_path / "wiki.json", messages))
    result = toffee("pack", "--about", "sourdough wiki")
    assert "Packing 'Sourdough wiki rejects [REDACTED" in result.stderr
    assert "Zq7vLm29xTpw" not in result.stdout + result.stderr


def test_profile_is_added_only_on_request_and_passes_the_check(toffee, shop, tmp_path):
    assert toffee("memory", "add", "profile", "Answer in British English").exit_code == 0
    assert "British" not in toffee("pack", shop, "--budget", 900).stdout
    assert "British" in toffee("pack", shop, "--budget", 900, "--profile", "-o", tmp_path / "out").stdout
    assert not check(bundle_files.load(tmp_path / "out"), [shop]).unsupported


def test_last_packs_this_folders_latest_session(toffee, tmp_path, monkeypatch):
    project = tmp_path / "project"
    project.mkdir()
    monkeypatch.chdir(project)
    for variable in ("HOME", "USERPROFILE", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"):
        monkeypatch.setenv(variable, str(tmp_path))
    assert "no session" in toffee("pack", "--last").stderr
    history = "# aider chat started at 2026-01-05 10:00:00\n\n#### Let's use Dramatiq for jobs.\n\nDone.\n"
    (project / ".aider.chat.history.md").write_text(history)
    assert "Dramatiq" in toffee("pack", "--last", "--budget", 500).stdout
