"""Where each published figure stands: matched, within noise, explained or open.

A figure is explained only by a stored run that differs from ours in one documented way, and that
then agrees with the paper. That shows the cause to be enough, not that it was the authors'.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from benchmark.papers.fidelity import Answers, answering_cells
from benchmark.papers.operating_points import Point
from benchmark.papers.statements import Cause, papers, source_of
from benchmark.report.pivot import Pivot
from benchmark.report.published import Figure, published
from benchmark.results.entries import Entry, select
from benchmark.results.source import Source
from benchmark.results.statistics import ALPHA, SEEDS_FOR_A_VERDICT, BySeed, Paired

MATCH = 2.0
"""A mean within this many points of the published figure matches it."""
THRESHOLD = "The threshold: ours read at the false-reject rate that the paper's row implies"

Status = Literal["matched", "within noise", "explained", "open"]


@dataclass(frozen=True)
class Trial:
    """A possible cause of a gap, and our figure by seed once it is taken away."""

    cause: str
    values: BySeed


@dataclass(frozen=True)
class Standing:
    """A published figure's status, with the trial that explains it or that came nearest."""

    status: Status
    trial: Trial | None = None

    @property
    def cause(self) -> str:
        return self.trial.cause if self.trial and self.status == "explained" else ""


def standings(
    pivots: Sequence[Pivot], ours: Answers, points: Sequence[Point]
) -> dict[Figure, Standing]:
    """Every published figure's standing. One that we have not run, or that is seconds, is open."""
    trials: dict[Figure, list[Trial]] = {figure: [] for figure in published()}
    for figure, trial in (*_threshold_trials(points), *_listed_trials(pivots)):
        if figure in trials and trial.values:
            trials[figure].append(trial)
    return {figure: _standing(figure, ours.get(figure, {}), own) for figure, own in trials.items()}


def gap(figure: Figure, values: BySeed) -> Paired:
    """Ours minus the published figure, by seed."""
    return Paired({seed: value - float(published()[figure]) for seed, value in values.items()})


def has_interval(difference: Paired) -> bool:
    return difference.n >= SEEDS_FOR_A_VERDICT and not difference.obstacle


def _standing(figure: Figure, values: BySeed, trials: Sequence[Trial]) -> Standing:
    if not values or figure.is_seconds:
        return Standing("open")
    if agreement := _agreement(figure, values):
        return Standing(agreement)

    def distance(own: BySeed) -> float:
        return abs(fmean(own.values()) - float(published()[figure]))

    nearest_first = sorted(trials, key=lambda trial: distance(trial.values))
    for trial in nearest_first:
        # A run that is merely noisier explains nothing, so it must halve the gap too.
        if _agreement(figure, trial.values) and distance(trial.values) <= distance(values) / 2:
            return Standing("explained", trial)
    return Standing("open", next(iter(nearest_first), None))


def _agreement(figure: Figure, values: BySeed) -> Status | None:
    difference = gap(figure, values)
    if abs(difference.mean) <= MATCH:
        return "matched"
    return "within noise" if has_interval(difference) and difference.p >= ALPHA else None


def _threshold_trials(points: Sequence[Point]) -> Iterator[tuple[Figure, Trial]]:
    for point in points:
        for metric in ("ind_acc", "ind_f1", "ood_recall", "ood_f1"):
            yield point.figure._replace(metric=metric), Trial(THRESHOLD, point.values(metric))


def _listed_trials(pivots: Sequence[Pivot]) -> Iterator[tuple[Figure, Trial]]:
    cells = answering_cells(pivots)
    for cause in papers().causes:
        if source := source_of([pivot.source for pivot in pivots], cause.suite):
            for figure, (_, entry) in cells.items():
                if cause.covers(figure):
                    yield figure, Trial(cause.text, _rerun(cause, source, entry, figure.metric))


def _rerun(cause: Cause, source: Source, entry: Entry, metric: str) -> BySeed:
    """The values of the cell that is like `entry`, but for what the cause puts in its place."""
    same = ("dataset", "known_ratio", "loss", "scorer", "threshold")
    selector = {axis: entry.names[axis] for axis in same} | cause.instead
    found = select(source.manifest.entries, selector)
    return source.values(found[0], metric) if found else {}
