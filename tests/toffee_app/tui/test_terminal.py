"""The journey through a real terminal, on a tmux server of the test's own."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time

import pytest

from bundles.render import render
from tests.toffee_app.tui.driving import PATIENCE
from toffee_app.handoff.sources import sample_export

pytestmark = pytest.mark.skipif(not shutil.which("tmux") or sys.platform != "linux", reason="needs tmux on Linux")


@pytest.fixture
def tmux():
    # With no display, the copy goes to tmux's buffer and not to the developer's clipboard.
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "WSL_DISTRO_NAME", "TMUX", "NO_COLOR", "XDG_CONFIG_HOME")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    with tempfile.TemporaryDirectory() as folder:  # a socket's path must be short

        def run(*arguments):
            command = ["tmux", "-u", "-f", os.devnull, "-S", f"{folder}/socket", *arguments]
            return subprocess.run(command, env=environment, capture_output=True, encoding="utf-8").stdout

        yield run
        run("kill-server")


def start(tmux, home, variables=""):
    app = f"HOME={shlex.quote(str(home))} {variables} {shlex.quote(sys.executable)} -m toffee_app"
    tmux("new-session", "-d", "-x", "80", "-y", "24", "sh", "-c", f"{app}; echo ended with $?; read line")

    def sees(words):
        deadline = time.monotonic() + PATIENCE
        while words not in (screen := tmux("capture-pane", "-p")):
            assert time.monotonic() < deadline, screen
            time.sleep(0.1)

    sees("How to get an export")
    return sees


def colours(tmux):
    return re.findall(r"\x1b\[(?:\d+;)*(?:[349][0-8]|10[0-7])[;m]", tmux("capture-pane", "-p", "-e"))


def test_no_color_leaves_the_terminals_own_colours(tmux, tmp_path):
    start(tmux, tmp_path, "NO_COLOR=1")
    assert colours(tmux) == []


def test_from_a_dropped_export_to_the_clipboard(tmux, empty_library, tmp_path):
    sees = start(tmux, tmp_path)
    assert colours(tmux)
    tmux("set-buffer", shlex.quote(str(sample_export())))
    tmux("paste-buffer", "-p", "-d")
    sees("prompts whole")
    tmux("send-keys", "o", "3")
    sees("In your own words")
    tmux("send-keys", "Paint it green", "Enter")
    sees("◆ Paint it green")
    tmux("send-keys", "c")
    sees("tokens for any AI")
    tmux("send-keys", "q")
    sees("ended with 0")
    (past,) = empty_library.bundles.entries()
    assert tmux("show-buffer").strip() == render(empty_library.bundles.open(past.id)).strip()
    assert "DECIDED: Paint it green" in tmux("show-buffer")
    edits = empty_library.edits.of(empty_library.get(empty_library.entries()[0].id))
    assert [edit.action for edit in edits] == ["add"]
