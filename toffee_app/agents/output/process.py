"""Runs a command to its end, or to the signal that stops it, and keeps what it printed."""

import signal
import subprocess
import threading
from collections.abc import Sequence
from types import FrameType

from toffee_app.agents.output.capture import Capture
from toffee_app.agents.output.utf8 import utf8_chunks
from toffee_app.agents.output.windows_command import windows_command
from toffee_app.system import host

_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
_GRACE_SECONDS = 1.0


def run_captured(arguments: Sequence[str]) -> tuple[Capture, int]:
    """Returns stdout and stderr, interleaved, and the exit code as a shell gives it. OSError if it cannot start."""
    command = windows_command(arguments) if host.WINDOWS else arguments
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, bufsize=0)
    capture, lock, abandoned = Capture(), threading.Lock(), threading.Event()

    def read() -> None:
        assert process.stdout
        with process.stdout as pipe:
            for chunk in utf8_chunks(pipe.read):
                with lock:
                    if abandoned.is_set():
                        return
                    capture.add(chunk)

    stops = 0

    def stop(number: int, _frame: FrameType | None) -> None:
        nonlocal stops
        stops += 1
        if stops > 1:
            process.kill()
        elif not host.WINDOWS:
            # A terminal's Ctrl-C reaches the command too, and a second one would cut its clean-up short.
            timer = threading.Timer(_GRACE_SECONDS if number == signal.SIGINT else 0, process.send_signal, [number])
            timer.daemon = True
            timer.start()

    handled = [number for number in _STOP_SIGNALS if signal.getsignal(number) is not signal.SIG_IGN]
    previous = {number: signal.signal(number, stop) for number in handled}
    reader = threading.Thread(target=read, daemon=True)
    try:
        reader.start()
        code = process.wait()
        reader.join(_GRACE_SECONDS)  # something left running in the background can hold the pipe open for ever
        with lock:
            abandoned.set()
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
    return capture, 128 - code if code < 0 else code
