"""TF-IDF: the floor that any method must beat. It needs no download and no training."""

import json
import math
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from zlib import crc32

import numpy as np
import torch
from pydantic import PositiveInt
from torch import Tensor

from benchmark.core import files
from benchmark.core.features import Array
from benchmark.methods.encoders.base import Encoder
from benchmark.methods.encoders.words import words
from benchmark.methods.network import Network, Tokens

NO_TERM = " "
"""Stands in for a text without words, so that its vector has a direction too."""


class Tfidf(Encoder):
    """Words and their character 4-grams, weighted by TF-IDF and hashed to a unit-length vector.

    Hashing gives a term that training never saw a direction of its own, at the highest weight. A
    fixed vocabulary would drop it, and with it the best sign that a text is out of domain.
    """

    name = "tfidf"
    stores_words = True
    width: PositiveInt = 2048

    def build(self, pool: Sequence[str], train: Array) -> Network:
        counts = Counter(term for row in train for term in dict.fromkeys(terms(pool[row])))
        return Hashed(self.width, counts, len(train))

    def load(self, folder: Path) -> Network:
        saved = json.loads((folder / "terms.json").read_bytes())
        return Hashed(self.width, Counter(saved["counts"]), saved["texts"])


class Hashed(Network):
    """Term counts of the training texts, which is all that TF-IDF learns."""

    reads_any_word = True

    def __init__(self, width: int, counts: Counter[str], texts: int) -> None:
        super().__init__()
        self.width, self.counts, self.texts = width, counts, texts

    def prepare(self, texts: Sequence[str], *, cache: bool = False) -> Tokens:
        vectors = np.zeros((len(texts), self.width), np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            for term, count in Counter(terms(text) or [NO_TERM]).items():
                column, negative = divmod(crc32(term.encode()) % (2 * self.width), 2)
                weight = count * (1 + math.log((1 + self.texts) / (1 + self.counts[term])))
                vector[column] += -weight if negative else weight
        return Tokens.one_each(torch.from_numpy(vectors))

    def encode(self, vectors: Tokens) -> Tensor:
        return torch.nn.functional.normalize(vectors.values)

    def knows(self, text: str) -> bool:
        return any(f" {word} " in self.counts for word in words(text))

    def save(self, folder: Path) -> None:
        """The terms are sorted, because their first order would spell the training sentences."""
        saved = {"texts": self.texts, "counts": self.counts}
        files.write(folder / "terms.json", json.dumps(saved, sort_keys=True))


def terms(text: str) -> list[str]:
    """A text's words, and the 4-grams of its longer ones."""
    padded = [f" {word} " for word in words(text)]
    grams = (word[i : i + 4] for word in padded if len(word) > 4 for i in range(len(word) - 3))
    return [*padded, *grams]
