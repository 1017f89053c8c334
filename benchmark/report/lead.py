"""How far one row of a table leads another, in the mean over its columns."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from benchmark.report.bootstrap import Resampled, resampled_differences
from benchmark.report.pivot import Pivot
from benchmark.results.metric_names import direction, metric_title
from benchmark.results.statistics import Paired, mean_by_seed
from benchmark.results.tables import Column


@dataclass(frozen=True)
class Lead:
    """A row minus its rival in the table's main metric, on the seeds that both have."""

    pivot: Pivot
    row: str
    rival: str

    @cached_property
    def _by_column(self) -> dict[Column, Paired]:
        """The differences in each column where the two share a seed."""
        pivot, metric = self.pivot, self.pivot.main_metric
        pairs = {c: pivot.paired(self.row, self.rival, c, metric) for c in pivot.grid.columns}
        return {column: pair for column, pair in pairs.items() if pair.n}

    @cached_property
    def pair(self) -> Paired:
        """Their mean over the columns, under each seed that all of those have."""
        pairs = list(self._by_column.values())
        return Paired(mean_by_seed(pairs).by_seed, any(pair.has_replicates for pair in pairs))

    @cached_property
    def interval(self) -> tuple[float, float] | None:
        """The 95% interval over seeds. Where those allow no test, it is over the stored rows."""
        if not self.pair.obstacle:
            return self.pair.interval()
        if not self.pair.n:
            return None
        metric, seed, differences = self.pivot.main_metric, min(self.pair.by_seed), []
        for column in self._by_column:
            found = resampled_differences(self.pivot, column, metric, [self.row], self.rival, seed)
            if not found:
                return None
            differences.append(found[self.row].differences)
        return Resampled(np.mean(differences, axis=0)).interval

    def __str__(self) -> str:
        if not self.pair.n:
            return f"{self.row} shares no seed with {self.rival}."
        metric, mean = self.pivot.main_metric, self.pair.mean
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
