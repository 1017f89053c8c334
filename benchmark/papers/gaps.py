"""The gaps page: each status's count, each cause's effect, and the figures that ours miss."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import get_args

from benchmark.data.catalogue import catalogue
from benchmark.papers import status
from benchmark.papers.fidelity import Answers
from benchmark.papers.statements import papers, title
from benchmark.papers.status import AGREEING, MATCH, NOISE, Standing, Status, Trial
from benchmark.report.published import Figure, published
from benchmark.report.render.sheet import Box, Row, Sheet, known_share, plain_columns
from benchmark.report.results import figure_box, gain_box
from benchmark.results.metric_names import METRICS

MEANINGS = {
    "matched": f"our mean is within {MATCH:g} points of the paper's",
    "within noise": f"the paper's is inside our 95% interval, of at most {NOISE:g} points each way",
    "too noisy": f"the paper's is inside our 95% interval, of over {NOISE:g} points each way",
    "explained": "under a cause, ours agrees with the paper's, at half the gap or less",
    "open": "ours differs from the paper's, and no cause that we tried closes the gap",
}
STATUSES = "A figure takes the first status that fits, and seconds stay open. " + " ".join(
    f"{name.capitalize()}: {meaning}." for name, meaning in MEANINGS.items()
)
CAUSES = (
    "Each cause is applied to all the figures that it covers, and explains none unless it lowers "
    "their mean gap. That shows it to be enough, not that it was the authors'. A figure agrees if "
    "it is matched or within noise."
)
MISSES = (
    "The figures that are neither matched nor within noise. The gap's 95% interval takes the "
    "paper's figure as exact, and is not corrected for the number of figures."
)


def gap_sheets(
    ours: Answers, standings: Mapping[Figure, Standing], tried: Sequence[Trial]
) -> list[Sheet]:
    """The counts, the causes, and then a sheet for each published table that has a gap."""
    counts: dict[str, Counter[Status]] = {}
    sheets = [_cause_sheet(tried)] if tried else []
    for table in papers().tables:
        figures = [figure for figure in standings if figure.is_in(table)]
        if any(map(ours.get, figures)):
            counts[title(table)] = Counter(standings[figure].status for figure in figures)
        rows = [
            _row(figure, ours, standings[figure], tried)
            for figure in figures
            if ours.get(figure) and not figure.is_seconds
            if standings[figure].status not in AGREEING
        ]
        if rows:
            name = f"{table.paper}_table{table.table}_gaps"
            columns = plain_columns("Paper", "Ours", "Gap", "Status", "Cause tried", "Ours then")
            sheets.append(Sheet(name, f"{title(table)} (gaps)", MISSES, "Figure", columns, rows))
    return [_count_sheet(counts), *sheets] if counts else []


def with_standings(
    sheet: Sheet, ours: Answers, standings: Mapping[Figure, Standing], tried: Sequence[Trial]
) -> Sheet:
    """The sheet, with a status and a cause in the details of each box that answers a paper."""
    figures = {(published()[f], fmean(values.values())): f for f, values in ours.items() if values}

    def noted(box: Box) -> Box:
        if box.value is None or not (figure := figures.get((box.published, box.value))):
            return box
        standing = standings[figure]
        notes = {"status": f"{standing.status}: {MEANINGS[standing.status]}"}
        if standing.status not in AGREEING:
            causes = "; ".join(f'"{trial.cause}"' for trial in tried if figure in trial.after)
            unknown = f"None found. Tried: {causes}" if causes else "None found"
            notes["cause"] = "Other hardware" if figure.is_seconds else standing.cause or unknown
        return replace(box, details=notes | box.details)

    return replace(sheet, rows=[replace(r, boxes=list(map(noted, r.boxes))) for r in sheet.rows])


def _count_sheet(counts: dict[str, Counter[Status]]) -> Sheet:
    counts, statuses = counts | {"All": sum(counts.values(), Counter())}, get_args(Status)
    rows = [Row.of(name, (count[s] for s in statuses)) for name, count in counts.items()]
    columns = plain_columns(*map(str.capitalize, statuses))
    return Sheet("status", "The status of the published figures", STATUSES, "Table", columns, rows)


def _cause_sheet(tried: Sequence[Trial]) -> Sheet:
    rows = []
    for number, trial in enumerate(tried, 1):
        runs = trial.before, trial.after
        gaps = [f"{status.mean_gap(run):.1f}" for run in runs]
        agreeing = [
            sum(status.agreement(*item) in AGREEING for item in run.items()) for run in runs
        ]
        rows.append(Row.of(f"{number}. {trial.cause}", [len(trial.after), *gaps, *agreeing]))
    columns = plain_columns("Figures", "Mean gap", "Gap then", "Agree", "Agree then")
    return Sheet("causes", "The causes that we tried", CAUSES, "Cause", columns, rows)


def _row(figure: Figure, ours: Answers, standing: Standing, tried: Sequence[Trial]) -> Row:
    covering = [
        (n, trial.after[figure]) for n, trial in enumerate(tried, 1) if figure in trial.after
    ]
    number, then = covering[0] if covering else ("", {})
    boxes = [
        Box(published()[figure]),
        figure_box(ours[figure], figure.metric),
        gain_box(status.gap(figure, ours[figure])),
        Box(standing.status),
        Box(str(number)),
        figure_box(then, figure.metric),
    ]
    setting = catalogue()[figure.dataset].title + known_share(figure.known_ratio)
    return Row(f"{setting}: {figure.method}, {METRICS[figure.metric]}", boxes)
