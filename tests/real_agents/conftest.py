import os
from pathlib import Path

import pytest

from tests.real_agents.machine import Machine, isolation

_MACHINE_WIDE_SETTINGS = ("/etc/claude-code", "/etc/codex", "/etc/gemini-cli")


@pytest.fixture
def machine(tmp_path):
    if not (agents := os.environ.get("TOFFEE_TEST_AGENTS")):
        pytest.skip('needs the real coding agents: eval "$(.ci/agents)"')
    if not (isolated := isolation()):
        pytest.skip("the real coding agents run only in a network namespace, which needs Linux, unshare and ip")
    if found := [folder for folder in _MACHINE_WIDE_SETTINGS if Path(folder).exists()]:
        pytest.skip(f"the real coding agents would read this machine's own settings in {found[0]}")
    return Machine(tmp_path.resolve(), agents, isolated)
