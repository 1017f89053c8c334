"""The folds of cross-validation. A row is held out together with its copies and paraphrases."""

from collections.abc import Iterable, Iterator

import numpy as np

from benchmark.core.features import Array, Sparse
from benchmark.methods.grams import Grams
from benchmark.sources.corpus import Rows

VERSION = 3
FOLDS = 5
NO_FOLD = -1
ENOUGH_HELD_OUT = 2000
"""Cross-validation stops at the fold that brings it this many rows."""
PARAPHRASE_COSINE = 0.6
"""Two groups of texts merge if their character n-grams have at least this cosine, on average."""
FEWEST_GROUPS = 3
"""An intent keeps this many groups, however alike its texts are, so that some always train."""
MOST_CLUSTERED = 2000
"""Clustering takes square time, so an intent's further texts join the group of the nearest one."""


def cross_folds(rows: Rows, seed: int) -> Iterator[tuple[Rows, Rows]]:
    """For each fold, the rows that train and those held out, where a text counts once.

    If all of an intent's groups fall in one fold, one is never held out, so that it always trains.
    """
    groups = paraphrase_groups(rows)
    by_intent = shuffled_by_intent(rows, groups, seed).values()
    fold_of_group = _dealt_out(by_intent, groups.max() + 1)
    for members in by_intent:
        if len(set(fold_of_group[members])) == 1:
            fold_of_group[members[0]] = NO_FOLD
    for train, held in _parted(rows, fold_of_group[groups]):
        yield train, held.distinct()


def log_folds(log: Rows, seed: int) -> Iterator[tuple[Rows, Rows]]:
    """For each fold of a log, the rows that train and those held out.

    A query's repeats lie in one fold, and all count.
    """
    queries = log.copies()
    fold_of_query = _dealt_out(shuffled_by_intent(log, queries, seed).values(), queries.max() + 1)
    return _parted(log, fold_of_query[queries])


def shuffled_by_intent(rows: Rows, groups: Array, seed: int) -> dict[str, Array]:
    """The groups of each intent's rows, in random order. `groups` holds each row's group."""
    random, by_intent = np.random.RandomState(seed), rows.by_intent()
    return {intent: random.permutation(np.unique(groups[at])) for intent, at in by_intent.items()}


def paraphrase_groups(rows: Rows) -> Array:
    """For each row, the number of its group: its copies, and its paraphrases in the same intent."""
    copies = rows.copies()
    distinct = rows.take(np.unique(copies, return_index=True)[1])
    texts = distinct.as_written
    vectors = Grams.fit(texts, range(2, 6), most=10**6).read(texts).sparse
    assert vectors is not None
    groups, count = np.empty(len(distinct), int), 0
    for members in distinct.by_intent().values():
        groups[members] = count + _clusters(vectors[members])
        count = groups[members].max() + 1
    return np.asarray(groups[copies])


def _clusters(vectors: Sparse) -> Array:
    """Cluster by average linkage, and number the clusters from 0."""
    # Every command that names a task imports this module, and few of them cluster.
    from scipy.cluster.hierarchy import cut_tree, linkage
    from scipy.spatial.distance import squareform

    count = vectors.shape[0]
    if count <= FEWEST_GROUPS:
        return np.arange(count)
    if count > MOST_CLUSTERED:
        sample = vectors[np.linspace(0, count - 1, MOST_CLUSTERED, dtype=int)]
        parts = (vectors[at : at + MOST_CLUSTERED] for at in range(0, count, MOST_CLUSTERED))
        nearest = np.concatenate([(part @ sample.T).toarray().argmax(1) for part in parts])
        return np.asarray(_clusters(sample)[nearest])
    distances = np.maximum(1 - (vectors @ vectors.T).toarray(), 0)
    merges = linkage(squareform(distances, checks=False), "average")
    left = count - int((merges[:, 2] <= 1 - PARAPHRASE_COSINE).sum())
    return np.asarray(cut_tree(merges, n_clusters=max(left, FEWEST_GROUPS))[:, 0])


def _dealt_out(by_intent: Iterable[Array], count: int) -> Array:
    """The fold of each of `count` groups, dealt out in turn. Several intents may share a group."""
    fold_of_group, dealt = np.full(count, NO_FOLD), 0
    for groups in by_intent:
        waiting = groups[fold_of_group[groups] == NO_FOLD]
        fold_of_group[waiting] = (dealt + np.arange(len(waiting))) % FOLDS
        dealt += len(waiting)
    return fold_of_group


def _parted(rows: Rows, fold_of_row: Array) -> Iterator[tuple[Rows, Rows]]:
    held_out = 0
    for fold in range(FOLDS):
        held = rows.take(fold_of_row == fold)
        if len(held) and held_out < ENOUGH_HELD_OUT:
            held_out += len(held.distinct())
            yield rows.take(fold_of_row != fold), held
