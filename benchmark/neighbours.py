"""Exact nearest neighbours, in bounded memory. The only user of faiss."""

import sys
from importlib.util import find_spec

import numpy as np
import torch

from benchmark.features import Array

DISTANCES_AT_ONCE = 2**24


def nearest(queries: Array, rows: Array, k: int) -> tuple[Array, Array]:
    """Euclidean distances to each query's `k` nearest rows, or all of them, and their indexes."""
    queries, rows = (np.ascontiguousarray(array, np.float32) for array in (queries, rows))
    # On macOS, faiss and torch bring OpenMP runtimes that clash (pytorch issue 149201).
    use_faiss = sys.platform != "darwin" and find_spec("faiss")
    search = faiss_search if use_faiss else torch_search
    squared, indexes = search(queries, rows, min(k, len(rows)))
    return np.sqrt(np.maximum(squared, 0), dtype=np.float64), indexes


def faiss_search(queries: Array, rows: Array, k: int) -> tuple[Array, Array]:
    import faiss

    faiss.omp_set_num_threads(torch.get_num_threads())
    squared, indexes = faiss.knn(queries, rows, k)
    return squared, indexes


def torch_search(queries: Array, rows: Array, k: int) -> tuple[Array, Array]:
    table = torch.tensor(rows)
    norms = table.square().sum(1)
    squared, indexes = [], []
    for chunk in torch.tensor(queries).split(max(1, DISTANCES_AT_ONCE // len(rows))):
        found = torch.addmm(norms, chunk, table.T, alpha=-2).topk(k, largest=False)
        squared.append(found.values + chunk.square().sum(1, keepdim=True))
        indexes.append(found.indices)
    return torch.cat(squared).numpy(), torch.cat(indexes).numpy()
