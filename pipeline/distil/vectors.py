"""WordLlama's static embeddings. A word's vector is the sum of its tokens', and is longer the more the word says.

The weights and the tokenizer are read straight from the installed package: importing it is slow, changes the
logging set-up, and may start a download.
"""

from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipeline.distil.keywords import keywords
from pipeline.errors import PipelineError

DIMENSIONS = 256
Vector = NDArray[np.float32]

_CACHED_WORDS = 100_000
_TYPICAL_WEIGHT = 16.0  # of a telling word; one that is spelt in many tokens is longer without saying more


def _packaged(*parts: str) -> str:
    package = find_spec("wordllama")
    path = Path(package.origin).parent.joinpath(*parts) if package and package.origin else None
    if path is None or not path.is_file():
        raise PipelineError("The wordllama package, which search needs, is missing or incomplete. Reinstall Toffee.")
    return str(path)


@cache
def token_vectors() -> Vector:
    from safetensors.numpy import load_file

    weights = load_file(_packaged("weights", "l2_supercat_256.safetensors"))
    return np.asarray(weights["embedding.weight"], dtype=np.float32)


@cache
def _tokenizer() -> Any:
    from tokenizers import Tokenizer

    return Tokenizer.from_file(_packaged("tokenizers", "l2_supercat_tokenizer_config.json"))


@lru_cache(maxsize=_CACHED_WORDS)
def tokens_of(word: str) -> tuple[int, ...]:
    return tuple(_tokenizer().encode(word, add_special_tokens=False).ids)


def summed(words: Iterable[str]) -> Vector:
    total: Vector = token_vectors()[[token for word in words for token in tokens_of(word)]].sum(axis=0)
    return total


@lru_cache(maxsize=_CACHED_WORDS)
def length_of(word: str) -> float:
    return float(np.linalg.norm(summed([word])))


def weight_of(word: str) -> float:
    """How much a word says, from 0 to 1."""
    return min(length_of(word) / _TYPICAL_WEIGHT, 1.0)


def unit(vectors: Vector) -> Vector:
    scaled: Vector = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled


def embed(text: str) -> Vector:
    """Of length 1, or 0 for a text with no keyword."""
    return unit(summed(dict.fromkeys(keywords(text))))
