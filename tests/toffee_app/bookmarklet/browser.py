"""Headless Chromium, driven over its debugging pipe. It can reach nothing but one port on this machine."""

import json
import os
import select
import signal
import subprocess
import time

PATIENCE = 90  # seconds; reached only by a test that is about to fail
_FLAGS = (
    "--headless --no-sandbox --disable-gpu --no-first-run --no-proxy-server --ignore-certificate-errors "
    "--disable-background-networking --disable-component-update --disable-sync --disable-extensions "
    "--disable-breakpad --disable-dev-shm-usage --password-store=basic --remote-debugging-pipe"
)


class Browser:
    def __init__(self, program, folder, hosts, port):
        rules = ", ".join([*(f"MAP {host} 127.0.0.1:{port}" for host in hosts), "MAP * ~NOTFOUND"])
        command = [program, *_FLAGS.split(), f"--host-resolver-rules={rules}", f"--user-data-dir={folder}/profile"]
        self._process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh", *command],  # the pipe is descriptors 3 and 4
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={"PATH": os.environ["PATH"], "HOME": str(folder)},
            bufsize=0,
            start_new_session=True,
        )
        self._received, self._sent, self._session = b"", 0, {}
        tab = self.call("Target.createTarget", url="about:blank")["targetId"]
        self._session = {"sessionId": self.call("Target.attachToTarget", targetId=tab, flatten=True)["sessionId"]}

    def close(self):
        os.killpg(self._process.pid, signal.SIGKILL)
        self._process.communicate()

    def call(self, method, **parameters):
        self._sent += 1
        request = {"id": self._sent, "method": method, "params": parameters, **self._session}
        self._process.stdin.write(json.dumps(request).encode() + b"\0")
        while (reply := self._next_message()).get("id") != self._sent:
            pass
        assert "error" not in reply, reply
        return reply["result"]

    def value(self, expression):
        return self.call("Runtime.evaluate", expression=expression, returnByValue=True)["result"].get("value")

    def open(self, address):
        self.call("Network.clearBrowserCookies")
        self.value("window.isLeft = true")
        assert "errorText" not in self.call("Page.navigate", url=address)
        until(lambda: self.value("!window.isLeft && document.readyState === 'complete'"))

    def click_bookmark(self, address):
        """The browser itself goes to the address, as it does for a bookmark, so the page's policies apply alike."""
        self.call("Page.navigate", url=address, transitionType="auto_bookmark")

    def _next_message(self):
        while b"\0" not in self._received:
            assert select.select([self._process.stdout], [], [], PATIENCE)[0], "Chromium does not answer"
            more = self._process.stdout.read(1 << 16)
            assert more, "Chromium has ended"
            self._received += more
        message, _, self._received = self._received.partition(b"\0")
        return json.loads(message)


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result
