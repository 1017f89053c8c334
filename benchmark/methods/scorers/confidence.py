"""Scorers that measure how unsure the classifier is."""

import numpy as np
from pydantic import PositiveFloat, PositiveInt
from scipy.special import entr

from benchmark.core.features import Array, Outputs
from benchmark.methods.scorers.base import State
from benchmark.methods.scorers.logits import ByLogits, precise_logits, probabilities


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
