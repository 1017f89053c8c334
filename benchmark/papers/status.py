"""Each published figure's status, and which causes bring our figures nearer to the papers'."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from benchmark.papers.answers import Answer, Answers, Status, mean_gap
from benchmark.papers.reruns import Cell, Place, cells_of
from benchmark.papers.statements import papers
from benchmark.report.pivot import Pivot
from benchmark.report.published import Figure
from benchmark.results.metric_names import is_seconds

COLUMNS = [*Figure._fields, "published", "ours", "sd", "n", "status", "cause"]


class Trial(NamedTuple):
    """All the figures that a cause covers: ours, and ours once the cause is applied."""

    cause: str
    before: Answers
    after: Answers

    def explains(self, figure: Figure) -> bool:
        """A run that is merely noisier would agree too, so it must also halve the gap."""
        before, after = self.before[figure], self.after[figure]
        narrows = mean_gap(self.after) < mean_gap(self.before)
        return narrows and after.agrees and abs(after.gap.mean) <= abs(before.gap.mean) / 2


class Standing(NamedTuple):
    """Our answer to a published figure, with its status."""

    answer: Answer
    status: Status
    trials: Sequence[Trial] = ()
    """The trials that cover this figure."""
    cause: str = ""
    """The cause of a figure that is explained."""

    def line(self) -> dict[str, Any]:
        """Its line of `comparison.csv`."""
        return self.answer.line() | {"status": self.status, "cause": self.cause}


def standing(answer: Answer, tried: Sequence[Trial]) -> Standing:
    """A figure that we have not run, or that is seconds, is open."""
    if not answer.values or is_seconds(answer.figure.metric):
        return Standing(answer, "open")
    covering = [trial for trial in tried if answer.figure in trial.after]
    for trial in covering:
        if answer.status == "open" and trial.explains(answer.figure):
            return Standing(answer, "explained", covering, trial.cause)
    return Standing(answer, answer.status, covering)


def trials(pivots: Sequence[Pivot], main: Mapping[Figure, Cell], ours: Answers) -> Iterator[Trial]:
    """A trial of each listed cause that has a run. `main` has the cells that gave `ours`."""
    for cause in papers().causes:
        cells, after = cells_of(cause, pivots), {}
        for figure in ours:
            cell = cells.get(Place(figure.dataset, figure.known_ratio, figure.method))
            in_data = not cause.datasets or figure.dataset in cause.datasets
            if cell and in_data and any(map(figure.is_in, cause.tables)):
                cell = cell.under(cause.rule) if cause.rule else cell
                values = cell.values(figure.metric)
                if values and cell.entry.key != main[figure].entry.key:
                    after[figure] = Answer(figure, values)
        if after:
            yield Trial(cause.text, {figure: ours[figure] for figure in after}, after)
