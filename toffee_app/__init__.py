"""Toffee's public API. Only the names in `__all__` are public.

They are imported on first use, so that the command line and the hooks start fast.
"""

TYPE_CHECKING = False  # importing `typing` for this would slow every hook
if TYPE_CHECKING:
    from bundles.errors import BundleError, ChangedError, PassphraseError, UnknownKeyError
    from bundles.model import Bundle, Item
    from parsers.errors import ParseError
    from parsers.model import Conversation, Turn
    from pipeline.errors import PipelineError
    from toffee_app.agents.focus.knowledge import Knowledge
    from toffee_app.agents.focus.loop import Focus
    from toffee_app.errors import USER_ERRORS, ToffeeError
    from toffee_app.handoff.packing import pack
    from toffee_app.handoff.rendering import render
    from toffee_app.handoff.sources import read
    from toffee_app.keys.bundle_files import load, save, verify

_HOMES = {
    "bundles.errors": ("BundleError", "ChangedError", "PassphraseError", "UnknownKeyError"),
    "bundles.model": ("Bundle", "Item"),
    "parsers.errors": ("ParseError",),
    "parsers.model": ("Conversation", "Turn"),
    "pipeline.errors": ("PipelineError",),
    "toffee_app.agents.focus.loop": ("Focus",),
    "toffee_app.agents.focus.knowledge": ("Knowledge",),
    "toffee_app.keys.bundle_files": ("load", "save", "verify"),
    "toffee_app.errors": ("USER_ERRORS", "ToffeeError"),
    "toffee_app.handoff.packing": ("pack",),
    "toffee_app.handoff.rendering": ("render",),
    "toffee_app.handoff.sources": ("read",),
}
__all__ = [
    "USER_ERRORS",
    "Bundle",
    "BundleError",
    "ChangedError",
    "Conversation",
    "Focus",
    "Item",
    "Knowledge",
    "ParseError",
    "PassphraseError",
    "PipelineError",
    "ToffeeError",
    "Turn",
    "UnknownKeyError",
    "load",
    "pack",
    "read",
    "render",
    "save",
    "verify",
]


def __dir__() -> list[str]:
    return __all__


def __getattr__(name: str) -> object:
    from importlib import import_module

    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(module), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
