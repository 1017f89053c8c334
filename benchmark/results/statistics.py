"""Paired tests and verdicts. One seed is one class draw and one initialisation for all methods."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean, stdev
from typing import Literal, TypeVar

import numpy as np
from scipy.special import stdtr, stdtrit

from benchmark.core.features import Array

ALPHA = 0.05
SEEDS_FOR_A_VERDICT = 3
MARGIN = 1.0
"""A claim of no difference must hold to within this many points."""

BySeed = Mapping[int, float]
Verdict = Literal["reproduced", "contradicted", "undecided", "no verdict"]
K = TypeVar("K")


def spread(values: BySeed) -> float | None:
    """The sample standard deviation, which one seed does not have."""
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

    def p_above(self, bound: float) -> float:
        """The one-sided p of the claim that the mean difference is above a bound."""
        return float(stdtr(self.n - 1, (bound - self.mean) / self._standard_error))

    def interval(self, level: float) -> tuple[float, float]:
        half = float(stdtrit(self.n - 1, (1 + level) / 2)) * self._standard_error
        return self.mean - half, self.mean + half

    @cached_property
    def _standard_error(self) -> float:
        return stdev(self.differences) / math.sqrt(self.n)


def holm(p_values: Mapping[K, float]) -> dict[K, float]:
    """Each p after Holm's correction for the number of tests."""
    adjusted, highest = {}, 0.0
    for rank, key in enumerate(sorted(p_values, key=p_values.__getitem__)):
        adjusted[key] = highest = max(highest, min(1.0, (len(p_values) - rank) * p_values[key]))
    return adjusted


def resamples(groups: Sequence[Array], count: int) -> Iterator[Array]:
    """Rows for a bootstrap, drawn within each group. Equal groups get equal draws, so they pair."""
    random = np.random.default_rng(0)
    for _ in range(count):
        yield np.concatenate([random.choice(rows, len(rows)) for rows in groups])


def level_of(no_difference: bool) -> float:
    """That of the interval which goes with a claim's test."""
    return 0.90 if no_difference else 0.95


def verdicts(pairs: Mapping[K, Paired], no_difference: bool = False) -> dict[K, Verdict]:
    """On claims that A beats B or, with `no_difference`, is within a point of it, after Holm.

    The papers claim no difference to say that nothing is lost, so a gain does not contradict them.
    """
    tested = {
        key: pair
        for key, pair in pairs.items()
        if pair.n >= SEEDS_FOR_A_VERDICT and not pair.obstacle
    }
    if no_difference:
        holds = {key: max(p.p_above(-MARGIN), 1 - p.p_above(MARGIN)) for key, p in tested.items()}
        fails = {key: 1 - pair.p_above(-MARGIN) for key, pair in tested.items()}
        holds, fails = holm(holds), holm(fails)
    else:
        adjusted = holm({key: pair.p for key, pair in tested.items()})
        holds = {key: p for key, p in adjusted.items() if tested[key].mean > 0}
        fails = {key: p for key, p in adjusted.items() if tested[key].mean < 0}

    found: dict[K, Verdict] = dict.fromkeys(pairs, "no verdict")
    for key in tested:
        if holds.get(key, 1) < ALPHA:
            found[key] = "reproduced"
        else:
            found[key] = "contradicted" if fails.get(key, 1) < ALPHA else "undecided"
    return found
