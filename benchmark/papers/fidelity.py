"""How close our figures and counts come to the published ones."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from benchmark.data.catalogue import Counts, catalogue
from benchmark.papers.reruns import Cell
from benchmark.papers.statements import (
    NAMES,
    DataTable,
    ResultTable,
    answering_suites,
    papers,
    source_of,
    title,
)
from benchmark.report.pivot import Pivot
from benchmark.report.published import Figure, published
from benchmark.report.render.sheet import MISSING, Box, Row, Sheet, plain_columns
from benchmark.results.entries import Entry
from benchmark.results.statistics import BySeed, rank_correlation
from benchmark.results.store import Result
from benchmark.results.tables import Published

Answers = dict[Figure, BySeed]

COUNTS = {
    "vocabulary": "Vocabulary",
    "mean_length": "Words per text",
    "intents": "Intents",
    "train": "Training rows",
    "validation": "Validation rows",
    "test": "Test rows",
    "test_in_train": "Test texts also in train",
}


def answers(pivots: Sequence[Pivot]) -> Answers:
    """Our values by published figure."""
    return {figure: cell.values(figure.metric) for figure, cell in answering_cells(pivots).items()}


def answering(pivots: Sequence[Pivot]) -> dict[Figure, dict[int, Result]]:
    """Our results by published figure and seed."""
    return {
        figure: source.results(entry) for figure, (source, entry) in answering_cells(pivots).items()
    }


def answering_cells(pivots: Sequence[Pivot]) -> dict[Figure, Cell]:
    """The cell that answers each figure. The suites that `papers.yaml` names come before others."""
    sources = [pivot.source for pivot in pivots]
    named = {id(source_of(sources, suite)) for suite in answering_suites()}
    found: dict[Figure, Cell] = {}
    measured: set[Figure] = set()
    for pivot in sorted(pivots, key=lambda pivot: id(pivot.source) not in named):
        source, cells = pivot.source, dict(_cells_with_figures(pivot))
        if source is source_of(sources, source.manifest.name) and measured.isdisjoint(cells):
            found |= {figure: Cell(source, entry) for figure, entry in cells.items()}
            measured |= {figure for figure, entry in cells.items() if source.results(entry)}
    return found


def tables_for(table: ResultTable, pivots: Sequence[Pivot]) -> list[Pivot]:
    """Our tables that stand for a published one: those of its suites, or else of another."""
    sources = [pivot.source for pivot in pivots]
    fitting = [
        pivot
        for pivot in pivots
        if pivot.table.published == Published(paper=table.paper, table=table.table)
        if not pivot.equal_footing and pivot.source.has_results
    ]
    named = [source_of(sources, suite) for suite in table.suites]
    of_named = [pivot for source in named for pivot in fitting if pivot.source is source]
    return of_named or [pivot for pivot in fitting if pivot.source is fitting[0].source]


def _cells_with_figures(pivot: Pivot) -> Iterator[tuple[Figure, Entry]]:
    """Both papers say that they draw their classes uniformly, so no other draw answers them."""
    if not pivot.table.published or pivot.table.published.paper not in NAMES:
        return
    for (row, column), entry in pivot.grid.cells.items():
        for metric in pivot.table.metrics:
            figure = pivot.figure(row, column, metric)
            if figure and figure in published() and entry.names["class_draw"] == "uniform":
                yield figure, entry


def paired_with_paper(ours: Answers, table: Published) -> dict[Figure, tuple[float, float]]:
    """Our mean and the published figure, where we have one."""
    return {
        figure: (fmean(values.values()), float(published()[figure]))
        for figure, values in ours.items()
        if values and figure.is_in(table)
    }


def fidelity_sheets(ours: Answers) -> list[Sheet]:
    """For each published table of percentages, our mean gap and the agreement in order."""
    rows = []
    for table in papers().tables:
        pairs = paired_with_paper(ours, table)
        if pairs and not any(figure.is_seconds for figure in pairs):
            total = sum(figure.is_in(table) for figure in published())
            gap = f"{fmean(abs(a - b) for a, b in pairs.values()):.1f}"
            rows.append(
                Row.of(title(table), [gap, _rank_agreement(pairs), f"{len(pairs)} of {total}"])
            )
    caption = (
        "The gap is the mean absolute difference from the published figures, in points. The rank "
        "correlation is Spearman's, of the methods by OOD F1, averaged over the table's settings."
    )
    columns = plain_columns("Mean gap", "Rank correlation", "Figures")
    sheet = Sheet("fidelity", "Nearness to the published tables", caption, "Table", columns, rows)
    return [sheet] if rows else []


def _rank_agreement(pairs: dict[Figure, tuple[float, float]]) -> str:
    settings: dict[tuple[str, float], list[tuple[float, float]]] = {}
    for figure, pair in pairs.items():
        if figure.metric == "ood_f1":
            settings.setdefault((figure.dataset, figure.known_ratio), []).append(pair)
    found = [rank_correlation(*zip(*methods, strict=True)) for methods in settings.values()]
    defined = [value for value in found if value is not None]
    return f"{fmean(defined):z.2f}" if defined else MISSING


def data_sheet(table: DataTable) -> Sheet:
    """Our counts of the data beside a paper's."""
    entries = {name: catalogue()[name] for name in table.counts}
    ours = {name: _counts(entry.counts, table.with_out_of_scope) for name, entry in entries.items()}
    rows = [
        Row(
            label,
            [Box(f"{ours[n][key]:g}", published=str(table.counts[n].get(key, ""))) for n in ours],
        )
        for key, label in COUNTS.items()
    ]
    caption = (
        f"Our counts, {'with' if table.with_out_of_scope else 'without'} CLINC's out-of-scope "
        "rows, and the paper's in parentheses. Words are what white space parts in the in-domain "
        "training texts. ATIS is counted after its validation rows leave the training file."
    )
    columns = plain_columns(*(entry.title for entry in entries.values()))
    return Sheet(f"{table.paper}_data", f"{title(table)} (data)", caption, "Count", columns, rows)


def _counts(counts: Counts, with_out_of_scope: bool) -> dict[str, float]:
    found = counts.model_dump()
    for part, rows in zip(("train", "validation", "test"), counts.out_of_scope, strict=True):
        found[part] += rows if with_out_of_scope else 0
    return found
