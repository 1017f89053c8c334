"""Paired tests and verdicts. One seed is one class draw and one initialisation for all methods."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import Literal, TypeVar

from scipy.special import stdtr, stdtrit

ALPHA = 0.05
SEEDS_FOR_A_VERDICT = 3
MARGIN = 1.0
"""A claim of no difference must hold to within this many points."""

BySeed = Mapping[int, float]
Verdict = Literal["reproduced", "contradicted", "undecided", "no verdict"]
K = TypeVar("K")


def spread(values: BySeed) -> float | None:
    return stdev(values.values()) if len(values) > 1 else None


@dataclass(frozen=True)
class Paired:
    """The differences A - B, over the seeds that both have."""

    differences: tuple[float, ...]

    @classmethod
    def of(cls, a: BySeed, b: BySeed) -> "Paired":
        return cls(tuple(a[seed] - b[seed] for seed in a if seed in b))

    @property
    def n(self) -> int:
        return len(self.differences)

    @property
    def mean(self) -> float:
        return fmean(self.differences)

    @property
    def obstacle(self) -> str | None:
        """Why there can be no test, if so."""
        if self.n < 2:
            return "rows share under two seeds"
        if stdev(self.differences) > 1e-9:
            return None
        return "the difference is constant" if abs(self.mean) > 1e-9 else "the runs are identical"

    @property
    def t(self) -> float:
        return self.mean / self._standard_error

    @property
    def p(self) -> float:
        return float(2 * stdtr(self.n - 1, -abs(self.t)))

    def interval(self, level: float) -> tuple[float, float]:
        half = float(stdtrit(self.n - 1, (1 + level) / 2)) * self._standard_error
        return self.mean - half, self.mean + half

    @property
    def _standard_error(self) -> float:
        return stdev(self.differences) / math.sqrt(self.n)


def holm(p_values: Mapping[K, float]) -> dict[K, float]:
    adjusted, highest = {}, 0.0
    for rank, key in enumerate(sorted(p_values, key=p_values.__getitem__)):
        adjusted[key] = highest = max(highest, min(1.0, (len(p_values) - rank) * p_values[key]))
    return adjusted


def level_of(no_difference: bool) -> float:
    return 0.90 if no_difference else 0.95


def verdict(pair: Paired, no_difference: bool = False) -> Verdict:
    """On the claim that A beats B or, with `no_difference`, that it is within a point of B.

    The papers claim no difference to say that nothing is lost, so a gain does not contradict them.
    """
    if pair.n < SEEDS_FOR_A_VERDICT or pair.obstacle:
        return "no verdict"
    low, high = pair.interval(level_of(no_difference))
    if no_difference:
        holds, fails = low >= -MARGIN and high <= MARGIN, high < -MARGIN
    else:
        holds, fails = low > 0, high < 0
    return "reproduced" if holds else "contradicted" if fails else "undecided"
