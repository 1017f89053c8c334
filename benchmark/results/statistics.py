"""Paired tests. One seed is one class draw and one initialisation for all methods."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean, stdev
from typing import TypeVar

import numpy as np
from scipy.special import stdtr, stdtrit

from benchmark.core.features import Array

ALPHA = 0.05
SEEDS_FOR_AN_INTERVAL = 3

BySeed = Mapping[int, float]
K = TypeVar("K")


def spread(values: BySeed) -> float | None:
    """The sample standard deviation, or None for one seed."""
    return stdev(values.values()) if len(values) > 1 else None


@dataclass(frozen=True)
class Paired:
    """The differences A - B, over the seeds that both have."""

    by_seed: BySeed
    has_replicates: bool = True
    """False where the seed does not change A's model, so that its seeds are one measurement."""

    @classmethod
    def of(cls, a: BySeed, b: BySeed, has_replicates: bool = True) -> "Paired":
        return cls({seed: a[seed] - b[seed] for seed in a if seed in b}, has_replicates)

    @property
    def differences(self) -> list[float]:
        return list(self.by_seed.values())

    @property
    def n(self) -> int:
        return len(self.differences)

    @property
    def mean(self) -> float:
        return fmean(self.differences)

    @cached_property
    def obstacle(self) -> str | None:
        """Why there can be no test, if so."""
        if self.n < 2:
            return "rows share under two seeds"
        if not self.has_replicates:
            return "the seed changes nothing"
        if stdev(self.differences) > 1e-9:
            return None
        return "the difference is constant" if abs(self.mean) > 1e-9 else "the runs are identical"

    # These take the t distribution directly: `scipy.stats` adds seconds to every report.
    @cached_property
    def t(self) -> float:
        return self.mean / self._standard_error

    @property
    def p(self) -> float:
        return float(2 * stdtr(self.n - 1, -abs(self.t)))

    @property
    def has_interval(self) -> bool:
        return self.n >= SEEDS_FOR_AN_INTERVAL and not self.obstacle

    def interval(self) -> tuple[float, float]:
        """The 95% confidence interval of the mean."""
        half = float(stdtrit(self.n - 1, 1 - ALPHA / 2)) * self._standard_error
        return self.mean - half, self.mean + half

    @cached_property
    def _standard_error(self) -> float:
        return stdev(self.differences) / math.sqrt(self.n)


def mean_by_seed(pairs: Sequence[Paired]) -> Paired:
    """The mean of several differences, over the seeds that all of them have."""
    seeds = set.intersection(*(set(pair.by_seed) for pair in pairs)) if pairs else set()
    return Paired({seed: fmean(pair.by_seed[seed] for pair in pairs) for seed in sorted(seeds)})


def rank_correlation(first: Sequence[float], second: Sequence[float]) -> float | None:
    """Spearman's correlation, or None if one side is constant. Ties share their mean rank."""
    if min(len(set(first)), len(set(second))) < 2:
        return None
    ranks = [np.sign(np.subtract.outer(side, side)).sum(1) for side in (first, second)]
    return float(np.corrcoef(ranks)[0, 1])


def holm(p_values: Mapping[K, float]) -> dict[K, float]:
    """Each p after Holm's correction for the number of tests."""
    adjusted, highest = {}, 0.0
    for rank, key in enumerate(sorted(p_values, key=p_values.__getitem__)):
        adjusted[key] = highest = max(highest, min(1.0, (len(p_values) - rank) * p_values[key]))
    return adjusted


def resamples(groups: Sequence[Array], count: int) -> Iterator[Array]:
    """Draw bootstrap samples within each group. The seed is fixed, so two methods' draws pair."""
    random = np.random.default_rng(0)
    for _ in range(count):
        yield np.concatenate([random.choice(rows, len(rows)) for rows in groups])
