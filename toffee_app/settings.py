"""The person's defaults, in one TOML file."""

import logging
import tomllib
from pathlib import Path
from typing import Annotated, Any, get_type_hints

import msgspec
from msgspec import Meta, Struct

from bundles.budget import parse_budget
from bundles.model import TARGETS, Target
from toffee_app.errors import ToffeeError
from toffee_app.system.locations import config_dir

_Text = Annotated[str, Meta(pattern=r"\S")]


class Settings(Struct, frozen=True):
    """Each description completes "NAME must be"."""

    target: Annotated[Target, Meta(description=f"one of {', '.join(TARGETS)}")] = "markdown"
    budget: Annotated[
        int | str | None, Meta(description='a number of tokens such as 4000, or a share such as "25%"')
    ] = None
    theme: Annotated[_Text, Meta(description='the name of a theme, such as "dark" or "light"')] = "dark"
    # Its form is checked when a model is asked for, so that a slip here stops nothing else.
    llm: Annotated[str, Meta(description='PROVIDER:MODEL, such as "ollama:llama3.2"')] = ""
    # A binding's id in the terminal app -> its keys, comma-separated.
    keys: Annotated[dict[str, _Text], Meta(description='a table of bindings and keys, such as review.drop = "x"')] = {}

    def __post_init__(self) -> None:
        if self.budget is not None:
            parse_budget(str(self.budget))


_NAMES = Settings.__struct_fields__


def path() -> Path:
    return config_dir() / "settings.toml"


def load() -> Settings:
    values = _parse(_read())
    for name in values.keys() - set(_NAMES):
        # Not an error: a newer Toffee may have written it.
        logging.getLogger("toffee").warning(f"{path()}: {name!r} is ignored; the settings are {', '.join(_NAMES)}.")
    return Settings(**{name: _checked(name, value) for name, value in values.items() if name in _NAMES})


def save(**changes: Any) -> None:
    """Changes the named settings and keeps the rest of the file, comments included. None restores a default."""
    import tomlkit

    from toffee_app.system.files import write_atomically

    text = _read()
    _parse(text)
    document = tomlkit.parse(text)
    for name, value in changes.items():
        if name not in _NAMES:
            raise ToffeeError(f"There is no setting {name!r}; the settings are {', '.join(_NAMES)}.")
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
    if name == "target" and isinstance(value, str):
        value = value.lower()
    if name == "keys" and isinstance(value, dict):
        value = _flattened(value)
    try:
        return getattr(msgspec.convert({name: value}, Settings), name)
    except msgspec.ValidationError:
        # msgspec's message can repeat the value, and people put API keys in the wrong place.
        expected = get_type_hints(Settings, include_extras=True)[name].__metadata__[-1].description
        raise ToffeeError(f"{path()}: {name} must be {expected}.") from None


def _flattened(table: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """TOML reads an unquoted id such as review.drop as nested tables."""
    flat: dict[str, Any] = {}
    for key, value in table.items():
        flat |= _flattened(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
    return flat
