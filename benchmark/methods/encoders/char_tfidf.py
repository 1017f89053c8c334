"""The encoder of character n-grams. `methods/grams.py` computes them."""

from collections.abc import Sequence
from typing import Self

from pydantic import PositiveInt, model_validator

from benchmark.methods.encoders.base import Encoder
from benchmark.methods.grams import Grams


class CharTfidf(Encoder):
    """TF-IDF of the character n-grams inside words, kept sparse. It reads any script, and emoji.

    A weight is (1 + log count)(1 + log((1 + n) / (1 + texts with it))), over n training texts.
    """

    name = "char_tfidf"
    stores_words = True
    gives_sparse = True
    is_one_network = False
    shortest: PositiveInt = 2
    longest: PositiveInt = 5
    terms: PositiveInt = 30_000
    """The vocabulary keeps this many n-grams: those that most training texts hold."""

    @model_validator(mode="after")
    def _has_sizes(self) -> Self:
        if self.shortest > self.longest:
            raise ValueError("shortest is above longest")
        return self

    def fit(self, texts: Sequence[str]) -> Grams:
        return Grams.fit(texts, range(self.shortest, self.longest + 1), self.terms)
