"""The papers' main tables, each in its paper's own rows and columns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from benchmark.papers.reruns import tables_for
from benchmark.papers.statements import Headline, ResultTable
from benchmark.report import captions
from benchmark.report.pivot import Pivot
from benchmark.report.published import methods_of, published, setting_of
from benchmark.report.render.sheet import MISSING, Box, Row, Sheet, plain_columns
from benchmark.report.results import column_boxes, column_heading
from benchmark.results.entries import Entry
from benchmark.results.statistics import BySeed
from benchmark.results.tables import Column

RULES = (
    "val_ind_f1 and val_ood_f1 take the cut with the best IND or OOD F1 on validation rows, OOD "
    "ones among them. native is the method's own cut, which sees no OOD row."
)


@dataclass(frozen=True)
class Place:
    """One column of a published table, in the table of ours that fills it."""

    pivot: Pivot
    column: Column
    metric: str

    @property
    def setting(self) -> tuple[str, float, str]:
        """Its data set, known ratio and metric."""
        return *setting_of(self.pivot.cells_in(self.column)[0]), self.metric

    @property
    def values(self) -> list[BySeed]:
        return [self.pivot.values(row, self.column, self.metric) for row in self.pivot.grid.rows]


def headline_sheets(tables: Sequence[ResultTable], pivots: Sequence[Pivot]) -> Iterator[Sheet]:
    """A sheet for each of these published tables that our tables fill."""
    for table in tables:
        if table.headline and (places := _places(table, tables_for(table, pivots))):
            yield _sheet(table, table.headline, places)


def _places(table: ResultTable, pivots: Sequence[Pivot]) -> list[Place]:
    """The columns in the paper's order, or in our tables' order if they are on other data."""
    order = dict.fromkeys(
        (f.dataset, f.known_ratio, f.metric) for f in published() if f.is_in(table)
    )
    methods, metrics = methods_of(table), {metric for *_, metric in order}
    found: dict[tuple[str, float, str], Place] = {}
    for whole in pivots:
        rows = {name: selector for name, selector in whole.table.rows.items() if name in methods}
        pivot = replace(whole, table=whole.table.model_copy(update={"rows": rows, "baseline": ()}))
        for column in pivot.grid.columns if rows else ():
            places = [Place(pivot, column, m) for m in pivot.table.metrics if m in metrics]
            found |= {place.setting: place for place in places}
    in_paper = [setting for setting in order if setting in found]
    return [found[setting] for setting in in_paper or found]


def _sheet(table: ResultTable, headline: Headline, places: Sequence[Place]) -> Sheet:
    seeds = max(len(values) for place in places for values in place.values)
    first_figure = next(value for figure, value in published().items() if figure.is_in(table))
    decimals = 3 if places[0].pivot.is_timed else len(first_figure.partition(".")[2])
    columns = [_boxes(place, headline, decimals) for place in places]
    headings = [column_heading(place.pivot, place.column, place.metric) for place in places]
    remarks = [] if places[0].pivot.is_timed else _thresholds(places)
    columns += remarks
    headings += plain_columns("Threshold rule", "OOD rows") if remarks else []
    rows = [
        Row(method, [boxes.get(method, Box(MISSING)) for boxes in columns])
        for method in methods_of(table)
    ]
    summary = _summary(places, seeds)
    footnote = " ".join(_footnote(places))
    if headline.marks and not any(box.mark for row in rows for box in row.boxes):
        footnote = f"No paired t-test sets a row above or below {headline.rivals}. {footnote}"
    if any(box.seeds for row in rows for box in row.boxes):
        footnote += " A seed draws the task too, so compare only means over the same seeds."
    return Sheet(
        headline.name,
        headline.title,
        f"{summary} {footnote}",
        headline.corner,
        headings,
        rows,
        stacked=len(places) > 4,
        summary=summary,
        footnote=footnote,
        rivals=headline.rivals,
        remark_columns=len(remarks),
    )


def _thresholds(places: Sequence[Place]) -> list[dict[str, Box]]:
    """Two columns: each row's threshold rule, and whether OOD rows set it or trained the model."""
    cells = {row: entry for place in places for (row, _), entry in place.pivot.grid.cells.items()}
    rules = {row: Box(entry.names["threshold"]) for row, entry in cells.items()}
    seen = {row: Box("saw OOD" if _saw_ood(entry) else "no OOD") for row, entry in cells.items()}
    return [rules, seen]


def _saw_ood(entry: Entry) -> bool:
    return entry.rule_reads in ("OOD rows", "test rows") or entry.trains_on_out_of_scope


def _boxes(place: Place, headline: Headline, decimals: int) -> dict[str, Box]:
    """An unfinished row shows its count of seeds without the total, to keep the column narrow."""
    pivot, column, metric = place.pivot, place.column, place.metric
    tests, seeds = pivot.tests(column, metric, headline.marks), max(map(len, place.values))
    boxes = column_boxes(pivot, column, metric, tests, seeds, decimals)
    unfinished = [row for row, box in boxes.items() if box.seeds]
    for row in unfinished:
        boxes[row] = replace(boxes[row], seeds=str(len(pivot.values(row, column, metric))))
    if unfinished:  # such a row may be the best
        return {row: replace(box, rank=None) for row, box in boxes.items()}
    return boxes


def _summary(places: Sequence[Place], seeds: int) -> str:
    if places[0].pivot.is_timed:
        return captions.measure(places[0].pivot, seeds)
    over = "mean \N{PLUS-MINUS SIGN} SD over seeds" if seeds > 1 else "one seed"
    return f"On test, in percent: {over}."


def _footnote(places: Sequence[Place]) -> Iterator[str]:
    """Where each data set's columns come from, and then how our runs depart from the paper."""
    data_by_origin: dict[str, dict[str, None]] = {}
    for place in places:
        counts = [len(values) for values in place.values]
        seeds = " to ".join(map(str, sorted({min(counts), max(counts)})))
        origin = f"{place.pivot.source.origin}, {seeds} seed{'' if seeds == '1' else 's'}"
        data = place.pivot.cells_in(place.column)[0].shown("dataset")
        data_by_origin.setdefault(origin, {})[data] = None
    yield from (f"{', '.join(data)}: {origin}." for origin, data in data_by_origin.items())
    if not places[0].pivot.is_timed:
        yield RULES
    if departures := dict.fromkeys(filter(None, (p.pivot.table.departures for p in places))):
        yield f"Departures: {' '.join(departures)}"
    if places[0].pivot.is_timed:
        yield captions.hardware(places[0].pivot)
