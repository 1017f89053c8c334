"""The encoder of a hybrid detector: several others, side by side."""

from collections.abc import Sequence
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from benchmark.methods.encoders.base import ENCODERS, Encoder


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
