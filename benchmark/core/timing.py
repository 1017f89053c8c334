"""Timing a piece of work."""

import time
from collections.abc import Callable
from statistics import median

REPEATS = 5


def repeated_seconds(work: Callable[[], object]) -> list[float]:
    """The seconds of each repeat. The caller has done the work once already, which warmed it up."""
    seconds = []
    for _ in range(REPEATS):
        started = time.perf_counter()
        work()
        seconds.append(round(time.perf_counter() - started, 5))
    return seconds


def median_seconds(work: Callable[[], object]) -> float:
    """The median of the repeats, after one to warm up."""
    work()
    return median(repeated_seconds(work))
