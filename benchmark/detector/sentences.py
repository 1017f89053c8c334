"""The training sentences that a detector shows as a text's neighbours."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from typing_extensions import TypedDict

from benchmark.core.features import Outputs
from benchmark.detector.card import Label
from benchmark.methods.bank import Bank

NEIGHBOURS = 3


class Neighbour(TypedDict):
    """A training sentence that is like the text."""

    text: str
    intent: Label
    similarity: float


@dataclass(frozen=True)
class Sentences:
    """Training sentences with their intents and features, to show as neighbours."""

    rows: Sequence[Sequence[str]]
    bank: Bank

    def near(self, outputs: Outputs, labels: Mapping[str, Label]) -> Iterator[list[Neighbour]]:
        """Each text's neighbours. `labels` says what to call each intent."""
        similarities, indexes = self.bank.search(outputs, NEIGHBOURS)
        for cosines, found in zip(similarities.round(4).tolist(), indexes, strict=True):
            rows = [self.rows[index] for index in found]
            yield [
                Neighbour(text=text, intent=labels[intent], similarity=cosine)
                for (text, intent), cosine in zip(rows, cosines, strict=True)
            ]
