"""The training sentences that a detector shows as a text's neighbours."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from typing_extensions import TypedDict

from benchmark.detector.card import Label
from benchmark.estimator.scores import Scores

SHOWN = 3


class Neighbour(TypedDict):
    """A training sentence that is like the text."""

    text: str
    intent: Label
    similarity: float


@dataclass(frozen=True)
class Sentences:
    """The text and intent of the first training rows. Any further rows came from a log."""

    rows: Sequence[Sequence[str]]

    def near(self, scores: Scores, labels: Mapping[str, Label]) -> Iterator[list[Neighbour]]:
        """Each text's neighbours. `labels` says what to call each intent."""
        for cosines, rows in zip(scores.cosines, scores.neighbours, strict=True):
            is_kept = rows < len(self.rows)
            sentences = [self.rows[row] for row in rows[is_kept][:SHOWN]]
            similarities = cosines[is_kept][:SHOWN].round(4).tolist()
            yield [
                Neighbour(text=text, intent=labels[intent], similarity=similarity)
                for (text, intent), similarity in zip(sentences, similarities, strict=True)
            ]
