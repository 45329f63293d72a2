"""What a person is told before anything is sent."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Plan:
    model: str  # PROVIDER:MODEL
    host: str
    tokens: int
    calls: int
    content: str

    def describe(self) -> str:
        calls = "1 call" if self.calls == 1 else f"{self.calls:,} calls"
        return (
            f"This sends {self.content} to {self.host} ({self.model}): about {self.tokens:,} tokens in {calls}, "
            "more if a call must be repeated or split. Secrets are redacted first."
        )
