"""Thresholds and p-values from the scores of in-domain rows alone."""

import math
from fractions import Fraction

import numpy as np

from benchmark.core.features import Array

DEFAULT_BUDGET = 0.05
MOST_MEDIANS = 3
"""In `balanced`, an intent counts for at most this many times the rows of the median intent."""


def rows_needed(alpha: float) -> int:
    """The fewest in-domain rows from which a false-reject rate of `alpha` can be promised."""
    return math.ceil(1 / Fraction(str(alpha))) - 1


def conformal_threshold(scores: Array, alpha: float) -> float:
    """The ceil((n + 1)(1 - alpha))-th smallest of n scores. n must be at least `rows_needed`."""
    rank = math.ceil((len(scores) + 1) * (1 - Fraction(str(alpha))))
    return float(np.sort(scores)[rank - 1])


def balanced(scores: Array, labels: Array) -> Array:
    """The sorted scores, each raised to the same quantile with the big intents weighed down.

    A threshold on these keeps its budget over all rows, and over the small intents' rows too.
    Beside twelve intents of 6 rows, one of 1,000 counts as 18. The 95th percentile then leaves 4 of
    the 72 hard rows above it, and not 52.
    """
    sizes, order = np.bincount(labels), np.argsort(scores)
    weights = np.minimum(1, MOST_MEDIANS * np.median(sizes[sizes > 0]) / sizes[labels[order]])
    reached = np.cumsum(weights) / weights.sum()
    ranks = np.arange(len(scores))
    weighted_ranks = np.searchsorted(reached, (ranks + 1) / len(scores) - 1e-9)
    return np.asarray(scores[order][np.maximum(ranks, weighted_ranks)])


def p_values(scores: Array, sorted_calibration: Array) -> Array:
    """The share of calibration rows that score at least as high, the row itself counted in."""
    count = len(sorted_calibration)
    at_least = count - np.searchsorted(sorted_calibration, scores, "left")
    return np.asarray((at_least + 1) / (count + 1))
