"""A paired bootstrap over test rows.

The t-test over seeds asks whether another training would give the same order. This asks whether
other test rows would, for the two models at hand. It is the one test that a single seed allows.
"""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from benchmark.core.features import Array
from benchmark.methods.metrics import Scored, decision_metrics, ranking_metrics
from benchmark.report.pivot import Pivot
from benchmark.report.render.sheet import MISSING, Row, Sheet, bracketed, plain_columns
from benchmark.results.metric_names import metric_title, with_derived
from benchmark.results.statistics import holm, resamples
from benchmark.results.store import Result
from benchmark.results.tables import Column

RESAMPLES = 500
MOST_CELLS = 60
"""A larger table gets no bootstrap, which would take longer than the rest of its report."""


@dataclass(frozen=True)
class Resampled:
    """A difference in one metric, on each resample of the rows."""

    differences: Array

    @property
    def interval(self) -> tuple[float, float]:
        low, high = np.percentile(self.differences, [2.5, 97.5])
        return float(low), float(high)

    @property
    def p(self) -> float:
        """Two-sided: twice the share of resamples on the rarer side of 0."""
        rarer = min((self.differences <= 0).sum(), (self.differences >= 0).sum())
        return min(1.0, float(2 * (rarer + 1) / (len(self.differences) + 1)))


def _resampled_metric(result: Result, part: str, metric: str) -> Array | None:
    """The metric on each resample. All results of one split get the same resamples."""
    if result.skipped or metric not in result.metrics(part) or not (stored := result.rows()):
        return None
    rows, classes = stored[part], len(result.record.classes)
    scored = Scored(rows.scores, rows.predicted, rows.labels, classes)
    decided = scored.decide(result.decision.threshold or 0.0)
    needs_decision = metric in result.decision.on(part)
    metric, _, ood_set = metric.partition("@")
    ind = np.flatnonzero(~scored.is_ood)
    ood = np.flatnonzero(rows.intents == ood_set if ood_set else scored.is_ood)
    values = []
    for drawn in resamples([ind, ood], RESAMPLES):
        if needs_decision:
            values.append(decision_metrics(rows.labels[drawn], decided[drawn], classes)[metric])
        else:
            found = ranking_metrics(*np.split(rows.scores[drawn], [len(ind)]))
            values.append(with_derived(found)[metric])
    return np.array(values)


def resampled_differences(
    pivot: Pivot, column: Column, metric: str, rows: Collection[str], rival: str, seed: int
) -> dict[str, Resampled]:
    """Each of these rows minus the rival, under one seed, where the scores of both are stored."""

    def resampled(row: str) -> Array | None:
        result = pivot.source.results(pivot.grid.cells[row, column]).get(seed)
        return _resampled_metric(result, pivot.table.part, metric) if result else None

    if not rows or (theirs := resampled(rival)) is None:
        return {}
    return {row: Resampled(ours - theirs) for row in rows if (ours := resampled(row)) is not None}


def against_baseline(
    pivot: Pivot, column: Column, metric: str, rows: Collection[str]
) -> dict[str, Resampled]:
    """Each of these rows minus the first baseline, under the baseline's first seed."""
    competing = pivot.competitors(column)
    baseline = next((row for row in pivot.grid.baselines if row in competing), None)
    if len(pivot.grid.cells) > MOST_CELLS or not baseline:
        return {}
    tested = [row for row in competing if row in rows and row != baseline]
    seeds = list(pivot.source.results(pivot.grid.cells[baseline, column]))
    return resampled_differences(pivot, column, metric, tested, baseline, seeds[0]) if seeds else {}


def bootstrap_sheet(pivot: Pivot) -> Sheet | None:
    """Both tests side by side, for the table's main metric."""
    metric, rows = pivot.main_metric, []
    for column in pivot.grid.columns:
        found = against_baseline(pivot, column, metric, pivot.tested_rows)
        tests = pivot.tests(column, metric)
        adjusted = holm({row: resampled.p for row, resampled in found.items()})
        for row, resampled in found.items():
            over_seeds = tests[row].p if row in tests else None
            texts = [bracketed(resampled.interval), f"{adjusted[row]:.3f}"]
            texts.append(MISSING if over_seeds is None else f"{over_seeds:.3f}")
            rows.append(Row.of(f"{pivot.heading(column)}: {row}", texts))
    if not rows:
        return None
    caption = (
        f"Each row minus {pivot.grid.baselines[0]}, in {metric_title(metric)}. The bootstrap "
        f"draws the rows of the first seed {RESAMPLES} times: would other test rows give these two "
        "models the same order? The t-test runs over seeds: would other trainings? Both p have "
        "Holm's correction."
    )
    columns = plain_columns("95% interval over rows", "p over rows", "p over seeds")
    return Sheet(
        f"{pivot.name}_bootstrap", f"{pivot.title}: two tests", caption, "Method", columns, rows
    )
