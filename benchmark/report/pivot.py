"""A suite's table, filled with stored figures and their tests."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from statistics import fmean

from benchmark.report.published import Figure, methods_of, setting_of
from benchmark.report.render.sheet import known_share
from benchmark.results.entries import ALL, Entry
from benchmark.results.metric_names import direction, is_seconds
from benchmark.results.source import Source
from benchmark.results.statistics import BySeed, Paired, holm, spread
from benchmark.results.tables import Column, Grid, Table

ROUNDING = 0.01
"""Figures that spread by less than this many points over seeds come from one and the same model."""
UNNAMED_DEFAULTS = {"shots": ALL, "domain": ALL, "perturbation": "none"}

Rivals = Mapping[str, Sequence[str]]
"""The rows that each row is tested against."""


@dataclass(frozen=True)
class Test:
    """A row against all baselines: the pair with the largest p, and that p after Holm."""

    baseline: str
    pair: Paired
    p: float | None = None
    sign: int = 0
    """1 if the row's mean is better than every baseline's, -1 if worse, and else 0."""


@dataclass(frozen=True)
class Selection:
    """The part of a table that is shown, and what its rows are tested against."""

    rows: Sequence[str]
    columns: Sequence[Column]
    baselines: Sequence[str]
    ranked_rivals: int = 0
    """If validation chose the baseline, this is how many rows it chose among."""


@dataclass(frozen=True)
class Pivot:
    """One table of one stored suite."""

    source: Source
    table: Table
    name: str
    equal_footing: bool = False
    selection: Selection | None = None

    @cached_property
    def grid(self) -> Grid:
        """The cells that are shown. A ranked table has its best row first."""
        if not self.table.ranked:
            return self._unranked
        best_first = self._best_first(self.row_means)
        unmeasured = [row for row in self._unranked.rows if row not in best_first]
        return replace(self._unranked, rows=best_first + unmeasured)

    @cached_property
    def _unranked(self) -> Grid:
        grid = self.table.arrange(self.source.manifest.entries, self._best_on_validation)
        if not self.selection:
            return grid
        rows = [row for row in grid.rows if row in self.selection.rows]
        columns = list(self.selection.columns)
        cells = {
            (r, c): entry for (r, c), entry in grid.cells.items() if r in rows and c in columns
        }
        return Grid(rows, columns, cells, list(self.selection.baselines))

    @cached_property
    def added_rows(self) -> list[str]:
        """The rows that come from `submit` or from an extension."""
        added = {row for (row, _), entry in self.grid.cells.items() if entry.added_as}
        return [row for row in self.grid.rows if row in added]

    @property
    def tests_added_rows_alone(self) -> bool:
        """Whether added rows stand against a chosen rival. Other rivals are then not tested."""
        has_added_baseline = any(row in self.added_rows for row in self.grid.baselines)
        return bool(self.selection and self.added_rows) and not has_added_baseline

    @property
    def tested_rows(self) -> list[str]:
        if self.tests_added_rows_alone:
            return self.added_rows
        return [row for row in self.grid.rows if row not in self.grid.baselines]

    @cached_property
    def published_only(self) -> list[str]:
        """The published methods that we do not run, where the table asks for them."""
        table = self.table
        if not table.published or not table.published_rows or self.equal_footing:
            return []
        methods = methods_of(table.published)
        shown = self.selection.rows if self.selection else methods
        run = set(self.grid.rows) - set(self.added_rows)
        return [method for method in methods if method in shown and method not in run]

    @property
    def all_rows(self) -> list[str]:
        return [*self.grid.rows, *self.published_only]

    @cached_property
    def row_means(self) -> dict[str, float]:
        """Each row's mean over the columns that have run. A row that lacks one has none."""
        return self._means_on(self.table.part)

    def _means_on(self, part: str) -> dict[str, float]:
        grid = self._unranked
        run = [c for c in grid.columns if any(map(self.source.results, self.cells_in(c)))]
        means = {}
        for row in grid.rows:
            found = [self.values(row, column, self.main_metric, part) for column in run]
            if found and all(found):
                means[row] = fmean(fmean(values.values()) for values in found)
        return means

    def ranking(self, part: str) -> list[str]:
        """The rows that have a mean on this part, from the best on. Upper bounds do not compete."""
        bounds = {row for (row, _), entry in self.grid.cells.items() if entry.is_oracle}
        return [row for row in self._best_first(self._means_on(part)) if row not in bounds]

    def _best_first(self, means: Mapping[str, float]) -> list[str]:
        return sorted(means, key=lambda row: -direction(self.main_metric) * means[row])

    def _best_on_validation(self, candidates: Sequence[Entry]) -> Entry:
        """The cell with the best mean on validation, over the seeds that all of them have."""
        if len(candidates) == 1:
            return candidates[0]
        metric = self.table.best_by
        found = [self.source.values(entry, metric, "validation") for entry in candidates]
        run = {place: values for place, values in enumerate(found) if values}
        shared = [s for s in self.source.seeds if all(s in v for v in run.values())]
        means = {place: fmean(v[seed] for seed in shared or v) for place, v in run.items()}
        return candidates[max(means, key=lambda place: direction(metric) * means[place], default=0)]

    @property
    def main_metric(self) -> str:
        metrics = self.table.metrics
        return "ood_f1" if "ood_f1" in metrics and not self.table.ranked else metrics[0]

    @property
    def is_timed(self) -> bool:
        return is_seconds(self.main_metric)

    @property
    def title(self) -> str:
        title = self.table.title or self.source.manifest.title
        if self.added_rows and "title" not in self.table.set_by_extension:
            title += ", with added rows"
        return f"{title}, on equal footing" if self.equal_footing else title

    def values(self, row: str, column: Column, metric: str, part: str | None = None) -> BySeed:
        entry = self._unranked.cells.get((row, column))
        return self.source.values(entry, metric, part or self.table.part) if entry else {}

    def cells_of(self, row: str) -> list[Entry]:
        return [entry for (name, _), entry in self.grid.cells.items() if name == row]

    def cells_in(self, column: Column) -> list[Entry]:
        return [entry for (_, place), entry in self._unranked.cells.items() if place == column]

    def competitors(self, column: Column) -> list[str]:
        """The rows that have a cell in this column which is no upper bound."""
        cells = {row: self.grid.cells.get((row, column)) for row in self.grid.rows}
        return [row for row, entry in cells.items() if entry and not entry.is_oracle]

    def figure(self, row: str, column: Column, metric: str) -> Figure | None:
        """Where a published table would have this figure. An added row has no such place."""
        entry, table = self.grid.cells.get((row, column)), self.table.published
        if not entry or entry.added_as or not table or self.equal_footing:
            return None
        return Figure(table.paper, table.table, *setting_of(entry), row, metric)

    def paired(self, row: str, rival: str, column: Column, metric: str) -> Paired:
        """A row minus its rival, by seed. A row whose seeds differ only by rounding has no test."""
        spreads = [spread(self.values(row, column, name)) or 0 for name in (metric, "auroc")]
        ours, theirs = self.values(row, column, metric), self.values(rival, column, metric)
        return Paired.of(ours, theirs, has_replicates=max(spreads) >= ROUNDING)

    @cached_property
    def leading_pair(self) -> tuple[str, str] | None:
        """A ranked table's best two rows, or else its best added row and the baseline."""
        ranking = self.ranking(self.table.part) if self.table.ranked else []
        if self.tests_added_rows_alone:
            added = [row for row in ranking if row in self.added_rows]
            ranking = [*added[:1], *[row for row in ranking if row in self.grid.baselines][:1]]
        return (ranking[0], ranking[1]) if len(ranking) > 1 else None

    def tests(self, column: Column, metric: str, rivals: Rivals | None = None) -> dict[str, Test]:
        """Each row against its rivals, or else the baselines, with Holm's correction over all."""
        if rivals is None:
            rivals = dict.fromkeys(self.tested_rows, self.grid.baselines)
        competing, tests = self.competitors(column), {}
        for row in competing:
            names = [name for name in rivals.get(row, ()) if name in competing]
            if names and self.values(row, column, metric):
                pairs = {name: self.paired(row, name, column, metric) for name in names}
                signs = {
                    1 if p.n and p.mean * direction(metric) > 0 else -1 for p in pairs.values()
                }
                tests[row] = Test(*max(pairs.items(), key=_p_or_infinity), sign=sum(signs))
        adjusted = holm({row: test.pair.p for row, test in tests.items() if not test.pair.obstacle})
        return {row: replace(test, p=adjusted.get(row)) for row, test in tests.items()}

    def ranks(self, column: Column, metric: str, decimals: int) -> dict[str, int]:
        """1 and 2 for the best two printed means of a column.

        Upper bounds do not compete. Nor do rows with fewer seeds than the others: a seed draws the
        known classes, so such a row may have had the easier tasks.
        """
        rows = self.competitors(column)
        values = {row: found for row in rows if (found := self.values(row, column, metric))}
        most_seeds = max(map(len, values.values()), default=0)
        means = {
            row: direction(metric) * round(fmean(by_seed.values()), decimals)
            for row, by_seed in values.items()
            if len(by_seed) == most_seeds
        }
        top = sorted(set(means.values()), reverse=True)[:2] if len(means) > 1 else []
        return {row: top.index(mean) + 1 for row, mean in means.items() if mean in top}

    def heading(self, column: Column) -> str:
        """Such as `Banking-25%`. It names what sets this column apart from the others."""
        words = []
        for place, (axis, value) in enumerate(zip(self.table.columns, column, strict=True)):
            if axis == "known_ratio":
                words.append(known_share(float(value)))
            elif self._is_worth_naming(column, place):
                if axis == "train_fraction":
                    value = f"{100 * float(value):g}% of train"
                elif axis == "shots":
                    value += " rows an intent"
                elif axis == "threshold" and self.cells_in(column)[0].is_oracle:
                    value += " (upper bound)"
                words.append(f", {value}")
        return "".join(words).removeprefix(", ").removeprefix("-")

    def _is_worth_naming(self, column: Column, place: int) -> bool:
        """A heading leaves out some axes at their default, and others unless columns differ."""
        axis, rivals = self.table.columns[place], self.grid.columns
        if axis in ("class_draw", "out_of_scope", "calibration"):
            setting = column[: min(place, 2)]  # by default, the data set and the known ratio
            rivals = [other for other in rivals if other[: len(setting)] == setting]
        elif axis != "train_fraction":
            return column[place] != UNNAMED_DEFAULTS.get(axis)
        return len({other[place] for other in rivals}) > 1


def _p_or_infinity(against: tuple[str, Paired]) -> float:
    _, pair = against
    return math.inf if pair.obstacle else pair.p


def pivots(sources: Sequence[Source]) -> list[Pivot]:
    """Every table of every source, each followed by its twin on equal footing if it has one."""
    found: dict[str, Pivot] = {}
    for source in sources:
        manifest = source.manifest
        for table in manifest.tables:
            name = base = (table.name or manifest.name) + manifest.stem.removeprefix(manifest.name)
            if name in found and found[name].source.is_reference:
                name = base = f"{base}_yours"
            if name in found:
                name = next(f"{base}_{n}" for n in count(2) if f"{base}_{n}" not in found)
            found[name] = Pivot(source, table, name)
            if table.equal_footing:
                twin = Pivot(source, table.on_equal_footing(), f"{name}_equal", equal_footing=True)
                found[twin.name] = twin
    return list(found.values())
