from tests.chats import chat
from tests.model_server import answer, finding, server  # noqa: F401
from toffee_app.library.store import Library
from toffee_app.memory import projects


def test_what_a_checked_model_wrote_goes_in_once_the_person_agrees(toffee, server):  # noqa: F811
    with Library() as library:
        library.add([chat("Hmm, the ledger had better be append-only then.", "Fine.")])
    server.script(answer([finding(0, "the ledger had better be append-only", "The ledger is append-only")]))
    feed = ("memory", "feed", "shop", "chat", "--llm", "openai:test")
    assert (toffee(*feed).exit_code, server.requests) == (1, [])
    toffee(*feed, "--yes")
    assert [item.text for item in projects.get("shop").active] == ["The ledger is append-only"]
