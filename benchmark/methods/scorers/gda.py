from collections.abc import Mapping
from typing import ClassVar, Literal

import numpy as np
from pydantic import NonNegativeFloat

from benchmark.core.features import (
    Array,
    Examples,
    Outputs,
    class_means,
    nearest_centre,
    unit_length,
)
from benchmark.methods.scorers.base import Scorer, State
from benchmark.methods.scorers.logits import probabilities

# With no ridge, a direction in which training rows never vary still gets this relative variance.
LEAST_VARIANCE = 1e-12


class Gda(Scorer):
    """The least squared distance to a class mean (Xu et al., 2020).

    Its Eq. 2: the least (z - μ_c)ᵀ Σ⁻¹ (z - μ_c). Σ is one covariance for all classes, with
    `ridge` times the mean variance added to its diagonal.

    With `input: probabilities` it is the GDA in the code of Zeng et al. (2021): it reads the
    classifier's softmax in place of the features, and the nearest mean names a row's class.
    """

    name = "gda"
    paper = "xu2020gda"
    added_options: ClassVar[Mapping[str, object]] = {"input": "features", "names_class": False}
    distance: Literal["mahalanobis", "euclidean"] = "mahalanobis"
    normalize: bool = False
    ridge: NonNegativeFloat = 1e-6
    input: Literal["features", "probabilities"] = "features"
    names_class: bool = False
    """Whether an accepted row gets the Gaussian model's likeliest class, as in the authors' code.

    That class goes by the Mahalanobis distance and the classes' shares, whatever `distance` is.
    """

    @property
    def reads_logits(self) -> bool:
        return self.input == "probabilities"

    def fit(self, train: Examples, validation: Examples) -> State:
        state, vectors = {}, self._vectors(train)
        if self.distance == "mahalanobis":
            state["whitening"] = self._whitening(vectors, train.labels)
        if self.names_class:
            state |= self._discriminant(vectors, train.labels)
        return state | {"means": class_means(self.project(state, train), train.labels)}

    def score(self, state: State, rows: Outputs) -> Array:
        return nearest_centre(self.project(state, rows), state["means"])[1]

    def classify(self, state: State, rows: Outputs) -> Array | None:
        if self.names_class:
            log_odds = self._vectors(rows) @ state["class_weights"].T + state["class_biases"]
            return np.asarray(log_odds.argmax(1))
        if self.input == "probabilities":
            return nearest_centre(self.project(state, rows), state["means"])[0]
        return None

    def project(self, state: State, rows: Outputs) -> Array:
        """The rows in the space where this scorer's distance is the Euclidean one."""
        vectors = self._vectors(rows)
        return vectors @ state["whitening"] if "whitening" in state else vectors

    def _vectors(self, rows: Outputs) -> Array:
        vectors = probabilities(rows) if self.input == "probabilities" else rows.embeddings
        return unit_length(vectors) if self.normalize else vectors

    def _whitening(self, vectors: Array, labels: Array) -> Array:
        """The matrix that turns the classes' shared covariance into the identity."""
        residuals = vectors - class_means(vectors, labels)[labels]
        variances, axes = np.linalg.eigh(residuals.T @ residuals / len(vectors))
        scale = variances.mean() or 1.0
        variances = np.maximum(variances + self.ridge * scale, LEAST_VARIANCE * scale)
        return np.asarray(axes / np.sqrt(variances))

    def _discriminant(self, vectors: Array, labels: Array) -> State:
        """The linear classifier whose logits are the log posteriors, up to a shared term."""
        whitening = self._whitening(vectors, labels)
        means = class_means(vectors, labels) @ whitening
        log_priors = np.log(np.bincount(labels) / len(labels))
        return {
            "class_weights": means @ whitening.T,
            "class_biases": log_priors - (means**2).sum(1) / 2,
        }
