"""The cells that stand for a published table's rows: in our table, or in a rerun of it."""

from collections.abc import Sequence
from typing import NamedTuple

from benchmark.papers.statements import Rerun, ResultTable, source_of
from benchmark.report.pivot import Pivot
from benchmark.report.published import setting_of
from benchmark.results.entries import Entry, distance
from benchmark.results.source import Source
from benchmark.results.statistics import BySeed
from benchmark.results.tables import Published


class Place(NamedTuple):
    """A row in one setting."""

    dataset: str
    known_ratio: float
    row: str


class Cell(NamedTuple):
    """A cell of a stored suite."""

    source: Source
    entry: Entry

    def values(self, metric: str, part: str = "test") -> BySeed:
        return self.source.values(self.entry, metric, part)

    def under(self, rule: str) -> "Cell":
        """The same scores under another rule. With none, or one that reads test, it is empty."""
        for entry in self.source.manifest.entries:
            same_scores = (entry.recipe, entry.scorer) == (self.entry.recipe, self.entry.scorer)
            if same_scores and entry.names["threshold"] == rule and not entry.is_oracle:
                return Cell(self.source, entry)
        return Cell(self.source, self.entry.model_copy(update={"rule": "never run"}))


Cells = dict[Place, Cell]


def tables_of(suite: str, pivots: Sequence[Pivot]) -> list[Pivot]:
    """The tables of the source that answers for a suite."""
    source = source_of([pivot.source for pivot in pivots], suite)
    return [pivot for pivot in pivots if pivot.source is source]


def tables_for(table: ResultTable, pivots: Sequence[Pivot]) -> list[Pivot]:
    """Our tables that stand for a published one: those of its suites, or else of another."""

    def fits(pivot: Pivot) -> bool:
        is_same = pivot.table.published == Published(paper=table.paper, table=table.table)
        return is_same and not pivot.equal_footing and pivot.source.has_results

    of_named = [
        pivot for suite in table.suites for pivot in tables_of(suite, pivots) if fits(pivot)
    ]
    fitting = list(filter(fits, pivots))
    return of_named or [pivot for pivot in fitting if pivot.source is fitting[0].source]


def cells_of(rerun: Rerun, pivots: Sequence[Pivot]) -> Cells:
    """The cells of each suite's first table, under the names of the rows that they stand for."""
    found = {}
    for table in (table for suite in rerun.suites for table in tables_of(suite, pivots)[:1]):
        stands_for = {theirs: ours for ours, theirs in rerun.rows.items()}
        for (row, _), entry in table.grid.cells.items():
            if distance(entry, rerun.where) is None or (rerun.rows and row not in stands_for):
                continue
            found[Place(*setting_of(entry), stands_for.get(row, row))] = Cell(table.source, entry)
    return found
