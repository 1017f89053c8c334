"""The training sentences that a detector shows as a text's neighbours."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from typing_extensions import TypedDict

from benchmark.core.features import Outputs
from benchmark.methods.bank import Bank

NEIGHBOURS = 3


class Neighbour(TypedDict):
    """A training sentence that is like the text."""

    text: str
    intent: str
    similarity: float


@dataclass(frozen=True)
class Sentences:
    """Training sentences with their intents and features, to show as neighbours."""

    rows: Sequence[Sequence[str]]
    bank: Bank

    def near(self, outputs: Outputs) -> Iterator[list[Neighbour]]:
        similarities, indexes = self.bank.search(outputs, NEIGHBOURS)
        for own, found in zip(similarities.round(4).tolist(), indexes, strict=True):
            yield [
                Neighbour(text=self.rows[row][0], intent=self.rows[row][1], similarity=similarity)
                for row, similarity in zip(found, own, strict=True)
            ]
