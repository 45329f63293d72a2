"""A fitted bundle on its way out: its exact text, its figures, and copying or saving it."""

from __future__ import annotations

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bundles.model import Bundle, Target
from bundles.render import paste_warning, render
from toffee_app.errors import ToffeeError

if TYPE_CHECKING:
    from pipeline.draft import Model
    from pipeline.stages.bundle import Measures
    from toffee_app.library.store import Library
    from toffee_app.review.session import Review

SUFFIX = ".toffee"
_NAME_CHARS = 50


@dataclass(frozen=True)
class Handoff:
    bundle: Bundle
    text: str
    measures: Measures

    @classmethod
    def of(cls, bundle: Bundle) -> Handoff:
        from pipeline.stages.bundle import measure

        return cls(bundle, render(bundle), measure(bundle))

    @property
    def warnings(self) -> list[str]:
        items = self.bundle.items
        pinned_out = any(
            item.pinned and item.status == "active" and (item.abridged or not item.selected) for item in items
        )
        warnings = [
            "Something that you pinned does not fit. Raise the budget." if pinned_out else None,
            paste_warning(self.text, self.bundle.target),
        ]
        return [warning.replace("--budget", "the budget") for warning in warnings if warning]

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
        self._remember(library)
        return outcome

    def save(self, path: Path, passphrase: str | None, library: Library | None) -> None:
        from toffee_app.keys import bundle_files

        bundle_files.save(self.bundle, path, passphrase)
        self._remember(library)

    def _remember(self, library: Library | None) -> None:
        try:
            if library:
                library.bundles.add(self.bundle)
        except ToffeeError as error:
            logging.getLogger("toffee").warning(f"The bundle was not added to the past bundles. {error}")


@dataclass
class Packing:
    """A review, and the choices that make a bundle of it."""

    review: Review
    budget: int | str | None
    target: Target
    profile: bool = False

    @classmethod
    def open(
        cls, library: Library, ids: Sequence[str], budget: int | str | None, target: Target, model: Model | None = None
    ) -> Packing:
        from toffee_app.review.session import Review

        return cls(Review.open(library, ids, model=model), budget, target)

    def handoff(self) -> Handoff:
        bundle = self.review.bundle(self.budget, self.target)
        if self.profile:
            from toffee_app.memory.recall import profile_items, with_profile

            if not profile_items():
                raise ToffeeError("Your profile is empty. Add preferences to it under Memory.")
            bundle = with_profile(bundle)
        return Handoff.of(bundle)

    def change(self, **choices: Any) -> Handoff:
        """Choices that give no bundle, such as a budget too small for the header, are refused and the old ones stay."""
        handoff = replace(self, **choices).handoff()
        vars(self).update(choices)
        return handoff
