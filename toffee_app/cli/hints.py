"""The flags that get past a failure. The layers below name none, since the terminal app and the API share them."""

from bundles.errors import UnknownKeyError
from toffee_app.errors import DamagedFeedback, SourceNotFound
from toffee_app.library.catalogue import SeveralConversations

_HINTS = {
    UnknownKeyError: "Those are `toffee inject BUNDLE --unverified` and `toffee pack --passphrase`.",
    SeveralConversations: "Name it with --conversation ID_OR_TITLE. `toffee read` lists them all.",
    SourceNotFound: "Or give the file that it was packed from with --source.",
    DamagedFeedback: "That is `toffee rate --reset`.",
}


def with_hint(error: Exception) -> str:
    message = str(error)
    if (hint := _HINTS.get(type(error))) is None:
        return message
    return f"{message}\n{hint}" if "\n" in message else f"{message.rstrip('.')}. {hint}"
