"""The gaps page: each status's count, each cause's effect, and the figures that ours miss."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from benchmark.data.catalogue import catalogue
from benchmark.papers.answers import MATCH, NOISE, mean_gap
from benchmark.papers.statements import papers, title
from benchmark.papers.status import Standing, Trial
from benchmark.papers.verdicts import gain_box
from benchmark.report.render.sheet import Box, Row, Sheet, known_share, plain_columns
from benchmark.report.results import figure_box
from benchmark.results.metric_names import METRICS, is_seconds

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


def gap_sheets(standings: Collection[Standing], tried: Sequence[Trial]) -> list[Sheet]:
    """The counts, the causes, and then a sheet for each published table that has a gap."""
    counts: dict[str, Counter[str]] = {}
    sheets = [_cause_sheet(tried)] if tried else []
    for table in papers().tables:
        in_table = [standing for standing in standings if standing.answer.figure.is_in(table)]
        measured = [standing for standing in in_table if standing.answer.values]
        if measured:
            counts[title(table)] = Counter(standing.status for standing in in_table)
        in_points = [s for s in measured if not is_seconds(s.answer.figure.metric)]
        if rows := [_row(standing, tried) for standing in in_points if not standing.answer.agrees]:
            name = f"{table.paper}_table{table.table}_gaps"
            columns = plain_columns("Paper", "Ours", "Gap", "Status", "Cause tried", "Ours then")
            sheets.append(Sheet(name, f"{title(table)} (gaps)", MISSES, "Figure", columns, rows))
    return [_count_sheet(counts), *sheets] if counts else []


def with_standings(sheet: Sheet, standings: Collection[Standing]) -> Sheet:
    """The sheet, with a status and a cause in the details of each box that answers a paper."""
    by_figures = {(s.answer.printed, s.answer.mean): s for s in standings if s.answer.values}

    def noted(box: Box) -> Box:
        if box.value is None or not (standing := by_figures.get((box.published, box.value))):
            return box
        notes = {"status": f"{standing.status}: {MEANINGS[standing.status]}"}
        if is_seconds(standing.answer.figure.metric):
            notes["cause"] = "Other hardware"
        elif not standing.answer.agrees:
            causes = "; ".join(f'"{trial.cause}"' for trial in standing.trials)
            notes["cause"] = standing.cause or "None found" + (causes and f". Tried: {causes}")
        return replace(box, details=notes | box.details)

    return replace(sheet, rows=[replace(r, boxes=list(map(noted, r.boxes))) for r in sheet.rows])


def _count_sheet(counts: dict[str, Counter[str]]) -> Sheet:
    counts = counts | {"All": sum(counts.values(), Counter())}
    rows = [Row.of(name, (count[status] for status in MEANINGS)) for name, count in counts.items()]
    columns = plain_columns(*map(str.capitalize, MEANINGS))
    return Sheet("status", "The status of the published figures", STATUSES, "Table", columns, rows)


def _cause_sheet(tried: Sequence[Trial]) -> Sheet:
    rows = []
    for number, trial in enumerate(tried, 1):
        runs = trial.before, trial.after
        gaps = [f"{mean_gap(run):.1f}" for run in runs]
        agreeing = [sum(answer.agrees for answer in run.values()) for run in runs]
        rows.append(Row.of(f"{number}. {trial.cause}", [len(trial.after), *gaps, *agreeing]))
    columns = plain_columns("Figures", "Mean gap", "Gap then", "Agree", "Agree then")
    return Sheet("causes", "The causes that we tried", CAUSES, "Cause", columns, rows)


def _row(standing: Standing, tried: Sequence[Trial]) -> Row:
    answer, figure = standing.answer, standing.answer.figure
    boxes = [Box(answer.printed), figure_box(answer.values), gain_box(answer.gap)]
    number, then = "", figure_box({})
    if standing.trials:
        trial = standing.trials[0]
        number, then = str(tried.index(trial) + 1), figure_box(trial.after[figure].values)
    boxes += [Box(standing.status), Box(number), then]
    setting = catalogue()[figure.dataset].title + known_share(figure.known_ratio)
    return Row(f"{setting}: {figure.method}, {METRICS[figure.metric]}", boxes)
