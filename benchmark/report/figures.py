"""The figures of a user's suite: ROC curves, score distributions and maps of the features."""

from collections.abc import Iterator

from benchmark.report.pivot import Pivot
from benchmark.report.render import drawing
from benchmark.report.render.drawing import Picture
from benchmark.results.store import Result
from benchmark.results.tables import Column

MOST_SETTINGS, MOST_METHODS = 12, 6


def table_figures(pivot: Pivot) -> Iterator[Picture]:
    """Up to three figures, if this is a user's table of metrics on test."""
    if pivot.source.is_reference or pivot.table.part != "test" or pivot.is_timed:
        return
    found = {column: _first_results(pivot, column) for column in pivot.grid.columns}
    if filled := [(column, results) for column, results in found.items() if results]:
        yield _roc_curves(pivot, dict(filled[:MOST_SETTINGS]))
        yield from _figures_of_one_setting(pivot, *filled[0])


def _added_first(pivot: Pivot) -> list[str]:
    """A figure has room for few rows, and the user's own must be among them."""
    return sorted(pivot.grid.rows, key=lambda row: row not in pivot.added_rows)


def _first_results(pivot: Pivot, column: Column) -> dict[str, Result]:
    """Each row's first seed. Of rows that differ only in their threshold, one is enough."""
    found: dict[tuple[str, str], tuple[str, Result]] = {}
    for row in _added_first(pivot):
        entry = pivot.grid.cells.get((row, column))
        if entry and entry.has_scores and (results := pivot.source.results(entry)):
            found.setdefault((entry.recipe, entry.scorer), (row, next(iter(results.values()))))
    return dict(found.values())


def _roc_curves(pivot: Pivot, results: dict[Column, dict[str, Result]]) -> Picture:
    rows = [row for row in _added_first(pivot) if any(row in found for found in results.values())]
    shown = rows[:MOST_METHODS]
    figure, panels = drawing.panels(len(results))
    for axes, (column, by_row) in zip(panels, results.items(), strict=True):
        for number, row in enumerate(shown):
            if row in by_row:
                points = drawing.roc_points(by_row[row].evaluation.histogram.content())
                drawing.recall_curve(axes, *points, row, number)
        axes.set_title(drawing.wrapped(pivot.heading(column)))
    drawing.legend_above(figure)
    caption = f"{pivot.title}: ROC curves of the first seed."
    if len(shown) < len(rows):
        caption += f" It shows the first {len(shown)} of {len(rows)} methods."
    return Picture(f"{pivot.name}_roc", caption, figure)


def _figures_of_one_setting(
    pivot: Pivot, column: Column, results: dict[str, Result]
) -> Iterator[Picture]:
    shown = list(results.items())[:MOST_METHODS]
    where = f"on {pivot.heading(column)}, under the first seed."
    figure, panels = drawing.panels(len(shown))
    for axes, (row, result) in zip(panels, shown, strict=True):
        drawing.distributions(axes, result.evaluation.histogram.content(), row, "Score")
    drawing.legend_above(figure)
    yield Picture(f"{pivot.name}_scores", f"{pivot.title}: test scores {where}", figure)

    maps = {
        result.record.key: (row, probe.findings)
        for row, result in reversed(results.items())
        for probe in pivot.source.probes(result, "tsne")
    }
    if maps:
        figure = drawing.feature_maps(dict(list(maps.values())[:MOST_METHODS]))
        yield Picture(f"{pivot.name}_tsne", f"{pivot.title}: test features {where}", figure)
