"""Our answer to each published figure, and whether the two agree."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any, Literal, NamedTuple

from benchmark.papers.reruns import Cell
from benchmark.papers.statements import answering_suites, source_of
from benchmark.report.pivot import Pivot
from benchmark.report.published import Figure, published
from benchmark.results.statistics import BySeed, Paired, spread

MATCH = 2.0
"""A mean within this many points of the published figure matches it."""
NOISE = 5.0
"""An interval that reaches further than this from our mean shows no agreement."""

Status = Literal["matched", "within noise", "too noisy", "explained", "open"]


class Answer(NamedTuple):
    """A published figure, and our value for it under each seed."""

    figure: Figure
    values: BySeed

    @property
    def printed(self) -> str:
        return published()[self.figure]

    @property
    def mean(self) -> float:
        return fmean(self.values.values())

    @property
    def gap(self) -> Paired:
        """Ours minus the published figure, by seed."""
        return Paired({seed: value - float(self.printed) for seed, value in self.values.items()})

    @property
    def status(self) -> Status:
        """The status before any cause is tried."""
        gap = self.gap
        if abs(gap.mean) <= MATCH:
            return "matched"
        if not gap.has_interval:
            return "open"
        low, high = gap.interval()
        if not low <= 0 <= high:
            return "open"
        return "within noise" if high - gap.mean <= NOISE else "too noisy"

    @property
    def agrees(self) -> bool:
        return self.status in ("matched", "within noise")

    def line(self) -> dict[str, Any]:
        """The columns that `comparison.csv` and `operating_points.csv` share."""
        deviation = spread(self.values)
        return self.figure._asdict() | {
            "published": float(self.printed),
            "ours": round(self.mean, 4) if self.values else None,
            "sd": deviation and round(deviation, 4),
            "n": len(self.values),
        }


Answers = dict[Figure, Answer]


def mean_gap(answers: Answers) -> float:
    """The mean distance of our means from the published figures."""
    return fmean(abs(answer.gap.mean) for answer in answers.values())


def answering_cells(pivots: Sequence[Pivot]) -> dict[Figure, Cell]:
    """The cell that answers each figure. The suites that `papers.yaml` names come before others."""
    sources = [pivot.source for pivot in pivots]
    named = {id(source_of(sources, suite)) for suite in answering_suites()}
    found: dict[Figure, Cell] = {}
    measured: set[Figure] = set()
    for pivot in sorted(pivots, key=lambda pivot: id(pivot.source) not in named):
        source, cells = pivot.source, dict(_cells_with_figures(pivot))
        if source is source_of(sources, source.manifest.name) and measured.isdisjoint(cells):
            found |= cells
            measured |= {figure for figure, cell in cells.items() if source.results(cell.entry)}
    return found


def _cells_with_figures(pivot: Pivot) -> Iterator[tuple[Figure, Cell]]:
    """Both papers say that they draw their classes uniformly, so no other draw answers them."""
    for (row, column), entry in pivot.grid.cells.items():
        for metric in pivot.table.metrics:
            figure = pivot.figure(row, column, metric)
            if figure in published() and entry.names["class_draw"] == "uniform":
                yield figure, Cell(pivot.source, entry)
