"""The whole path against llama.cpp. Switch it on with: eval "$(.ci/local-model)"

The model is far too small to judge quality by. This shows that a real server takes our requests and obeys our schemas.
"""

import os
import socket
import subprocess
import time
from contextlib import suppress

import httpx
import pytest

from pipeline.llm.call import Call
from pipeline.llm.errors import CutOff, TooLong
from pipeline.llm.findings import Findings
from tests.toffee_app.shop import save_chat
from toffee_app.keys import bundle_files
from toffee_app.llm import models as llm

PROGRAM, MODEL = os.environ.get("TOFFEE_TEST_LLAMA_SERVER"), os.environ.get("TOFFEE_TEST_GGUF")
WINDOW = 2048
SAID = "I am building a notes app with SQLite."

pytestmark = pytest.mark.skipif(not (PROGRAM and MODEL), reason="needs the variables that .ci/local-model prints")


@pytest.fixture
def llama(tmp_path):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --ctx-size {WINDOW} --parallel 1 --threads 1 --threads-batch 1"
    one_thread = {"OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
    log = tmp_path / "llama.log"
    with log.open("w") as output:
        command = [PROGRAM, "--model", MODEL, "--flash-attn", "off", *options.split()]
        process = subprocess.Popen(command, env=os.environ | one_thread, stdout=output, stderr=output)
    try:
        url, deadline = f"http://127.0.0.1:{port}", time.monotonic() + 60
        while not is_ready(url):
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        yield url
    finally:
        process.kill()
        process.wait()


def is_ready(url):
    with suppress(httpx.TransportError):
        return httpx.get(f"{url}/health", trust_env=False).is_success
    return False


def test_pack_quiz_and_failures_on_a_real_server(toffee, llama, tmp_path, monkeypatch):
    monkeypatch.setattr("pipeline.llm.chunks._TOKENS_PER_FINDING", 500)  # one finding a reply, to keep this short
    source, path = save_chat(tmp_path / "chat.json", [SAID]), tmp_path / "notes.toffee"
    options = ("--llm", "llamacpp", "--llm-url", llama, "--llm-window", WINDOW, "--yes")

    packed = toffee("pack", source, "--budget", 500, "-o", path, *options)
    assert packed.exit_code == 0, packed.stderr
    bundle = bundle_files.load(path)
    (item,) = (item for item in bundle.items if item.origin == "model")
    assert (bundle.engine, item.turns) == ("llamacpp:default", [0])
    assert item.text in packed.stdout
    assert "calls: 0 answered" in toffee("pack", source, *options).stderr

    checked = toffee("check", path, "--source", source, *options)
    assert "Reconstruction test" in checked.stdout or "no usable question" in checked.stderr, checked.stderr

    client = llm.model("llamacpp", url=llama).client
    with pytest.raises(CutOff):
        client.ask(Call("Take notes.", SAID, Findings, reply_tokens=2, most_entries=1))
    with pytest.raises(TooLong) as overflow:
        client.ask(Call("Take notes.", "word " * 3000, Findings, reply_tokens=100, most_entries=1))
    assert overflow.value.window == WINDOW
