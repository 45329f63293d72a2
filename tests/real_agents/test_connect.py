import json

import pytest

from tests.real_agents.machine import AGENTS

MEMORY = "Refunds go through the ledger queue"


def test_codex_keeps_trusting_the_persons_own_hook(machine):
    def trust():
        return {"toffee" in hook["command"]: hook["trustStatus"] for hook in machine.codex_hooks()}

    own = {"hooks": [{"type": "command", "command": "true"}]}
    machine.write(".codex/hooks.json", json.dumps({"hooks": {"SessionStart": [own]}}))
    machine.trust_codex_hooks()
    machine.toffee("connect", "codex", "--yes")
    assert trust() == {False: "trusted", True: "untrusted"}
    machine.toffee("connect", "codex", "--undo", "--yes")
    assert trust() == {False: "trusted"}

    released = {"hooks": [{"type": "command", "command": "toffee hook SessionStart"}]}
    machine.write(".codex/hooks.json", json.dumps({"hooks": {"SessionStart": [released, own]}}))
    assert trust()[False] == "untrusted"
    machine.toffee("connect", "codex", "--yes")
    assert trust()[False] == "trusted"


@pytest.mark.parametrize("agent", AGENTS)
def test_one_projects_subfolder_is_connected_and_then_undone(machine, agent):
    folder = machine.project / "api"
    folder.mkdir()
    with machine.codex_config() as config:
        config["projects"] = {str(machine.project): {"trust_level": "trusted"}}
    machine.remember(MEMORY)
    machine.connect(agent, "--project", cwd=folder)
    script = {"shell": "true"}, {"mcp": ["start_focus", {"topic": "Refunds"}]}, "Done."
    work = machine.ask(agent, "Look at refunds.", *script, cwd=folder)
    assert MEMORY in work.sent(0) and "Focus started" in work.sent()

    machine.toffee("connect", agent, "--project", "--undo", "--yes", cwd=folder)
    assert not list(folder.iterdir())
    after = machine.ask(agent, "Look again.", "Done.", cwd=folder)
    assert MEMORY not in after.sent() and "start_focus" not in after.sent() and "mcp__toffee" not in after.sent()
