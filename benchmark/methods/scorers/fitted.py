"""A scorer after `fit`, as runs and detectors alike use it."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import hstack

from benchmark.core.arrayfile import Arrays
from benchmark.core.errors import InputError
from benchmark.core.features import Array, Examples, Head, Outputs, class_means
from benchmark.core.prefixes import prefixed, unprefixed
from benchmark.methods.bank import Bank
from benchmark.methods.clashes import misfit_hooks
from benchmark.methods.scorers.base import Scorer, State
from benchmark.methods.scorers.knn import scores_from_cosines

UNKNOWN_SCORE = 1e30
"""What a text scores if the encoder knows no word of it, or if it is a fragment."""


@dataclass(frozen=True)
class FittedScorer:
    """A scorer with its state, and the rule that gives an accepted row its class."""

    scorer: Scorer
    state: State
    centroids: Array | None
    """Each class's mean features, where they and not the logits name the class."""
    rejects_unknown: bool = False
    """Whether a text with no known word gets `UNKNOWN_SCORE`. False if a training row has none."""
    asks_scorer: bool = True
    """False where a stored detector's plug-in has a helper of its own called `classify`."""

    @classmethod
    def fit(cls, scorer: Scorer, train: Examples, validation: Examples) -> "FittedScorer":
        centroids = None
        if train.logits is None or scorer.by_centroid:
            vectors = train.embeddings
            if train.sparse is not None:
                vectors = hstack([train.embeddings, train.sparse], format="csr")
            centroids = class_means(vectors, train.labels)
        rejects_unknown = train.unknown is not None and not train.unknown.any()
        return cls(scorer, scorer.fit(train, validation), centroids, rejects_unknown)

    @property
    def bank(self) -> Bank | None:
        """The training rows, if the scorer keeps them."""
        return next((value for value in self.state.values() if isinstance(value, Bank)), None)

    def scores(self, rows: Outputs, cosines: Array | None = None) -> Array:
        """Score the rows. Pass the `cosines` to their nearest training rows to save a search."""
        found = None
        if cosines is not None:
            found = scores_from_cosines(self.scorer, self.state, rows, cosines)
        if found is None:
            found = self.scorer.score(self.state, rows)
        scores = np.asarray(found, np.float64)
        if scores.shape != (len(rows),) or not np.isfinite(scores).all():
            raise FloatingPointError(f"{self.scorer} must give each row one finite score")
        if self.rejects_unknown and rows.unknown is not None:
            scores = np.where(rows.unknown, UNKNOWN_SCORE, scores)
        return scores

    def classes(self, rows: Outputs) -> Array:
        if self.asks_scorer and (named := self.scorer.classify(self.state, rows)) is not None:
            return np.asarray(named)
        return np.asarray(self.affinities(rows).argmax(1))

    def affinities(self, rows: Outputs) -> Array:
        """Rows by classes: the logits, or minus half the squared distances up to a constant."""
        if not self.goes_by_centroid(rows):
            return np.asarray(rows.logits, np.float64)
        assert self.centroids is not None
        return Head(self.centroids, -(self.centroids**2).sum(1) / 2).logits(rows)

    def goes_by_centroid(self, rows: Outputs) -> bool:
        return rows.logits is None or self.scorer.by_centroid

    def arrays(self) -> Arrays:
        """What a detector stores."""
        arrays: Arrays = {} if self.centroids is None else {"centroids": self.centroids}
        for name, value in self.state.items():
            if isinstance(value, Bank):
                arrays |= prefixed(f"bank.{name}", value.arrays())
            elif np.asarray(value).dtype.kind in "biuf":
                arrays[f"scorer.{name}"] = np.asarray(value)
            else:
                raise InputError(f"{self.scorer} can't be saved: its state {name!r} is no array")
        return arrays

    @classmethod
    def from_arrays(cls, scorer: Scorer, arrays: Arrays, rejects_unknown: bool) -> "FittedScorer":
        state, banks = unprefixed("scorer", arrays), unprefixed("bank", arrays)
        for name in {name.rpartition(".")[0] for name in banks}:
            state[name] = Bank.from_arrays(unprefixed(name, banks))
        asks_scorer = not misfit_hooks(scorer, Scorer)
        return cls(scorer, state, arrays.get("centroids"), rejects_unknown, asks_scorer)
