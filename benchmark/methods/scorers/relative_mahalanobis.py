from collections.abc import Mapping
from typing import ClassVar

import numpy as np
from pydantic import NonNegativeFloat

from benchmark.core.features import Array, Examples, Outputs
from benchmark.core.prefixes import prefixed, unprefixed
from benchmark.methods.scorers.base import Scorer, State
from benchmark.methods.scorers.gda import Gda


class RelativeMahalanobis(Scorer):
    """The score of `gda`, minus the one that it gives with all rows as one class.

    Ren et al. (2021): the least (h - μ_c)ᵀ Σ⁻¹ (h - μ_c), minus (h - μ₀)ᵀ Σ₀⁻¹ (h - μ₀). Directions
    that tell no classes apart add alike to both terms, and so cancel.
    """

    name = "relative_mahalanobis"
    paper = "ren2021relative"
    added_options: ClassVar[Mapping[str, object]] = {"dense_only": False}
    ridge: NonNegativeFloat = 1e-6
    dense_only: bool = False
    """Beside `char_tfidf`, read the other members' features and leave the n-grams out."""

    @property
    def skips_sparse(self) -> bool:
        return self.dense_only

    def fit(self, train: Examples, validation: Examples) -> State:
        gda = Gda(ridge=self.ridge)
        by_class = gda.fit(train, validation)
        background = gda.fit(one_class(train.embeddings), validation)
        return prefixed("classes", by_class) | prefixed("background", background)

    def score(self, state: State, rows: Outputs) -> Array:
        gda = Gda(ridge=self.ridge)
        to_class = gda.score(unprefixed("classes", state), rows)
        return np.asarray(to_class - gda.score(unprefixed("background", state), rows))


def one_class(vectors: Array) -> Examples:
    """Rows to which `Gda` fits a single Gaussian."""
    return Examples(vectors, labels=np.zeros(len(vectors), np.int64))
