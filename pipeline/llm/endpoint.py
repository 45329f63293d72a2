"""Which model to call, and where."""

import ipaddress
from dataclasses import dataclass, field
from urllib.parse import urlsplit

MIN_WINDOW = 2048


@dataclass(frozen=True)
class Provider:
    url: str
    url_variable: str
    window: int  # tokens; assumed until the person or the server says otherwise
    key_variables: tuple[str, ...] = ()
    hosted: bool = True


PROVIDERS = {
    "openai": Provider("https://api.openai.com/v1", "OPENAI_BASE_URL", 128_000, ("OPENAI_API_KEY",)),
    "anthropic": Provider("https://api.anthropic.com", "ANTHROPIC_BASE_URL", 200_000, ("ANTHROPIC_API_KEY",)),
    "gemini": Provider(
        "https://generativelanguage.googleapis.com",
        "GOOGLE_GEMINI_BASE_URL",
        1_000_000,
        ("GOOGLE_API_KEY", "GEMINI_API_KEY"),
    ),
    "ollama": Provider("http://localhost:11434", "OLLAMA_HOST", 8192, ("OLLAMA_API_KEY",), hosted=False),
    "llamacpp": Provider("http://localhost:8080/v1", "LLAMACPP_BASE_URL", 8192, ("LLAMA_API_KEY",), hosted=False),
}


@dataclass(frozen=True)
class Endpoint:
    provider: str
    model: str
    url: str = field(repr=False)  # may hold a user name and password
    window: int
    key: str = field(default="", repr=False)

    @property
    def name(self) -> str:
        return f"{self.provider}:{self.model}"

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc.rpartition("@")[2]

    @property
    def is_vendors_own(self) -> bool:
        """At the vendor's usual host or a regional one, such as eu.api.openai.com."""
        provider = PROVIDERS[self.provider]
        return provider.hosted and f".{urlsplit(self.url).hostname}".endswith(f".{urlsplit(provider.url).hostname}")

    @property
    def is_loopback(self) -> bool:
        name = urlsplit(self.url).hostname or ""
        try:
            return ipaddress.ip_address(name).is_loopback
        except ValueError:
            return name == "localhost"

    @property
    def place(self) -> str:
        """The host, with what a person should know before sending to it."""
        if not self.is_loopback:
            return self.host if self.url.startswith("https:") else f"{self.host} (unencrypted)"
        if self.provider == "ollama" and self.model.endswith("cloud"):
            return f"{self.host} (which relays this model to Ollama's cloud)"
        return self.host
