"""The folds of cross-validation. A row is held out together with its copies and paraphrases."""

from collections.abc import Iterator

import numpy as np

from benchmark.core.features import Array, Sparse
from benchmark.methods.grams import Grams
from benchmark.sources.corpus import Rows

VERSION = 3
FOLDS = 5
ENOUGH_HELD_OUT = 2000
"""Cross-validation stops at the fold that brings it this many rows."""
PARAPHRASE_COSINE = 0.6
"""Two groups of texts merge if their character n-grams have at least this cosine, on average."""
FEWEST_GROUPS = 3
"""An intent keeps this many groups, however alike its texts are, so that some always train."""
MOST_CLUSTERED = 2000
"""Clustering takes square time, so an intent's further texts join the group of the nearest one."""


def cross_folds(rows: Rows, seed: int) -> Iterator[tuple[Rows, Rows]]:
    """For each fold, the rows that train and those held out, where a text counts once."""
    fold_of_row, held_out = _folds(rows, seed), 0
    for fold in range(FOLDS):
        held = rows.take(fold_of_row == fold)
        if len(held) and held_out < ENOUGH_HELD_OUT:
            held = held.distinct()
            held_out += len(held)
            yield rows.take(fold_of_row != fold), held


def log_folds(log: Rows, seed: int) -> Iterator[tuple[Rows, Rows]]:
    """For each fold of a log, the rows that train and those held out.

    A query's repeats lie in one fold, and all count. Each label's queries are dealt out evenly.
    """
    queries, random = log.copies(), np.random.RandomState(seed)
    members = [random.permutation(np.unique(queries[rows])) for rows in log.by_intent().values()]
    fold_of_row, held_out = _dealt_out(members, queries.max() + 1)[queries], 0
    for fold in range(FOLDS):
        held = log.take(fold_of_row == fold)
        if len(held) and held_out < ENOUGH_HELD_OUT:
            held_out += len(held.distinct())
            yield log.take(fold_of_row != fold), held


def paraphrase_groups(rows: Rows) -> Array:
    """For each row, a number that it shares with its copies, and with its intent's rows like it."""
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
    """Average linkage, numbered from 0."""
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


def _folds(rows: Rows, seed: int) -> Array:
    """Each row's fold, with each intent's groups dealt out evenly.

    An intent that would lie in one fold alone has a group in none, so that it is always trained on.
    """
    groups, random = paraphrase_groups(rows), np.random.RandomState(seed)
    members = [random.permutation(np.unique(groups[at])) for at in rows.by_intent().values()]
    fold_of_group = _dealt_out(members, groups.max() + 1)
    for groups_of_intent in members:
        if len(set(fold_of_group[groups_of_intent])) == 1:
            fold_of_group[groups_of_intent[0]] = FOLDS
    return np.asarray(fold_of_group[groups])


def _dealt_out(members: list[Array], count: int) -> Array:
    """Each of `count` groups' fold. `members` lists each intent's groups, and some may recur."""
    fold_of_group, dealt = np.full(count, FOLDS), 0
    for groups in members:
        waiting = groups[fold_of_group[groups] == FOLDS]
        fold_of_group[waiting] = (dealt + np.arange(len(waiting))) % FOLDS
        dealt += len(waiting)
    return fold_of_group
