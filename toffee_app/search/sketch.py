"""An exchange's keywords as embedding tokens, so that a query can be compared with each word without its text."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from pipeline.distil.keywords import word_set
from pipeline.distil.reading import Reading
from pipeline.distil.vectors import Vector, length_of, summed, token_vectors, tokens_of

_PROMPT_WORDS, _ALL_WORDS = 100, 220
_SENTENCE_WORDS = 40


class Sketch(Struct, array_like=True):
    tokens: bytes  # <u2, of every word in turn
    word_sizes: bytes  # u1, the tokens in each word
    word_lengths: bytes  # <f2, the length of each word's vector
    sentence_sizes: bytes  # u1, the words in each sentence
    length: float  # of the sum of all the words' vectors
    mentions_time: bool


class Likeness(NamedTuple):
    words: Vector  # query word x sketch: its likeness to the nearest word
    sentence: Vector  # the weighted likeness of the query's words to the one best sentence
    whole: Vector  # the cosine of the query and the sketch


def sketch_of(reading: Reading, title_words: list[str]) -> Sketch | None:
    sentences = _within([title_words, *(sentence.words for sentence in reading.prompt)], _PROMPT_WORDS)
    answer = sorted(reading.answer, key=lambda sentence: sentence.is_code)
    sentences = _within([*sentences, *(sentence.words for sentence in answer)], _ALL_WORDS)
    if not (words := [word for sentence in sentences for word in sentence]):
        return None
    return Sketch(
        tokens=np.array([token for word in words for token in tokens_of(word)], "<u2").tobytes(),
        word_sizes=bytes(len(tokens_of(word)) for word in words),
        word_lengths=np.array([length_of(word) for word in words], "<f2").tobytes(),
        sentence_sizes=bytes(map(len, sentences)),
        length=float(np.linalg.norm(summed(words))),
        mentions_time=not word_set("times").isdisjoint(words),
    )


def _within(sentences: Iterable[list[str]], room: int) -> list[list[str]]:
    kept = []
    for sentence in sentences:
        if words := list(dict.fromkeys(sentence))[: min(room, _SENTENCE_WORDS)]:
            kept.append(words)
            room -= len(words)
    return kept


def compare(sketches: Sequence[Sketch], words: Vector, weights: Vector, floors: Vector, query: Vector) -> Likeness:
    """`words` and `query` are unit vectors. A word's likeness counts only as far as it rises above its floor."""

    def joined(field: str, dtype: str) -> NDArray[Any]:
        return np.frombuffer(b"".join([getattr(sketch, field) for sketch in sketches]), dtype)

    tokens = joined("tokens", "<u2")
    distinct = np.flatnonzero(np.bincount(tokens))
    by_token = np.zeros((len(words) + 1, len(token_vectors())), np.float32)
    by_token[:, distinct] = np.vecdot(token_vectors()[distinct, None], np.vstack([words, query])).T
    products = np.add.reduceat(by_token.take(tokens, axis=1), _starts(joined("word_sizes", "u1")), axis=1)
    cosines = products[:-1] / joined("word_lengths", "<f2").astype(np.float32)
    by_sentence = np.maximum.reduceat(cosines, _starts(joined("sentence_sizes", "u1")), axis=1)
    by_sentence = ((by_sentence - floors[:, None]) / (1 - floors[:, None])).clip(0, 1)
    first_sentences = _starts([len(sketch.sentence_sizes) for sketch in sketches])
    totals = np.add.reduceat(products[-1], _starts([len(sketch.word_sizes) for sketch in sketches]))
    return Likeness(
        words=np.maximum.reduceat(by_sentence, first_sentences, axis=1),
        sentence=np.maximum.reduceat(weights @ by_sentence, first_sentences),
        whole=(totals / np.array([sketch.length for sketch in sketches])).astype(np.float32),
    )


def _starts(sizes: NDArray[Any] | list[int]) -> NDArray[np.intp]:
    counts = np.asarray(sizes, np.intp)
    return np.asarray(counts.cumsum() - counts)
