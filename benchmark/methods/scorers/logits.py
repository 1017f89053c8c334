"""Scorers that read the classifier's outputs."""

from typing import Literal

import numpy as np
from pydantic import Field, PositiveFloat, PositiveInt
from scipy.special import entr, logsumexp, softmax

from benchmark.core.features import Array, Examples, Outputs
from benchmark.methods.scorers.base import Scorer, State


def precise_logits(rows: Outputs) -> Array:
    """The logits in double precision, where a confident softmax does not yet round to 1."""
    return np.asarray(rows.logits, np.float64)


def probabilities(rows: Outputs) -> Array:
    """The softmax of the logits."""
    return np.asarray(softmax(precise_logits(rows), axis=1))


class ByLogits(Scorer):
    """A scorer that reads the logits and no features."""

    needs_logits = True
    takes_sparse = True


class Msp(ByLogits):
    """Minus the top softmax probability (Hendrycks and Gimpel, 2017)."""

    name = "msp"
    paper = "hendrycks2017baseline"

    def score(self, state: State, rows: Outputs) -> Array:
        return np.asarray(-probabilities(rows).max(1))

    def native_threshold(self, state: State) -> float:
        return -0.5


class Energy(ByLogits):
    """Minus the log-sum-exp of the logits (Liu et al., 2020)."""

    name = "energy"
    paper = "liu2020energy"

    def score(self, state: State, rows: Outputs) -> Array:
        return np.asarray(-logsumexp(precise_logits(rows), axis=1))


class MaxLogit(ByLogits):
    """Minus the top logit (Hendrycks et al., 2022)."""

    name = "max_logit"
    paper = "hendrycks2022scaling"

    def score(self, state: State, rows: Outputs) -> Array:
        return np.asarray(-precise_logits(rows).max(1))


class Entropy(ByLogits):
    """The entropy of the softmax, -Σ p log p (Hendrycks and Gimpel, 2017)."""

    name = "entropy"
    paper = "hendrycks2017baseline"

    def score(self, state: State, rows: Outputs) -> Array:
        return np.asarray(entr(probabilities(rows)).sum(1))


class Gen(ByLogits):
    """The generalised entropy of the softmax (Liu et al., 2023).

    It is Σ (p (1 - p))^gamma over the `top` largest probabilities.
    """

    name = "gen"
    paper = "liu2023gen"
    gamma: PositiveFloat = 0.1
    top: PositiveInt = 100

    def score(self, state: State, rows: Outputs) -> Array:
        largest = np.sort(probabilities(rows), axis=1)[:, -self.top :]
        return np.asarray(((largest * (1 - largest)) ** self.gamma).sum(1))


class Doc(ByLogits):
    """How far the top class's probability falls short of that class's limit (Shu et al., 2017).

    The limit is max(0.5, 1 - sigmas * s), where s² is the mean of (1 - p)² over the class's
    training rows.
    """

    name = "doc"
    paper = "shu2017doc"
    outputs: Literal["sigmoid", "softmax"] = "sigmoid"
    sigmas: float = Field(3.0, gt=0)

    def fit(self, train: Examples, validation: Examples) -> State:
        shortfalls = 1 - self._probabilities(train)[np.arange(len(train)), train.labels]
        spread = np.sqrt(np.bincount(train.labels, shortfalls**2) / np.bincount(train.labels))
        return {"limits": np.maximum(0.5, 1 - self.sigmas * spread)}

    def score(self, state: State, rows: Outputs) -> Array:
        top = precise_logits(rows).argmax(1)
        return np.asarray(state["limits"][top] - self._probabilities(rows).max(1))

    def native_threshold(self, state: State) -> float:
        return 0.0

    def _probabilities(self, rows: Outputs) -> Array:
        if self.outputs == "softmax":
            return probabilities(rows)
        return np.asarray(np.exp(-np.logaddexp(0, -precise_logits(rows))))


class OpenClass(ByLogits):
    """The extra class's probability minus the top known one's, after a loss that trains one."""

    name = "n_plus_one"
    paper = "xu2020gda"
    needs_open_logits = True

    def score(self, state: State, rows: Outputs) -> Array:
        logits = np.column_stack([precise_logits(rows), np.asarray(rows.open_logits)])
        shares = softmax(logits, axis=1)
        return np.asarray(shares[:, -1] - shares[:, :-1].max(1))

    def native_threshold(self, state: State) -> float:
        return 0.0
