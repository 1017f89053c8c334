"""Scorers that read a row's nearest training rows."""

import logging
from collections.abc import Mapping
from typing import ClassVar, Literal

import numpy as np
from pydantic import PositiveInt
from scipy.special import logsumexp

from benchmark.core.features import Array, Examples, Outputs
from benchmark.methods.bank import Bank, as_distances
from benchmark.methods.scorers.base import Scorer, State
from benchmark.methods.scorers.logits import precise_logits

log = logging.getLogger(__name__)


class _ByNeighbours(Scorer):
    takes_sparse = True
    added_options: ClassVar[Mapping[str, object]] = {"approximate_above": None}
    k: PositiveInt = 5
    approximate_above: PositiveInt | None = None
    """With more training rows than this, an approximate index finds the neighbours."""

    def fit(self, train: Examples, validation: Examples) -> State:
        if self.k > len(train):
            log.warning(
                "%s: k is %d, so all %d training rows are used", self.name, self.k, len(train)
            )
        return {"bank": Bank.of(train, self.approximate_above)}


class Knn(_ByNeighbours):
    """The mean distance to the k nearest training rows, at unit length.

    Eq. 3 of Mou et al. (2022): the mean of ‖z - z_j‖ over the k nearest z_j.
    """

    name = "knn"
    paper = "mou2022uninl"

    def score(self, state: State, rows: Outputs) -> Array:
        return np.asarray(state["bank"].distances(rows, self.k).mean(1))


class NnGuide(_ByNeighbours):
    """Minus the classifier's confidence, times the similarity to the k nearest training rows.

    Park et al. (2023): -E(x) G(x), where E is the log-sum-exp of the logits, and G the mean of the
    k largest E(x_j) cos(x, x_j). It presumes that E is positive. Without `weighted`, G is the mean
    of the k largest cosines.
    """

    name = "nnguide"
    paper = "park2023nnguide"
    needs_logits = True
    k: PositiveInt = 10
    confidence: Literal["energy", "max_logit"] = "energy"
    weighted: bool = True

    def fit(self, train: Examples, validation: Examples) -> State:
        weights = {"weights": self._confidence(train).astype(np.float32)} if self.weighted else {}
        return super().fit(train, validation) | weights

    def score(self, state: State, rows: Outputs) -> Array:
        guides, _ = state["bank"].search(rows, self.k, state.get("weights"))
        return self.guided(rows, guides)

    def guided(self, rows: Outputs, guides: Array) -> Array:
        """The scores of rows that have these similarities to their nearest training rows."""
        return np.asarray(-self._confidence(rows) * guides.mean(1))

    def _confidence(self, rows: Outputs) -> Array:
        logits = precise_logits(rows)
        return np.asarray(logsumexp(logits, 1) if self.confidence == "energy" else logits.max(1))


def scores_from_cosines(
    scorer: Scorer, state: State, rows: Outputs, cosines: Array
) -> Array | None:
    """Score rows whose nearest training rows are found already. None if the scorer must search.

    A plug-in's subclass always searches, since it may change the rows first.
    """
    if type(scorer) is Knn and scorer.k <= cosines.shape[1]:
        if not state["bank"].is_dense_and_exact:
            return np.asarray(as_distances(cosines[:, : scorer.k]).mean(1))
    elif type(scorer) is NnGuide and scorer.k <= cosines.shape[1] and not scorer.weighted:
        return scorer.guided(rows, cosines[:, : scorer.k])
    return None
