import json

import httpx
import pytest

from pipeline.llm import transport
from tests.chats import chat
from toffee_app.cli import search
from toffee_app.search import background

KEY = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iLxY12"


def test_stdin_gets_one_array_for_each_line(toffee, library):
    result = toffee("search", "-", "--json", "--limit", 1, stdin="\ufeffwebhook\r\n\n数据库\n".encode())
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert [[hit["conversation"] for hit in hits] for hits in lines] == [["billing"], [], ["zh"]]


def test_a_hit_names_its_place_and_hides_secrets(toffee, library):
    library.add([chat(f"Is the quokka token {KEY} valid?", "No.", id="q", title="Token")])
    output = toffee("search", "quokka").stdout
    assert output.startswith("Token (messages, q, turn 0)\n  Is the quokka token [REDACTED:")
    assert KEY[4:12].lower() not in toffee("search", "quokka", "--json").stdout.lower()


def test_wrong_usage_and_empty_results_say_why(toffee, library):
    assert toffee("search").exit_code == 2
    assert "not a date" in toffee("search", "x", "--since", "soon").stderr
    assert "claude, messages" in toffee("search", "auth", "--platform", "bard").stderr


def test_no_library_is_created(toffee, toffee_home):
    assert "empty" in toffee("search", "anything").stderr
    assert not toffee_home.exists()


def test_rooms_can_be_browsed(toffee, library):
    rooms = [json.loads(line) for line in toffee("rooms", "--json", "--all").stdout.splitlines()]
    assert {"name": "billing", "exchanges": 1, "conversations": 1} in rooms
    assert "charges customers twice" in toffee("rooms", "billing").stdout
    assert "Similar rooms: billing" in toffee("rooms", "bill").stderr


@pytest.fixture
def sent(monkeypatch):
    """The requests to a model that describes the first exchange only, and misquotes it."""
    requests = []

    def post(endpoint, request, *others):
        requests.append(repr(request))
        entry = {"n": 1, "core": "Prevented duplicate payments", "detail": "never said", "rooms": ["Payment Flows"]}
        message = {"content": json.dumps({"exchanges": [entry]})}
        return httpx.Response(200, json={"choices": [{"message": message, "finish_reason": "stop"}]})

    monkeypatch.setattr(transport, "post", post)
    return requests


def test_nothing_goes_to_a_model_without_consent(toffee, library, sent):
    result = toffee("distil", "--llm", "llamacpp:test")
    assert (result.exit_code, sent) == (1, [])
    assert "7 exchanges" in result.stderr


def test_a_model_replaces_local_text_once_and_its_quotes_are_checked(toffee, library, searcher, sent):
    assert searcher.search("webhook")[0].core != "Prevented duplicate payments"
    result = toffee("distil", "billing", "--llm", "llamacpp:test", "--yes", "--json")
    first, second = map(json.loads, result.stdout.splitlines())
    assert (first["core"], first["rooms"]) == ("Prevented duplicate payments", ["payment-flows"])
    assert first["detail"] != "never said"
    assert "column type" in second["core"]
    assert "distilled locally: 1" in result.stderr
    toffee("distil", "billing", "--llm", "llamacpp:test", "--yes")
    assert len(sent) == 1
    assert "puppy" not in sent[0]
    assert searcher.search("duplicate payments", mode="distilled")[0].score > 0.5


def test_secrets_do_not_reach_a_model(toffee, library, sent):
    library.add([chat(f"Is {KEY} valid?", "No.", id="q")])
    toffee("distil", "q", "--llm", "llamacpp:test", "--yes")
    assert "REDACTED" in sent[0]
    assert KEY not in sent[0]


def test_a_hit_gives_a_short_id_that_packs_it(toffee, library):
    ids = ["3fa85f64-5717-4562-b3fc-2c963f66afa6", "3fa85f64-9999-4562-b3fc-2c963f66afa6"]
    library.add([chat("Name a volcano.", "Etna.", id=ids[0]), chat("Name a glacier.", "Aletsch.", id=ids[1])])
    assert "  toffee pack 3fa85f64-5\n" in toffee("search", "volcano").stdout
    assert "volcano" in toffee("pack", "3fa85f64-5").stdout


def test_in_a_terminal_keywords_answer_while_the_rest_is_indexed(toffee, library, monkeypatch):
    started = []
    monkeypatch.setattr(search, "_is_watched", lambda: True)
    monkeypatch.setattr(search, "_CHARACTERS_AT_ONCE", 0)
    monkeypatch.setattr(background, "start_detached", lambda: started.append(True))
    result = toffee("search", "webhook")
    assert ("charges customers twice" in result.stdout, "keywords only" in result.stderr) == (True, True)
    assert started == [True]
    background.index_alone()
    result = toffee("search", "dog")
    assert ("puppy" in result.stdout, result.stderr) == (True, "")
