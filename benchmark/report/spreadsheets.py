"""The CSV files: every cell and seed, and every t-test."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from benchmark.report.lead import Lead
from benchmark.report.pivot import Pivot, Test
from benchmark.results.entries import AXES, METHOD_AXES, Entry
from benchmark.results.metric_names import METRICS, is_seconds
from benchmark.results.source import Source, figures

Line = dict[str, Any]

_SCORES = [metric for metric in METRICS if not is_seconds(metric)]
CELL_COLUMNS = [
    *("suite", *AXES, "seed", "threshold_value", *METRICS),
    *(f"validation_{metric}" for metric in _SCORES),
    *(f"{axis}_spelled" for axis in METHOD_AXES),
    *("changes", "source"),
]
TEST_COLUMNS = [
    *("table", "column", "metric", "row", "baseline"),
    *("n", "difference", "t", "p", "p_holm", "no_test_because"),
]


def cell_keys(source: Source, entry: Entry) -> Line:
    """The columns that say which cell a line belongs to."""
    shares = {axis: float(entry.names[axis]) for axis in ("known_ratio", "train_fraction")}
    labels = {axis: entry.shown(axis) for axis in METHOD_AXES}
    spelled = {f"{axis}_spelled": entry.names[axis] for axis in METHOD_AXES}
    origin = {
        "changes": " ".join(source.manifest.changes),
        "source": "reference" if source.is_reference or source.is_borrowed(entry) else "yours",
    }
    return {"suite": source.manifest.name} | entry.names | shares | labels | spelled | origin


def cell_columns(lines: Sequence[Line]) -> list[str]:
    """The fixed columns, then the metrics of any named OOD sets."""
    return [*CELL_COLUMNS, *dict.fromkeys(key for line in lines for key in line if "@" in key)]


def cell_lines(sources: Sequence[Source]) -> Iterator[Line]:
    """The lines of `cells.csv`."""
    for source in sources:
        for entry in source.manifest.entries:
            keys = cell_keys(source, entry)
            for seed, result in source.results(entry).items():
                if result.skipped:
                    continue
                run = {"seed": seed, "threshold_value": result.decision.threshold}
                held_out = {f"validation_{k}": v for k, v in result.metrics("validation").items()}
                yield keys | run | figures(result) | held_out


def t_test_lines(pivots: Sequence[Pivot]) -> Iterator[Line]:
    """The lines of `tests.csv`. A ranked table's last one is of its leading pair."""
    for pivot in pivots:
        for column, metric in product(pivot.grid.columns, pivot.table.metrics):
            place = {"table": pivot.name, "column": pivot.heading(column), "metric": metric}
            for row, test in pivot.tests(column, metric).items():
                yield place | _test_line(row, test)
        if pivot.leading_pair and not pivot.tests_added_rows_alone:
            row, second = pivot.leading_pair
            pair = Lead(pivot, row, second).pair
            place = {"table": pivot.name, "column": "Mean", "metric": pivot.main_metric}
            yield place | _test_line(row, Test(second, pair, None if pair.obstacle else pair.p))


def _test_line(row: str, test: Test) -> Line:
    pair = test.pair
    found = {"difference": pair.mean} if pair.n else {}
    if test.p is not None:
        found |= {"t": pair.t, "p": pair.p, "p_holm": test.p}
    rounded = {name: float(f"{value:.6g}") for name, value in found.items()}
    names = {"row": row, "baseline": test.baseline}
    return names | rounded | {"n": pair.n, "no_test_because": pair.obstacle}
