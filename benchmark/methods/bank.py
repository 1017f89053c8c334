"""Training rows at unit length, searched by cosine similarity."""

import copy
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from benchmark.core.features import Array, Outputs, Sparse, unit_length
from benchmark.core.neighbours import DISTANCES_AT_ONCE, nearest, smallest

LISTS_PER_ROOT = 2
"""An approximate index parts n rows into this times √n lists."""
LISTS_SEARCHED = 24
CANDIDATES = 64
"""How many rows an approximate index offers for a query. They are then compared in full."""


@dataclass(frozen=True)
class Bank:
    """The dense and the sparse columns of the training rows, scaled together."""

    rows: Array
    sparse: Sparse | None = None
    centres: Array | None = None
    """The list centres of an approximate index over the dense columns, or None for exact search."""

    @classmethod
    def of(cls, train: Outputs, approximate_above: int | None = None) -> "Bank":
        rows, sparse = _at_unit_length(train)
        is_large = approximate_above is not None and len(rows) > approximate_above
        return cls(rows, sparse, _centres(rows) if is_large and rows.shape[1] else None)

    def arrays(self) -> dict[str, Array | Sparse]:
        found = {"rows": self.rows, "sparse": self.sparse, "centres": self.centres}
        return {name: array for name, array in found.items() if array is not None}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array | Sparse]) -> "Bank":
        return cls(arrays["rows"], arrays.get("sparse"), arrays.get("centres"))

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def is_dense_and_exact(self) -> bool:
        """Whether `distances` are computed directly, which is more precise than from cosines."""
        return self.sparse is None and self.centres is None

    def distances(self, queries: Outputs, k: int) -> Array:
        """The Euclidean distances to each query's `k` nearest rows."""
        if self.is_dense_and_exact:
            return nearest(unit_length(queries.embeddings), self.rows, k)[0]
        return as_distances(self.search(queries, k)[0])

    def search(self, queries: Outputs, k: int, weights: Array | None = None) -> tuple[Array, Array]:
        """Each query's `k` largest cosines, times their rows' `weights`, and those rows."""
        dense, sparse = _at_unit_length(queries)
        k = min(k, len(self))
        values, rows = np.empty((len(dense), k)), np.empty((len(dense), k), int)
        step = 256 if self.centres is not None else max(1, DISTANCES_AT_ONCE // len(self))
        for start in range(0, len(dense), step):
            span = slice(start, start + step)
            part = dense[span], sparse if sparse is None or len(dense) <= step else sparse[span]
            cosines, among = self._compare(*part, k)
            if weights is not None:
                cosines = cosines * weights[among]
            best = smallest(-cosines, k)
            values[span] = np.take_along_axis(cosines, best, 1)
            rows[span] = np.take_along_axis(np.broadcast_to(among, cosines.shape), best, 1)
        return values, rows

    def _compare(self, dense: Array, sparse: Sparse | None, k: int) -> tuple[Array, Array]:
        """The queries' cosines to the rows that may be their nearest, and those rows."""
        if self.centres is not None:
            cosines, among = self._index.search(dense, min(max(CANDIDATES, k), len(self)))
            if (among >= 0).all():  # or else the lists that were searched hold too few rows
                if sparse is not None and self.sparse is not None:
                    queries = np.repeat(np.arange(len(dense)), among.shape[1])
                    products = self.sparse[among.ravel()].multiply(sparse[queries]).sum(1)
                    cosines += products.reshape(among.shape)
                return cosines, among
        cosines = dense @ self.rows.T
        if sparse is not None:
            cosines += (sparse @ self._by_column).toarray()
        return cosines, np.arange(len(self))

    @cached_property
    def _by_column(self) -> Sparse:
        assert self.sparse is not None
        return self.sparse.T.tocsr()

    @cached_property
    def _index(self) -> Any:
        import faiss

        assert self.centres is not None
        lists, width = self.centres.shape
        coarse = faiss.IndexFlatIP(width)
        coarse.add(self.centres)
        index = faiss.IndexIVFFlat(coarse, width, lists, faiss.METRIC_INNER_PRODUCT)
        index.add(self.rows)
        index.nprobe = LISTS_SEARCHED
        return index


def as_distances(cosines: Array) -> Array:
    """The Euclidean distances between vectors of length 1 that have these cosines."""
    return np.asarray(np.sqrt(np.maximum(2 - 2 * cosines, 0)))


def _at_unit_length(rows: Outputs) -> tuple[Array, Sparse | None]:
    """Scale each row's dense and sparse columns together to length 1.

    The sparse ones count as having length 1 already, since their unseen n-grams have no column.
    """
    if rows.sparse is None:
        return unit_length(rows.embeddings), None
    scales = 1 / np.sqrt((rows.embeddings**2).sum(1) + 1)
    sparse = copy.copy(rows.sparse)
    sparse.data = sparse.data * np.repeat(scales, np.diff(sparse.indptr))
    return rows.embeddings * scales[:, None], sparse


def _centres(rows: Array) -> Array:
    import faiss

    lists = max(1, min(round(LISTS_PER_ROOT * len(rows) ** 0.5), len(rows) // 40))
    means = faiss.Kmeans(
        rows.shape[1], lists, niter=10, spherical=True, seed=0, max_points_per_centroid=64
    )
    means.train(rows)
    return np.asarray(means.centroids)
