"""The encoders of a hybrid detector: character n-grams, and several encoders side by side."""

from collections.abc import Sequence
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, PositiveInt, model_validator

from benchmark.methods.encoders.base import ENCODERS, Encoder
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


class Joined(Encoder):
    """The features of several encoders side by side, each at unit length.

    Each that trains does so alone, under the cell's losses. `logistic` fits a classifier on all.
    """

    name = "joined"
    is_one_network = False
    of: tuple[Annotated[Encoder, BeforeValidator(ENCODERS.build)], ...] = Field(min_length=2)

    @model_validator(mode="after")
    def _has_one_sparse_block(self) -> Self:
        if sum(member.gives_sparse for member in self.members()) > 1:
            raise ValueError("join one char_tfidf, with all the sizes that you want")
        return self

    @property
    def trains(self) -> bool:
        return any(member.trains for member in self.members())

    @property
    def cost(self) -> float:
        return sum(member.cost for member in self.members() if member.trains)

    @property
    def note(self) -> str | None:
        return " ".join(member.note for member in self.members() if member.note) or None

    def members(self) -> tuple[Encoder, ...]:
        return tuple(member for encoder in self.of for member in encoder.members())

    def unread_share(self, texts: Sequence[str]) -> float:
        return max(member.unread_share(texts) for member in self.members())

    def fetch(self) -> None:
        for member in self.members():
            member.fetch()
