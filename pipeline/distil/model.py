"""What is kept of an exchange."""

from msgspec import Struct

MAX_ROOMS = 3


class Distilled(Struct, frozen=True):
    core: str  # what was asked and done
    detail: str  # in the exchange's exact words
    rooms: list[str]
    files: list[str]

    @property
    def text(self) -> str:
        return "\n".join(filter(None, (self.core, self.detail, " ".join(self.rooms), " ".join(self.files))))


def room_name(text: str) -> str:
    return "-".join(text.casefold().replace("_", " ").split())
