"""Which of a table's rows a report shows, and which one it tests them against."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from benchmark.core.errors import InputError, unknown
from benchmark.report.pivot import Pivot, Selection
from benchmark.report.results import without_remarks

RIVALS = 5
"""How many stored rows stand beside added ones, apart from the suite's baseline."""
EVERY_ROW = "all"


def selected(
    pivots: Sequence[Pivot], baseline: str | None = None, rows: Sequence[str] = ()
) -> list[Pivot]:
    """The tables as a report shows them. A name counts in each table that has such a row."""
    names = [*(row for pivot in pivots for row in pivot.all_rows), EVERY_ROW]
    rows = [_resolved(row, names, "row") for row in rows]
    if baseline is not None:
        ours = [row for pivot in pivots for row in pivot.grid.rows]
        baseline = _resolved(baseline, ours, "baseline row")
        if not any(_has_figures(pivot, baseline) for pivot in pivots):
            raise InputError(f"{baseline} has no figures yet, so no row can be tested against it")
    return [select(pivot, baseline, rows) for pivot in pivots]


def _resolved(name: str, names: Sequence[str], kind: str) -> str:
    for row in (name, without_remarks(name)):
        if row in names:
            return row
    raise unknown(kind, without_remarks(name), dict.fromkeys(names))


def select(pivot: Pivot, baseline: str | None = None, rows: Collection[str] = ()) -> Pivot:
    """One table, cut down to the named rows.

    If no added row is named, all of them are shown. If no rival is named, the best on validation
    are. A table with neither added nor named rows stays whole.
    """
    if baseline not in pivot.grid.rows:
        baseline = None
    elif all(entry.is_oracle for entry in pivot.cells_of(baseline)):
        raise InputError(f"{baseline} is an upper bound, so no row is tested against it")
    named = [row for row in pivot.all_rows if row in rows]
    added = [row for row in named if row in pivot.added_rows] or pivot.added_rows
    added = [row for row in added if _has_figures(pivot, row)]
    if (EVERY_ROW in rows and EVERY_ROW not in named) or not (added or named):
        if baseline is None:
            return pivot
        return replace(pivot, selection=Selection(pivot.all_rows, pivot.grid.columns, [baseline]))

    if added:
        pivot = where_run(pivot, added)
    stored = [row for row in pivot.grid.rows if row not in pivot.added_rows]
    best_first = [row for row in pivot.ranking("validation") if row in stored]
    if rivals := [row for row in named if row not in pivot.added_rows]:
        best_first = [row for row in best_first if row in rivals]
    elif "rows" in pivot.table.set_by_extension or not best_first:
        rivals = stored
    else:
        rivals = [*best_first[:RIVALS], *pivot.grid.baselines]

    shown = [*added, *rivals]
    usual = [row for row in pivot.grid.baselines if row in shown]
    keeps_usual = not added or "baseline" in pivot.table.set_by_extension
    if baseline is not None:
        selection = Selection([*shown, baseline], pivot.grid.columns, [baseline])
    elif not best_first or (usual and keeps_usual):
        selection = Selection(shown, pivot.grid.columns, usual)
    else:
        selection = Selection(shown, pivot.grid.columns, best_first[:1], len(best_first))
    return replace(pivot, selection=selection)


def _has_figures(pivot: Pivot, row: str) -> bool:
    return any(map(pivot.source.results, pivot.cells_of(row)))


def where_run(pivot: Pivot, rows: Collection[str]) -> Pivot:
    """All rows of a table, in the settings and on the seeds that one of these rows has.

    A seed draws the known intents, so a mean over other seeds would be of other tasks.
    """
    source, grid = pivot.source, pivot.grid
    run = {
        (column, seed)
        for (row, column), entry in grid.cells.items()
        if row in rows
        for seed in source.results(entry)
    }
    run_columns, run_seeds = {column for column, _ in run}, {seed for _, seed in run}
    columns = [column for column in grid.columns if column in run_columns]
    seeds = tuple(seed for seed in source.seeds if seed in run_seeds)
    selection = Selection(pivot.all_rows, columns, grid.baselines)
    return replace(pivot, source=replace(source, only_seeds=seeds), selection=selection)
