"""A fitted bundle on its way out: its exact text, its figures, and copying or saving it."""

from __future__ import annotations

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from bundles.dialogue import Works
from bundles.fit import tokens_of
from bundles.model import Bundle
from bundles.render import paste_warning, render
from toffee_app.errors import ToffeeError
from toffee_app.handoff.figures import Figures, figures
from toffee_app.system.plural import counted

if TYPE_CHECKING:
    from toffee_app.library.store import Library

SUFFIX = ".toffee"
_NAME_CHARS = 50


@dataclass(frozen=True)
class Handoff:
    bundle: Bundle
    text: str
    figures: Figures
    notes: tuple[str, ...] = ()  # what packing found that the person should know

    @classmethod
    def of(cls, bundle: Bundle, notes: Sequence[str] = ()) -> Handoff:
        text = render(bundle)
        return cls(bundle, text, figures(bundle, text), tuple(notes))

    @property
    def warnings(self) -> list[str]:
        return [*self.notes, *filter(None, [paste_warning(self.text, self.bundle.target)])]

    @property
    def unprinted(self) -> str:
        """What to say on saving the bundle unsealed. Empty if the file holds nothing that the text does not."""
        printed = Works.printed(self.bundle.items)
        spare = [item for item in self.bundle.items if item.abridged or not (item.selected or printed.hold(item))]
        works = Works(item for item in spare if item.kind == "code" and item.text)
        tokens = sum(tokens_of(item.text) for item in spare if not (item.excerpt and works.hold(item)))
        return (
            f"The file also holds {counted(tokens, 'token')} that the text leaves out, for a larger budget."
            if tokens
            else ""
        )

    @property
    def file_name(self) -> str:
        stem = "-".join(re.findall(r"[^\W_]+", self.bundle.title.lower()))[:_NAME_CHARS].rstrip("-")
        return f"{stem or 'bundle'}{SUFFIX}"

    def destination(self, typed: str) -> Path:
        """Where a typed name leads: into a folder that exists, and with the suffix that marks a bundle."""
        from toffee_app.handoff.export_paths import typed_path

        if not typed.strip():
            raise ToffeeError("Give the file a name.")
        path = typed_path(typed)
        if path.is_dir():
            return path / self.file_name
        if not path.parent.is_dir():
            raise ToffeeError(f"There is no folder {path.parent}.")
        return path if path.suffix else path.with_suffix(SUFFIX)

    def copy(self, library: Library | None) -> str:
        """Says what happened. With a library, the bundle joins its past bundles."""
        from toffee_app.handoff import clipboard

        outcome = clipboard.copy(self.text)
        self.remember(library)
        return outcome

    def save(self, path: Path, passphrase: str | None, library: Library | None) -> None:
        from toffee_app.keys import bundle_files

        bundle_files.save(self.bundle, path, passphrase)
        self.remember(library)

    def remember(self, library: Library | None) -> None:
        """Lists the bundle among the past bundles if its conversations are in the library. Failing is not fatal."""
        try:
            if library and all(source.id in library for source in self.bundle.sources):
                library.bundles.add(self.bundle)
        except ToffeeError as error:
            logging.getLogger("toffee").warning(f"The bundle was not added to the past bundles. {error}")
