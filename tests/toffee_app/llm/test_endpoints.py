"""Nothing here sends anything, except to the scripted server."""

import os
import socket
import sys

import pytest

from pipeline.llm.endpoint import PROVIDERS
from pipeline.llm.errors import ModelError
from tests.model_server import answer, error, finding
from toffee_app import settings
from toffee_app.errors import ToffeeError
from toffee_app.handoff.packing import pack
from toffee_app.llm import cache as llm_cache
from toffee_app.llm import models as llm

pytestmark = pytest.mark.usefixtures("server")


@pytest.mark.parametrize(
    ("provider", "typed", "url"),
    [
        ("ollama", "0.0.0.0", "http://127.0.0.1:11434"),
        ("ollama", ":8000", "http://127.0.0.1:8000"),
        ("ollama", "ollama.com", "https://ollama.com"),
        ("ollama", "box.test", "http://box.test:11434"),
        ("ollama", "http://localhost:11434/v1/", "http://localhost:11434"),
        ("ollama", "[::1]:11434/api/chat", "http://[::1]:11434"),
        ("llamacpp", " localhost:8080 ", "http://localhost:8080/v1"),
        ("openai", "router.test/api/v1/chat/completions", "https://router.test/api/v1"),
        ("anthropic", "https://gateway.test/v1", "https://gateway.test"),
        ("anthropic", "https://gateway.test/team/anthropic", "https://gateway.test/team/anthropic"),
    ],
)
def test_addresses_as_people_type_them(provider, typed, url):
    assert llm.endpoint(f"{provider}:m", url=typed).url == url


@pytest.mark.parametrize("url", ["ftp://box.test", "http://", "http://box.test:port", "http://[", "two words"])
def test_bad_addresses_are_refused(url):
    with pytest.raises(ToffeeError, match="address"):
        llm.endpoint("openai:m", url=url)


def test_names():
    assert llm.endpoint("Ollama:llama3.2:3b").name == "ollama:llama3.2:3b"
    assert llm.endpoint("llama.cpp").provider == "llamacpp"
    for name in ("gpt-4o", "openai", "openai:", "other:model", ""):
        with pytest.raises(ToffeeError, match="PROVIDER:MODEL"):
            llm.endpoint(name)
    settings.save(llm="ollama:qwen3")
    assert llm.endpoint().model == "qwen3"


def test_keys_come_from_the_variable_then_the_keyring(monkeypatch):
    def key():
        return llm.endpoint("gemini:m", url=PROVIDERS["gemini"].url).key

    with pytest.raises(llm.MissingKey, match="GEMINI_API_KEY"):
        key()
    monkeypatch.delenv("TOFFEE_HOME")
    monkeypatch.setattr("keyring.get_password", lambda service, name: f"{service}/{name}")
    assert key() == "toffee/gemini"
    monkeypatch.setenv("GEMINI_API_KEY", '"second"\r\n')
    assert key() == "second"
    monkeypatch.setenv("GOOGLE_API_KEY", "first")
    assert key() == "first"
    monkeypatch.setenv("GOOGLE_API_KEY", "fir\u200bst")
    with pytest.raises(ToffeeError, match="Copy it again"):
        key()


def test_the_advice_for_a_missing_key_needs_no_other_program():
    with pytest.raises(llm.MissingKey, match="when Toffee asks") as raised:
        llm.endpoint("openai:m", url=PROVIDERS["openai"].url)
    assert "keyring set" not in str(raised.value)


def test_ollamas_key_is_sent(server, shop, monkeypatch):
    monkeypatch.setenv("OLLAMA_API_KEY", "walnut")
    server.script(answer([finding(6, "deploy on Hetzner")], "ollama"))
    pack(shop, model=server.model("ollama"))
    assert server.requests[0].headers["authorization"] == "Bearer walnut"


@pytest.mark.parametrize(
    ("host", "is_own"), [("eu.api.openai.com", True), ("myapi.openai.com", False), ("api.openai.com.box.test", False)]
)
def test_openais_regional_hosts_are_its_own(host, is_own):
    endpoint = llm.endpoint("openai:m", url=host, key="a-key")
    assert (endpoint.is_vendors_own, endpoint.window) == (is_own, 128_000 if is_own else 32_768)


def test_a_slip_in_the_llm_setting_names_the_file():
    settings.save(llm="ollama")
    with pytest.raises(ToffeeError, match=r"settings\.toml as PROVIDER:MODEL"):
        llm.endpoint()


def test_the_place_warns_and_hides_credentials():
    endpoint = llm.endpoint("openai:m", url="http://me:" + "hunter2@box.test:8000", key="a-key")
    assert endpoint.place == "box.test:8000 (unencrypted)"
    assert "hunter2" not in repr(endpoint)
    assert "a-key" not in repr(endpoint)
    assert "cloud" in llm.endpoint("ollama:big-cloud").place.partition("(")[2]


def test_a_key_that_the_server_repeats_is_not_shown(server, shop):
    server.script(error(401, message="Unknown:\nwalnut"))
    with pytest.raises(ModelError, match="not accepted") as raised:
        pack(shop, model=server.model(key="walnut"))
    assert "walnut" not in str(raised.value)
    assert "\n" not in str(raised.value)


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS ignores a connection to a port that is only bound")
def test_a_server_that_is_not_running(shop):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(ModelError, match="is the server running"):
            pack(shop, model=llm.model("ollama:m", url=f"127.0.0.1:{unused.getsockname()[1]}"))


def test_cached_replies_are_private_and_give_way_when_damaged_old_or_cleared(server, shop):
    def calls():
        pack(shop, model=server.model(), budget=500)
        return len(server.requests)

    server.script(answer([finding(6, "deploy on Hetzner")]))
    assert calls() == calls() == 1
    (file,) = llm_cache.folder().iterdir()
    assert os.name == "nt" or file.stat().st_mode & 0o077 == 0
    file.write_bytes(b"\xff{")
    assert calls() == 2
    os.utime(file, (0, 0))
    assert calls() == 3
    llm_cache.clear()
    assert calls() == 4
