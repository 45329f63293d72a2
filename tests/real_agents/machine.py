"""A scratch home and project, in which the agents and Toffee run with an empty environment and loopback only."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import tomlkit

from tests.real_agents import scripted_model
from toffee_app.agents.sessions import latest_session

AGENTS = ("claude-code", "codex", "gemini")
URL = f"http://127.0.0.1:{scripted_model.PORT}"
KEY = "made-up"
_LOOPBACK = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
_COMMANDS = {
    "claude-code": ["claude", "--permission-mode", "acceptEdits", "--allowedTools", "Bash,mcp__toffee", "-p"],
    "codex": ["codex", "exec", "-s", "workspace-write"],
    "gemini": ["gemini", "-m", "gemini-2.5-pro", "--approval-mode", "yolo"],
}
RESUME = {"claude-code": ["-c"], "codex": ["resume", "--last"], "gemini": ["-r", "latest"]}


def isolation():
    """The words that put a command in a network namespace of its own, or None where that is not permitted."""
    for flags in ("-n", "-rn"):
        words = ["unshare", flags, *_LOOPBACK]
        try:
            if subprocess.run([*words, "true"], capture_output=True).returncode == 0:
                return words
        except OSError:
            break
    return None


class Run(NamedTuple):
    requests: list  # what the model was sent, a request for each step
    output: str

    def sent(self, step=-1):
        return json.dumps(self.requests[step], ensure_ascii=False)


class Machine:
    def __init__(self, root, agents, isolated):
        self.home, self.project, self.root = root / "home", root / "home" / "shop", root
        self.data = self.home / "toffee"
        self._isolated = isolated
        self.project.mkdir(parents=True)
        (root / "tmp").mkdir()
        (root / "bin").mkdir()
        (root / "bin" / "toffee").symlink_to(Path(sys.executable).with_name("toffee"))
        path = f"{agents}:{root / 'bin'}:/usr/bin:/bin"
        self._environment = {
            "HOME": self.home,
            "TOFFEE_HOME": self.data,
            "TMPDIR": root / "tmp",
            "PATH": path,
            "ANTHROPIC_BASE_URL": URL,
            "ANTHROPIC_API_KEY": KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": 1,
            "CLAUDE_CODE_ENABLE_TODO_TOOLS": 1,
            "SCRIPTED_KEY": KEY,
            "GOOGLE_GEMINI_BASE_URL": URL,
            "GEMINI_API_KEY": KEY,
            "GEMINI_CLI_NO_RELAUNCH": "true",  # it would load itself twice
        }
        self.write(".profile", f"export PATH={path}\n")  # Codex runs commands in a login shell
        with self.codex_config() as config:
            config["model_provider"] = "scripted"
            config["model_auto_compact_token_limit"] = 50_000
            config["tools"] = {"update_plan": {"enabled": True}}
            config["model_providers"] = {"scripted": {"name": "s", "base_url": f"{URL}/v1", "env_key": "SCRIPTED_KEY"}}
            # The scratch home is in /tmp, and people's homes cannot be written from the sandbox.
            config["sandbox_workspace_write"] = {"exclude_slash_tmp": True}
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
        }
        self.write(".gemini/settings.json", json.dumps(settings))
        self.write(".gemini/trustedFolders.json", json.dumps({str(self.project): "TRUST_FOLDER"}))
        self.run("git", "init", "--quiet")

    def write(self, name, text):
        (self.home / name).parent.mkdir(parents=True, exist_ok=True)
        (self.home / name).write_text(text)

    @contextmanager
    def codex_config(self):
        path = self.home / ".codex/config.toml"
        config = tomlkit.parse(path.read_text() if path.exists() else "")
        yield config
        self.write(".codex/config.toml", tomlkit.dumps(config))

    def _command(self, words):
        variables = (f"{name}={value}" for name, value in self._environment.items())
        return [*self._isolated, "env", "-i", *variables, *map(str, words)]

    def run(self, *words, cwd=None, check=True):
        done = subprocess.run(
            self._command(words), cwd=cwd or self.project, stdin=subprocess.DEVNULL, capture_output=True, text=True
        )
        assert not (check and done.returncode), done.stdout + done.stderr
        return done

    def toffee(self, *words, cwd=None):
        return self.run("toffee", *words, cwd=cwd)

    def ask(self, agent, prompt, *script, flags=(), cwd=None):
        """One headless run of the agent, in which the model follows the script."""
        job = self.root / "job.json"
        job.write_text(json.dumps([{"say": step} if isinstance(step, str) else step for step in script]))
        words = [*_COMMANDS[agent], *flags, *["-p"] * (agent == "gemini"), prompt]
        limited = any("limit" in step for step in script if isinstance(step, dict))
        done = self.run(sys.executable, "-I", scripted_model.__file__, job, *words, cwd=cwd, check=not limited)
        return Run(json.loads(job.read_text()), done.stdout + done.stderr)

    def codex_hooks(self, cwd=None):
        """Each hook as Codex lists it, with its key, its hash and whether it is trusted."""
        opening = {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "1"}}}
        listing = {"id": 2, "method": "hooks/list", "params": {"cwds": [str(cwd or self.project)]}}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(self._command(["codex", "app-server"]), cwd=self.project, text=True, **pipes) as server:
            server.stdin.writelines(json.dumps(each) + "\n" for each in (opening, {"method": "initialized"}, listing))
            server.stdin.flush()
            reply = next(each for each in map(json.loads, server.stdout) if each.get("id") == 2)
        return reply["result"]["data"][0]["hooks"]

    def trust_codex_hooks(self, cwd=None):
        """What the person does in /hooks."""
        hooks = self.codex_hooks(cwd)
        with self.codex_config() as config:
            config["hooks"] = {"state": {hook["key"]: {"trusted_hash": hook["currentHash"]} for hook in hooks}}

    def connect(self, agent, *flags, cwd=None):
        done = self.toffee("connect", agent, "--yes", *flags, cwd=cwd)
        if agent == "codex":
            self.trust_codex_hooks(cwd)
        return done

    def remember(self, text):
        self.toffee("memory", "add", "shop", text)

    def last_session(self, agent):
        """What `--last` finds, as (role, content, why it was cut off) for each turn."""
        with mock.patch.dict(os.environ, {"HOME": str(self.home)}, clear=True):
            return [(turn.role, turn.content, turn.cut_off) for turn in latest_session(self.project, agent).turns]

    def wait_for_import(self):
        """A hook leaves the import to a process that outlives the agent."""
        deadline = time.monotonic() + 90
        while not (self.data / "library.db").exists() or not self.toffee("list", "--json").stdout:
            assert time.monotonic() < deadline, "the session was not imported"
            time.sleep(0.3)
