"""No planted secret reaches a request, a message, an error or the cache. Every secret here is made up."""

import json
import re
import string
from contextlib import suppress

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from parsers.model import ToolCall, Turn
from pipeline.llm.endpoint import PROVIDERS
from pipeline.llm.errors import ModelError
from tests.chats import chat
from tests.model_server import answer, error, finding
from tests.toffee_app.shop import MESSAGES
from toffee_app.check.reconstruction import Reconstruction
from toffee_app.check.report import check
from toffee_app.errors import ToffeeError
from toffee_app.handoff.packing import pack
from toffee_app.llm import cache as llm_cache

PIECE = 10  # characters of a secret that count as a leak, since a chunk or an excerpt could cut one
FILLER = " ".join(f"Shelf {number} holds tulips." for number in range(120))
FORMS = (
    "gh" + "p_{}",
    "sk-" + "ant-api03-{}",
    "DB_PASSWORD={}",
    'connect(password="{}")',
    "postgres://app:{}@db.internal/shop",
    "my password is {}",
)
PLACES = ("user", "assistant", "attachment", "code", "command", "output", "title", "instructions", "unpacked")

noise = st.randoms(use_true_random=True).map(
    lambda random: "aZ7" + "".join(random.choices(string.ascii_letters + string.digits, k=33))
)
plants = st.tuples(*(st.tuples(noise, st.sampled_from(FORMS), st.just(place)) for place in PLACES))


def planted(plants):
    """Each secret stands once where it can be known for one, and then bare, where only that gives it away."""
    conversation = chat("Hello.", "Hello.", *MESSAGES, FILLER)
    turns = conversation.turns
    for secret, form, place in plants:
        marked = form.format(secret)
        bare = secret if re.search("[= :]", form) else marked
        if place == "title":
            conversation.title += f" {marked} "
        elif place == "instructions":
            conversation.instructions.append(marked)
        elif place == "unpacked":
            turns[0].content += f"\n{marked}"
        elif place == "command":
            turns.append(Turn("tool", "", len(turns), tool=ToolCall("Bash", f"run {marked}", ok=True)))
        elif place == "output":
            turns.append(Turn("tool", marked, len(turns), tool=ToolCall("Bash", "cat .env", ok=True)))
        elif place == "code":
            turns.append(Turn("assistant", f"Run this:\n\n```sh\nstart_server\n{marked}\n```", len(turns)))
        else:
            turns.append(Turn(place, marked, len(turns)))
        turns.append(Turn("user", f"Let's use {bare} for the staging login.", len(turns)))
    return conversation


def parrot(provider):
    """Reports every line that it is sent, so that whatever reaches it also reaches the notes and the cache."""

    def reply(request):
        if "Questions:" in request.prompt:
            return answer({"answers": [{"number": 1, "choice": "A", "quote": request.prompt}]}, provider)
        turns = re.findall(r" n=(\d+) from=\w+>\n(.*?)\n</turn", request.prompt, re.DOTALL)
        lines = [(int(turn), line[:200]) for turn, text in turns for line in text.split("\n") if line]
        if "Write the questions" in request.prompt:
            asked = [{"turn": turn, "question": line, "right": line, "quote": line} for turn, line in lines]
            return answer({"questions": [each | {"topic": "fact", "wrong": ["no"]} for each in asked]}, provider)
        return answer([finding(turn, line, kind=kind) for turn, line in lines for kind in ("fact", "code")], provider)

    return reply


@settings(max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(plants, noise, st.sampled_from(list(PROVIDERS)), st.booleans(), st.sampled_from([400, 401, 429, 500]))
def test_no_secret_reaches_a_request_an_error_or_the_cache(server, caplog, plants, key, provider, redact, status):
    conversation, told = planted(plants), []
    options = {"budget": 3000, "redact": redact, "turns": slice(2, None)}
    model = server.model(provider, key=key, window=2048, progress=told.append)
    llm_cache.clear()
    server.requests.clear()

    server.script(lambda request: error(status, message=f"Bad key {key} for {request.prompt[-300:]}"))
    try:
        pack(conversation, model=model, **options)
    except ModelError as failure:
        told.append(str(failure))
    assert "Bad key" in told[-1]

    server.script(parrot(provider))
    bundle = pack(conversation, model=model, **options)
    with suppress(ToffeeError):  # an unredacted bundle is refused
        Reconstruction(bundle, check(bundle, [conversation]).chats).run(model)

    sent = json.dumps([(request.path, request.body) for request in server.requests])
    cached = "".join(file.read_text() for file in llm_cache.folder().iterdir())
    assert "staging login" in sent
    assert "staging login" in cached
    assert not redact or "Questions:" in sent
    everything = "\n".join([sent, cached, *told, model.summary(), caplog.text])
    for secret in (key, *(plant[0] for plant in plants)):
        assert not any(secret[start : start + PIECE] in everything for start in range(len(secret) - PIECE + 1))
