"""Candidate intents among the queries that a detector rejects."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import regex
from scipy.sparse import vstack
from sklearn.cluster import HDBSCAN
from sklearn.decomposition import TruncatedSVD

from benchmark.core import spreadsheet
from benchmark.core.errors import InputError
from benchmark.core.features import Array, unit_length
from benchmark.core.text import canonical
from benchmark.detector.detector import Detector

log = logging.getLogger(__name__)

MOST_CLUSTERED = 20_000
"""Of more distinct rejected queries than this, the commonest are clustered."""
DIMENSIONS = 32
EXAMPLES, KEY_WORDS = 3, 5


@dataclass(frozen=True)
class Rejected:
    """The distinct queries of a log that a detector rejects."""

    texts: list[str]
    counts: list[int]
    nearest: list[str]
    vectors: Array
    total: int
    """All rejected queries, with their repeats and with those that are too rare to be kept."""


def discover(detector: Detector, queries: Sequence[str], min_size: int) -> dict[str, Any]:
    """Cluster the rejected queries. Larger clusters come first, and in each the typical texts."""
    if min_size < 2:
        raise InputError("a cluster takes 2 or more queries")
    rejected = _rejected(detector, queries)
    labels = _cluster_labels(rejected.vectors, min_size)
    word_counts = Counter(word for text in queries for word in _words(text))
    groups = (np.flatnonzero(labels == label) for label in range(labels.max(initial=-1) + 1))
    clusters = [_describe(rejected, rows, word_counts, len(queries)) for rows in groups]
    clusters.sort(key=lambda cluster: -cluster["size"])
    return {
        "queries": len(queries),
        "rejected": rejected.total,
        "clusters": [{"name": f"cluster_{n:03}"} | c for n, c in enumerate(clusters, 1)],
    }


def _rejected(detector: Detector, queries: Sequence[str]) -> Rejected:
    first_spellings: dict[str, str] = {}
    counts = Counter(first_spellings.setdefault(canonical(query), query) for query in queries)
    kept: list[str] = []
    nearest, dense, sparse, total = [], [], [], 0
    for judged in detector.judge_all(text for text, _ in counts.most_common()):
        rows = np.flatnonzero(judged.is_rejected)
        rejected = [judged.texts[row] for row in rows.tolist()]
        total += sum(counts[text] for text in rejected)
        if len(kept) < MOST_CLUSTERED:
            kept += rejected
            nearest += [detector.card.intents[place] for place in judged.scored.classes[rows]]
            outputs = judged.outputs.take(rows)
            dense.append(outputs.embeddings)
            sparse.append(outputs.sparse)
    kept_counts = [counts[text] for text in kept]
    if sum(kept_counts) < total:
        log.warning("only the commonest %d rejected queries are clustered", len(kept))
    vectors: Any = np.empty((0, 0))
    if kept:
        vectors = unit_length(np.vstack(dense)) if dense[0].shape[1] else vstack(sparse)
    return Rejected(kept, kept_counts, nearest, _reduced(vectors), total)


def _reduced(vectors: Any) -> Array:
    """Project onto a few dimensions, since density means little in hundreds."""
    if min(vectors.shape) <= DIMENSIONS:
        return np.asarray(vectors if isinstance(vectors, np.ndarray) else vectors.toarray())
    return unit_length(TruncatedSVD(DIMENSIONS, random_state=0).fit_transform(vectors))


def _cluster_labels(vectors: Array, min_size: int) -> Array:
    """Each query's cluster by HDBSCAN (Campello et al., 2013), or -1 for a stray query."""
    if len(vectors) < min_size:
        return np.full(len(vectors), -1)
    options = {"min_cluster_size": min_size, "min_samples": min(3, min_size), "copy": True}
    labels = HDBSCAN(**options).fit_predict(vectors)
    if labels.max() < 0:
        labels = HDBSCAN(**options, allow_single_cluster=True).fit_predict(vectors)
    return np.asarray(labels)


def _describe(
    rejected: Rejected, rows: Array, word_counts: Counter[str], total: int
) -> dict[str, Any]:
    vectors = rejected.vectors[rows]
    rows = rows[np.argsort(-vectors @ vectors.mean(0), kind="stable")]
    texts = [rejected.texts[row] for row in rows]
    in_cluster = Counter(word for text in texts for word in _words(text))
    weights = {word: n * np.log((1 + total) / word_counts[word]) for word, n in in_cluster.items()}
    return {
        "size": sum(rejected.counts[row] for row in rows),
        "key_words": sorted(weights, key=lambda word: (-weights[word], word))[:KEY_WORDS],
        "nearest_intent": Counter(rejected.nearest[row] for row in rows).most_common(1)[0][0],
        "examples": texts[:EXAMPLES],
        "texts": texts,
    }


def _words(text: str) -> set[str]:
    return set(regex.findall(r"\w{2,}", text.casefold()))


def write(clusters: Sequence[dict[str, Any]], path: Path) -> None:
    """Write a training file, in which each cluster is an intent."""
    lines = (
        {"text": text, "intent": cluster["name"]}
        for cluster in clusters
        for text in cluster["texts"]
    )
    spreadsheet.write(path, ["text", "intent"], lines)
