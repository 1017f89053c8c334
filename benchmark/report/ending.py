"""What `run` and `submit` print when they are done."""

from collections.abc import Collection, Iterator, Sequence

from benchmark.core.terminal import inert
from benchmark.report.lead import Lead
from benchmark.report.pivot import Pivot, pivots
from benchmark.report.render.markdown import plain
from benchmark.report.results import results_sheet
from benchmark.report.selection import select, where_run
from benchmark.results.metric_names import metric_title
from benchmark.results.source import Source


def ending(source: Source, methods: Collection[str], advice: Sequence[str] = ()) -> list[str]:
    """The first table that these added methods stand in, the advice, and then how each did.

    Where no method was added, it gives all of the suite's tables.
    """
    added = [entry for entry in source.manifest.entries if entry.added_as in methods]
    if added and not any(map(source.results, added)):
        return list(advice)
    tables = [pivot for pivot in pivots([source]) if not pivot.equal_footing]
    for table in tables:
        if rows := _measured_rows(table, methods):
            short = select(table, rows=rows)
            sentences = [sentence for row in rows for sentence in _standing(table, short, row)]
            lines = [inert(sentence) for sentence in sentences]
            return [plain(results_sheet(short), short=True), *advice, *lines]
    return [*(plain(results_sheet(table)) for table in tables), *advice]


def _measured_rows(table: Pivot, methods: Collection[str]) -> list[str]:
    """The rows of these methods that have a figure in the table's main metric."""
    rows = {
        row: None
        for (row, column), entry in table.grid.cells.items()
        if entry.added_as in methods and not entry.is_oracle
        if table.values(row, column, table.main_metric)
    }
    return list(rows)


def _standing(table: Pivot, short: Pivot, row: str) -> Iterator[str]:
    """A row's figure, its rank among all stored rows, and its lead over the short table's rival."""
    alike = where_run(table, [row])
    metric, part = metric_title(table.main_metric), table.table.part
    if row not in alike.row_means:
        return
    field = [name for name in alike.ranking(part) if name == row or name not in table.added_rows]
    figure = f"{row}: {metric} of {alike.row_means[row]:.2f} on {part}"
    if len(alike.grid.columns) > 1:
        figure += f", in the mean of {len(alike.grid.columns)} settings"
    if len(field) == 1:
        yield f"{figure}. No stored row has figures to compare it with."
        return
    yield f"{figure}, which ranks {field.index(row) + 1} of {len(field)}."
    yield from (str(Lead(alike, row, rival)) for rival in short.grid.baselines if rival != row)
