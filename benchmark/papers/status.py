"""Where each published figure stands, and which causes bring our figures nearer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from benchmark.papers.fidelity import Answers, answering_cells
from benchmark.papers.reruns import Place, cells_of
from benchmark.papers.statements import Cause, papers
from benchmark.report.pivot import Pivot
from benchmark.report.published import Figure, published
from benchmark.results.statistics import BySeed, Paired

MATCH = 2.0
"""A mean within this many points of the published figure matches it."""
NOISE = 5.0
"""An interval that reaches further than this from our mean shows no agreement."""

Status = Literal["matched", "within noise", "too noisy", "explained", "open"]
AGREEING = ("matched", "within noise")


@dataclass(frozen=True)
class Trial:
    """All the figures that a cause covers: ours, and ours once the cause is applied."""

    cause: str
    before: Answers
    after: Answers

    @property
    def narrows(self) -> bool:
        return mean_gap(self.after) < mean_gap(self.before)

    def explains(self, figure: Figure) -> bool:
        """A run that is merely noisier explains nothing, so it must halve the gap too."""
        before, after = (abs(gap(figure, run[figure]).mean) for run in (self.before, self.after))
        agrees = agreement(figure, self.after[figure]) in AGREEING
        return self.narrows and agrees and after <= before / 2


@dataclass(frozen=True)
class Standing:
    """A published figure's status, and the cause of one that is explained."""

    status: Status
    cause: str = ""


def standing(figure: Figure, values: BySeed, tried: Sequence[Trial]) -> Standing:
    """A figure that we have not run, or that is seconds, is open."""
    if not values or figure.is_seconds:
        return Standing("open")
    if status := agreement(figure, values):
        return Standing(status)
    causes = [trial.cause for trial in tried if figure in trial.after and trial.explains(figure)]
    return Standing("explained", causes[0]) if causes else Standing("open")


def gap(figure: Figure, values: BySeed) -> Paired:
    """Ours minus the published figure, by seed."""
    return Paired({seed: value - float(published()[figure]) for seed, value in values.items()})


def mean_gap(ours: Answers) -> float:
    """The mean distance of our means from the published figures."""
    return fmean(abs(gap(figure, values).mean) for figure, values in ours.items())


def agreement(figure: Figure, values: BySeed) -> Status | None:
    """None where ours differs from the published figure beyond noise."""
    difference = gap(figure, values)
    if abs(difference.mean) <= MATCH:
        return "matched"
    if not difference.has_interval:
        return None
    low, high = difference.interval()
    if not low <= 0 <= high:
        return None
    return "within noise" if high - difference.mean <= NOISE else "too noisy"


def trials(pivots: Sequence[Pivot], ours: Answers) -> Iterator[Trial]:
    """A trial of each listed cause that these tables have a run for."""
    for cause in papers().causes:
        if after := {f: values for f, values in _rerun(cause, pivots) if values and ours[f]}:
            yield Trial(cause.text, {figure: ours[figure] for figure in after}, after)


def _rerun(cause: Cause, pivots: Sequence[Pivot]) -> Iterator[tuple[Figure, BySeed]]:
    cells = cells_of(cause, pivots)
    for figure, main in answering_cells(pivots).items():
        cell = cells.get(Place(figure.dataset, figure.known_ratio, figure.method))
        in_data = not cause.datasets or figure.dataset in cause.datasets
        if cell and in_data and any(map(figure.is_in, cause.tables)):
            cell = cell.under(cause.rule) if cause.rule else cell
            if cell.entry.key != main.entry.key:
                yield figure, cell.values(figure.metric)
