from typing import Literal

import numpy as np
from pydantic import Field, PositiveInt

from benchmark.core.errors import InputError
from benchmark.core.features import Array, Examples, Outputs, unit_length
from benchmark.core.neighbours import nearest
from benchmark.methods.scorers.base import Scorer, State

# Rows that differ by rounding alone would make a neighbourhood infinitely dense. So no radius
# may be smaller than this share of the median radius.
TIGHTEST = 1e-3


class Lof(Scorer):
    """The local outlier factor of a new row (Breunig et al., 2000; Lin and Xu, 2019).

    It is the mean density of the row's k neighbours over its own, a density being one over the
    mean reachability distance. Repeated training rows count once. Without any, scores equal
    scikit-learn's.
    """

    name = "lof"
    paper = "breunig2000lof"
    k: PositiveInt = 20
    distance: Literal["euclidean", "cosine"] = "euclidean"
    contamination: float = Field(0.05, gt=0, le=0.5)

    def fit(self, train: Examples, validation: Examples) -> State:
        rows = _distinct(self._space(train))
        if len(rows) < 2:
            raise InputError("lof needs two different training rows, and all features are equal")
        distances, indexes = self._nearest(rows, rows, self.k + 1)
        distances, indexes = distances[:, 1:], indexes[:, 1:]  # each row finds itself first
        radii = np.maximum(distances[:, -1], max(TIGHTEST * np.median(distances[:, -1]), 1e-10))
        state = {"rows": rows, "radii": radii, "densities": _density(distances, radii[indexes])}
        factors = _factors(state, distances, indexes)
        return state | {"limit": np.quantile(factors, [1 - self.contamination])}

    def score(self, state: State, rows: Outputs) -> Array:
        k = min(self.k, len(state["rows"]) - 1)
        return _factors(state, *self._nearest(self._space(rows), state["rows"], k))

    def native_threshold(self, state: State) -> float:
        return float(state["limit"][0])

    def neighbours(self, queries: Array, rows: Array, k: int) -> tuple[Array, Array]:
        """The Euclidean distances to each query's `k` nearest rows, and those rows."""
        return nearest(queries, rows, k)

    def _space(self, rows: Outputs) -> Array:
        return unit_length(rows.embeddings) if self.distance == "cosine" else rows.embeddings

    def _nearest(self, queries: Array, rows: Array, k: int) -> tuple[Array, Array]:
        distances, indexes = self.neighbours(queries, rows, k)
        return (distances**2 / 2 if self.distance == "cosine" else distances), indexes


def _distinct(rows: Array) -> Array:
    return rows[list({row.tobytes(): index for index, row in enumerate(rows)}.values())]


def _density(distances: Array, radii: Array) -> Array:
    return np.asarray(1 / np.maximum(distances, radii).mean(1))


def _factors(state: State, distances: Array, indexes: Array) -> Array:
    densities = _density(distances, state["radii"][indexes])
    return np.asarray(state["densities"][indexes].mean(1) / densities)
