"""A verdict on a claim that one scorer is so many times faster than another."""

from collections.abc import Sequence
from statistics import fmean

from benchmark.papers.statements import SpeedClaim
from benchmark.report.pivot import Pivot


def speed_verdict(claim: SpeedClaim, tables: Sequence[Pivot]) -> tuple[str, str] | None:
    """The verdict and its evidence: what the lab's code gives, and what the method does."""
    seconds = {
        row: fmean(values.values())
        for pivot in tables
        if "score_seconds" in pivot.table.metrics
        for row in pivot.grid.rows
        if (values := pivot.values(row, pivot.grid.columns[0], "score_seconds"))
    }
    if not {claim.fast, claim.slow, claim.vectorised} <= seconds.keys():
        return None
    as_the_lab, vectorised = (
        seconds[row] / seconds[claim.fast] for row in (claim.slow, claim.vectorised)
    )
    if as_the_lab >= claim.factor:
        verdict = "Reproduced"
    else:
        verdict = "Holds in order, not in size" if as_the_lab > 1 else "Contradicted"
    source = "the method" if (as_the_lab > 1) == (vectorised > 1) else "the implementation"
    return verdict, (
        f"{claim.fast} is {_times(as_the_lab)} than {claim.slow} as the lab computes it, and "
        f"{_times(vectorised)} than the same scores vectorised. So the order comes from {source}."
    )


def _times(ratio: float) -> str:
    return f"{ratio:.1f} times faster" if ratio >= 1 else f"{1 / ratio:.1f} times slower"
