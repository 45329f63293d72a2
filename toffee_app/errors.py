"""Failures whose message is meant for the person: one line, the cause and what to do."""

from bundles.errors import BundleError
from parsers.errors import ParseError
from pipeline.errors import PipelineError


class ToffeeError(Exception):
    """A failure of the library, the keys, the settings or the clipboard."""


USER_ERRORS = (ToffeeError, ParseError, BundleError, PipelineError)
