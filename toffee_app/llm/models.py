"""From PROVIDER:MODEL to a model that can be called. Nothing here contacts it.

model = llm.model("ollama:llama3.2", progress=print)
if the person agrees to model.plan(conversations).describe():
    pack(*conversations, model=model)  # model.cancel() stops it, from any thread
"""

import logging
import os
import re
from collections.abc import Callable
from urllib.parse import urlsplit

import httpx

from pipeline.llm.client import Client
from pipeline.llm.endpoint import MIN_WINDOW, PROVIDERS, Endpoint
from pipeline.llm.errors import Cancelled
from pipeline.llm.model import Extractor
from pipeline.llm.plan import Plan
from toffee_app import settings
from toffee_app.errors import ToffeeError
from toffee_app.keys import system_keyring
from toffee_app.llm.cache import ReplyCache

__all__ = ["Cancelled", "Extractor", "MissingKey", "Plan", "endpoint", "model", "store_key"]

_ALIASES = {"llama.cpp": "llamacpp", "llama-cpp": "llamacpp", "claude": "anthropic", "google": "gemini"}
_COMPATIBLE_WINDOW = 32_768
_OLLAMA_PORT = 11434
_OLLAMA_CLOUD = "ollama.com"  # served by HTTPS, on its usual port


class MissingKey(ToffeeError):
    def __init__(self, provider: str) -> None:
        variable = PROVIDERS[provider].key_variables[-1]
        super().__init__(
            f"There is no API key for {provider}. Set {variable}, or give the key when Toffee asks for it in a "
            "terminal, and it can be kept in the system keyring."
        )
        self.provider = provider


def model(
    name: str = "",
    *,
    url: str = "",
    window: int | None = None,
    key: str = "",
    progress: Callable[[str], None] | None = None,
) -> Extractor:
    """A model for `pack` or a quiz. `name` is PROVIDER:MODEL and defaults to the `llm` setting.

    `url`, `key` and `window` (in tokens) default to the provider's variables and usual values.
    """
    client = Client(endpoint(name, url=url, window=window, key=key), ReplyCache(), progress)
    return Extractor(client, logging.getLogger("toffee").warning)


def endpoint(name: str = "", *, url: str = "", window: int | None = None, key: str = "") -> Endpoint:
    preset = "" if name else settings.load().llm
    provider, model_name = _parse(name or preset, f" in {settings.path()}" if preset else "")
    usual = PROVIDERS[provider]
    if window is not None and window < MIN_WINDOW:
        raise ToffeeError(f"A model needs a window of at least {MIN_WINDOW:,} tokens.")
    url = _base_url(provider, url or os.environ.get(usual.url_variable, "").strip() or usual.url)
    is_vendors_own = Endpoint(provider, model_name, url, usual.window).is_vendors_own
    key = _checked_key(key or _key_in_environment(provider) or (_key_in_keyring(provider) if usual.hosted else ""))
    if is_vendors_own and not key:
        raise MissingKey(provider)
    assumed = _COMPATIBLE_WINDOW if provider == "openai" and not is_vendors_own else usual.window
    return Endpoint(provider, model_name, url, window or assumed, key)


def store_key(provider: str, key: str) -> bool:
    """Keeps an API key in the system keyring. False if there is none; a key is never written to a file."""
    return system_keyring.store(provider, _checked_key(key))


def _parse(name: str, where: str) -> tuple[str, str]:
    provider, _, model_name = (part.strip() for part in name.partition(":"))
    provider = _ALIASES.get(provider.lower(), provider.lower())
    if provider == "llamacpp":
        model_name = model_name or "default"  # the server usually has one model, and ignores the name
    if provider not in PROVIDERS or not model_name or not model_name.isprintable():
        # The text is not repeated: people put API keys in the wrong place.
        raise ToffeeError(
            f"Name the model{where} as PROVIDER:MODEL, such as ollama:llama3.2. "
            f"The providers are {', '.join(PROVIDERS)}."
        )
    return provider, model_name


def _base_url(provider: str, url: str) -> str:
    """Takes an address as people copy it: with or without its scheme, its version and its route."""
    problem = ToffeeError(
        f"The model's address (given, or in {PROVIDERS[provider].url_variable}) is not like {PROVIDERS[provider].url}."
    )
    url = url.strip()
    try:
        parts = urlsplit(url if "://" in url else f"//{url}")
        port = parts.port
    except ValueError:
        raise problem from None
    host = re.sub(r"^(?:0\.0\.0\.0|\[::\])?(?=:|$)", "127.0.0.1", parts.netloc)  # a server's "listen everywhere"
    if provider == "ollama" and not parts.scheme and port is None and parts.hostname != _OLLAMA_CLOUD:
        host, port = f"{host}:{_OLLAMA_PORT}", _OLLAMA_PORT
    scheme = parts.scheme or ("https" if port in (None, 443) else "http")
    path = parts.path.rstrip("/")
    if provider in ("openai", "llamacpp"):
        path = path.removesuffix("/chat/completions") if path else "/v1"
    else:
        path = re.sub(r"/(?:v1(?:beta|/messages)?|api(?:/chat)?)$", "", path) if path.count("/") < 3 else path
    base = f"{scheme}://{host}{path}"
    try:
        is_valid = bool(httpx.URL(base).host)
    except (httpx.InvalidURL, UnicodeError):
        is_valid = False
    if not is_valid or scheme not in ("http", "https") or not parts.netloc or parts.query or " " in base:
        raise problem
    return base


def _key_in_environment(provider: str) -> str:
    return next(filter(None, (os.environ.get(name, "").strip() for name in PROVIDERS[provider].key_variables)), "")


def _key_in_keyring(provider: str) -> str:
    try:
        return system_keyring.fetch(provider) or ""
    except ToffeeError:
        variable = PROVIDERS[provider].key_variables[-1]
        raise ToffeeError(f"The system keyring is locked or not answering. Unlock it, or set {variable}.") from None


def _checked_key(key: str) -> str:
    key = key.strip().strip("\"'")
    if not re.fullmatch(r"[!-~]*", key):
        raise ToffeeError("The API key holds a space or a character that no key has. Copy it again.")
    return key
