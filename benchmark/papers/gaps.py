"""The gaps page: how many published figures have each status, and those that ours miss."""

from collections import Counter
from collections.abc import Mapping
from typing import get_args

from benchmark.data.catalogue import catalogue
from benchmark.papers.fidelity import Answers
from benchmark.papers.statements import papers, title
from benchmark.papers.status import MATCH, Standing, Status, gap, has_interval
from benchmark.report.published import Figure, published
from benchmark.report.render.sheet import (
    MISSING,
    Box,
    Row,
    Sheet,
    bracketed,
    known_share,
    plain_columns,
)
from benchmark.report.results import figure_box
from benchmark.results.metric_names import METRICS
from benchmark.results.statistics import ALPHA, SEEDS_FOR_A_VERDICT, BySeed
from benchmark.results.tables import Published

STATUSES = (
    f"A figure is matched if our mean is within {MATCH:g} points of it, and within noise if it "
    f"lies inside our 95% interval, which needs {SEEDS_FOR_A_VERDICT} seeds. It is explained if a "
    "stored run that differs in one documented way is matched or within noise, with at most half "
    "the gap. That shows the cause to be enough, not that it was the authors'. The rest are open, "
    "and so are seconds on other hardware."
)
COLUMNS = plain_columns(
    "Paper", "Ours", "Seeds", "Gap", "95% interval", "Status", "Cause tried", "Ours then"
)
CAPTION = (
    "The figures that are neither matched nor within noise. The gap's interval takes the paper's "
    "figure as exact, and is not corrected for the number of figures."
)


def gap_sheets(ours: Answers, standings: Mapping[Figure, Standing]) -> list[Sheet]:
    """The count of each status, and then a sheet for each published table that has a gap."""
    counts, sheets = [], []
    for table in papers().tables:
        own = {f: standing for f, standing in standings.items() if f.is_in(table)}
        if not any(map(ours.get, own)):
            continue
        counts.append((title(table), Counter(standing.status for standing in own.values())))
        missed = {
            figure: standing
            for figure, standing in own.items()
            if standing.status in ("explained", "open") and ours.get(figure)
            if not figure.is_seconds
        }
        if missed:
            sheets.append(_gap_sheet(table, ours, missed))
    return [_count_sheet(counts), *sheets] if counts else []


def _count_sheet(counts: list[tuple[str, Counter[Status]]]) -> Sheet:
    total: Counter[Status] = sum((own for _, own in counts), Counter())
    statuses = get_args(Status)
    rows = [Row.of(name, (own[s] for s in statuses)) for name, own in [*counts, ("All", total)]]
    columns = plain_columns(*map(str.capitalize, statuses))
    return Sheet("status", "The status of the published figures", STATUSES, "Table", columns, rows)


def _gap_sheet(table: Published, ours: Answers, missed: Mapping[Figure, Standing]) -> Sheet:
    tried = (standing.trial.cause for standing in missed.values() if standing.trial)
    numbers = {cause: number for number, cause in enumerate(dict.fromkeys(tried), 1)}
    rows = [_row(figure, ours[figure], standing, numbers) for figure, standing in missed.items()]
    caption = " ".join([CAPTION, *(f"Cause {n}. {cause}." for cause, n in numbers.items())])
    name = f"{table.paper}_table{table.table}_gaps"
    return Sheet(name, f"{title(table)} (gaps)", caption, "Figure", COLUMNS, rows)


def _row(figure: Figure, values: BySeed, standing: Standing, numbers: Mapping[str, int]) -> Row:
    difference, trial = gap(figure, values), standing.trial
    interval = bracketed(difference.interval(1 - ALPHA)) if has_interval(difference) else MISSING
    setting = catalogue()[figure.dataset].title + known_share(figure.known_ratio)
    boxes = [
        Box(published()[figure]),
        figure_box(values, figure.metric),
        *map(Box, (str(difference.n), f"{difference.mean:+.2f}", interval, standing.status)),
        Box(str(numbers[trial.cause]) if trial else MISSING),
        figure_box(trial.values if trial else {}, figure.metric),
    ]
    return Row(f"{setting}: {figure.method}, {METRICS[figure.metric]}", boxes)
