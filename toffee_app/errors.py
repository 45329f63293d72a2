"""Failures whose message is meant for the person: one line, the cause and what to do."""

from bundles.errors import BundleError
from parsers.errors import ParseError
from pipeline.errors import PipelineError


class ToffeeError(Exception):
    """A failure of the library, the keys, the settings or the clipboard."""


class SourceNotFound(ToffeeError):
    """A bundle's conversation is not at hand to check it against."""


class DamagedFeedback(ToffeeError):
    """The record of ratings cannot be decoded."""


USER_ERRORS = (ToffeeError, ParseError, BundleError, PipelineError)
