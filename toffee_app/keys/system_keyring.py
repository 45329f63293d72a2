"""The system keyring, with a deadline: a locked one can wait for ever on a dialog that nobody sees."""

import logging
import queue
import threading
from collections.abc import Callable

from toffee_app.errors import ToffeeError
from toffee_app.system.locations import home_override

SERVICE = "toffee"
NOTICE_SECONDS = 3.0
DEADLINE_SECONDS = 60.0  # time to find the unlock dialog and type a password


def fetch(key_id: str) -> str | None:
    """The stored secret, or None if there is no keyring or it lacks this key."""

    def read() -> str | None:
        import keyring

        return keyring.get_password(SERVICE, key_id)

    return _ask(read)


def store(key_id: str, secret: str) -> bool:
    """False if there is no keyring, or it will not keep the secret, as over SSH on macOS and Windows."""

    def write() -> str | None:
        import keyring
        from keyring.errors import KeyringLocked

        try:
            keyring.set_password(SERVICE, key_id, secret)
        except KeyringLocked:
            raise  # the person can unlock it, or has said no
        except Exception:  # each backend refuses with errors of its own
            return None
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

    worker = threading.Thread(target=work, daemon=True)
    worker.start()
    worker.join(NOTICE_SECONDS)
    if worker.is_alive():
        logging.getLogger("toffee").warning("Waiting for the system keyring. If it shows a dialog, unlock it there.")
    try:
        answer = answers.get(timeout=DEADLINE_SECONDS - NOTICE_SECONDS)
    except queue.Empty:
        answer = TimeoutError()
    if isinstance(answer, NoKeyringError | InitError):
        return None
    if isinstance(answer, Exception):
        raise ToffeeError(
            f"the system keyring is locked or not answering ({type(answer).__name__}); "
            "unlock it and try again, or seal the bundle with a passphrase, which needs no key"
        )
    return answer
