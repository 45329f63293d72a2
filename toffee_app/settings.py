"""The person's defaults, in one TOML file."""

import logging
import re
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from msgspec import Struct

from bundles.model import TARGETS, Target
from toffee_app.errors import ToffeeError
from toffee_app.system.locations import config_dir


class Settings(Struct, frozen=True):
    target: Target = "markdown"
    budget: int | str | None = None  # tokens, or a share such as "25%"
    theme: str = "dark"
    llm: str = ""  # PROVIDER:MODEL, for when the person asks for an LLM
    keys: dict[str, str] = {}  # a binding's id in the terminal app -> its keys, comma-separated


def path() -> Path:
    return config_dir() / "settings.toml"


def load() -> Settings:
    values = _parse(_read())
    for name in values.keys() - _CHECKS.keys():
        # Not an error: a newer Toffee may have written it.
        logging.getLogger("toffee").warning(f"{path()}: {name!r} is ignored; the settings are {', '.join(_CHECKS)}.")
    return Settings(**{name: _checked(name, value) for name, value in values.items() if name in _CHECKS})


def save(**changes: Any) -> None:
    """Changes the named settings and keeps the rest of the file, comments included. None restores a default."""
    import tomlkit

    from toffee_app.system.files import write_atomically

    text = _read()
    _parse(text)
    document = tomlkit.parse(text)
    for name, value in changes.items():
        if name not in _CHECKS:
            raise ToffeeError(f"There is no setting {name!r}; the settings are {', '.join(_CHECKS)}.")
        if value is None:
            document.pop(name, None)
        elif isinstance(value := _checked(name, value), dict) and isinstance(table := document.get(name), dict):
            for key in table.keys() - value.keys():
                del table[key]
            table.update(value)
        else:
            document[name] = value
    path().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_atomically(path(), tomlkit.dumps(document).encode())


def _read() -> str:
    try:
        return path().read_text(encoding="utf-8-sig")
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except UnicodeDecodeError:
        raise ToffeeError(f"{path()} is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise ToffeeError(f"{path()} cannot be read: {error.strerror}.") from None


def _parse(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ToffeeError(f'{path()} is not valid TOML: {error}. Text needs quotes, as in budget = "25%".') from None


def _checked(name: str, value: Any) -> Any:
    is_valid, expected = _CHECKS[name]
    if name == "target" and isinstance(value, str):
        value = value.lower()
    if name == "keys" and isinstance(value, dict):
        value = _flattened(value)
    if not is_valid(value):
        # The value is not repeated: people put API keys in the wrong place.
        raise ToffeeError(f"{path()}: {name} must be {expected}.")
    return value


def _flattened(table: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """TOML reads an unquoted id such as review.drop as nested tables."""
    flat: dict[str, Any] = {}
    for key, value in table.items():
        flat |= _flattened(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
    return flat


def _is_budget(value: Any) -> bool:
    from bundles.budget import parse_budget

    try:
        parse_budget(str(value))
    except ValueError:
        return False
    return type(value) in (int, str)


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and bool(value.strip())


_CHECKS: dict[str, tuple[Callable[[Any], bool], str]] = {
    "target": (lambda value: value in TARGETS, f"one of {', '.join(TARGETS)}"),
    "budget": (_is_budget, 'a number of tokens such as 4000, or a share such as "25%"'),
    "theme": (_is_text, 'the name of a theme, such as "dark" or "light"'),
    "llm": (
        lambda value: isinstance(value, str) and bool(re.fullmatch(r"([\w-]+:\S+)?", value)),
        'PROVIDER:MODEL, such as "ollama:llama3.2"',
    ),
    "keys": (
        lambda value: isinstance(value, dict) and all(map(_is_text, value.values())),
        'a table of bindings and keys, such as review.drop = "x"',
    ),
}
