"""How far one row of a table leads another, in the mean over its columns."""

from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

import numpy as np

from benchmark.report.bootstrap import Resampled, resampled_difference
from benchmark.report.pivot import Pivot
from benchmark.results.metric_names import direction, metric_title
from benchmark.results.statistics import Paired, mean_by_seed


@dataclass(frozen=True)
class Lead:
    """A row minus its rival in the table's main metric, on the seeds that both have."""

    pivot: Pivot
    row: str
    rival: str

    @cached_property
    def _by_column(self) -> list[Paired]:
        pivot = self.pivot
        columns = pivot.grid.columns
        return [pivot.paired(self.row, self.rival, column, pivot.main_metric) for column in columns]

    @cached_property
    def pair(self) -> Paired:
        """The differences under each seed that every measured column has."""
        pairs = [pair for pair in self._by_column if pair.n]
        return Paired(mean_by_seed(pairs).by_seed, any(pair.has_replicates for pair in pairs))

    @cached_property
    def interval(self) -> tuple[float, float] | None:
        """The 95% interval over seeds. Where those allow no test, it is over the stored rows."""
        if not self.pair.obstacle:
            return self.pair.interval()
        if not self.pair.n:
            return None
        pivot, seed = self.pivot, min(self.pair.by_seed)
        differences = []
        for column, pair in zip(pivot.grid.columns, self._by_column, strict=True):
            if pair.n:
                if not (found := resampled_difference(pivot, self.row, self.rival, column, seed)):
                    return None
                differences.append(found.differences)
        return Resampled(np.mean(differences, axis=0)).interval

    def __str__(self) -> str:
        if not self.pair.n:
            return f"{self.row} shares no seed with {self.rival}."
        metric, mean = self.pivot.main_metric, fmean(self.pair.differences)
        verb = "trails" if mean * direction(metric) < 0 else "leads"
        of_mean = "mean " if len(self.pivot.grid.columns) > 1 else ""
        gap = (
            f"{self.row} {verb} {self.rival} by {abs(mean):.2f} in {of_mean}{metric_title(metric)}"
        )
        if not self.interval:
            return f"{gap}. No interval: {self.pair.obstacle}, and their scores are not all stored."
        low, high = sorted(-end if mean < 0 else end for end in self.interval)
        over = "one seed's rows" if self.pair.obstacle else f"{self.pair.n} seeds"
        return f"{gap} (95% interval {low:.2f} to {high:.2f}, over {over})."
