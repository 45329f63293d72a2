"""The system keyring, with a deadline: a locked one can wait for ever on a dialog that nobody sees."""

import queue
import threading
from collections.abc import Callable

from toffee_app.errors import ToffeeError
from toffee_app.system.locations import home_override

SERVICE = "toffee"
DEADLINE_SECONDS = 15.0


def fetch(key_id: str) -> str | None:
    """The stored secret, or None if there is no keyring or it lacks this key."""

    def read() -> str | None:
        import keyring

        return keyring.get_password(SERVICE, key_id)

    return _ask(read)


def store(key_id: str, secret: str) -> bool:
    """False if there is no keyring to keep it."""

    def write() -> str | None:
        import keyring

        keyring.set_password(SERVICE, key_id, secret)
        return keyring.get_password(SERVICE, key_id)  # a disabled keyring accepts everything and keeps nothing

    return _ask(write) == secret


def _ask(request: Callable[[], str | None]) -> str | None:
    if home_override():
        return None
    from keyring.errors import InitError, NoKeyringError

    answers: queue.SimpleQueue[str | Exception | None] = queue.SimpleQueue()

    def work() -> None:
        try:
            answers.put(request())
        except Exception as error:  # each backend has errors of its own
            answers.put(error)

    threading.Thread(target=work, daemon=True).start()
    try:
        answer = answers.get(timeout=DEADLINE_SECONDS)
    except queue.Empty:
        answer = TimeoutError()
    if isinstance(answer, NoKeyringError | InitError):
        return None
    if isinstance(answer, Exception):
        raise ToffeeError(
            f"the system keyring is locked or not answering ({type(answer).__name__}); "
            "unlock it and try again, or use --passphrase, which needs no key"
        )
    return answer
