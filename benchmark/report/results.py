"""A pivot as a sheet: means, spreads, marks and published figures."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from statistics import fmean, stdev

from benchmark.report import captions
from benchmark.report.bootstrap import against_baseline
from benchmark.report.pivot import Pivot, Test
from benchmark.report.published import Figure, printed, setting_of
from benchmark.report.render.sheet import BETTER, MISSING, WORSE, Box, Row, Sheet
from benchmark.results.entries import Entry, group
from benchmark.results.metric_names import is_seconds, metric_title
from benchmark.results.source import repeats
from benchmark.results.statistics import ALPHA, BySeed, holm, spread
from benchmark.results.tables import Column

FLOOR = "Reject everything"
OOD_SHARE = "OOD share of the rows"
NOTES = "Notes"
_REMARKS = re.compile(r" \((upper bound|submitted|reference|saw OOD rows|, )+\)$")


def results_sheet(pivot: Pivot) -> Sheet:
    """A row for each method, and a column for each setting and metric."""
    grid, metrics = pivot.grid, pivot.table.metrics
    places = [(column, metric) for column in grid.columns for metric in metrics]
    tests = {place: pivot.tests(*place) for place in places}
    seeds = max(len(pivot.values(row, *place)) for row in grid.rows for place in places)
    columns = [column_heading(pivot, *place) for place in places]
    boxes = [
        column_boxes(pivot, *place, tests[place], seeds, decimals(place[1])) for place in places
    ]
    if extra := _extra_column(pivot, tests):
        columns.append((columns[0][0] if len(grid.columns) == 1 else "Overall", extra[0]))
        boxes.append(extra[1])
    texts = _notes_on(pivot, grid.cells.values())
    if notes := {chr(ord("a") + place): text for place, text in enumerate(texts)}:
        columns.append((columns[0][0] if len(grid.columns) == 1 else "", NOTES))
        on_rows = {row: _notes_on(pivot, pivot.cells_of(row)) for row in grid.rows}
        boxes.append({row: _notes_box(on_rows[row], notes) for row in grid.rows})
    rows = [Row(_row_name(pivot, row), [by_row[row] for by_row in boxes]) for row in grid.rows]
    blanks = [Box("")] * (len(columns) - len(places))
    for row in (*_published_rows(pivot, places), *_floor_rows(pivot, places)):
        rows.append(Row(row.name, [*row.boxes, *blanks]))
    obstacles = {test.pair.obstacle for by_row in tests.values() for test in by_row.values()}
    summary, footnote = captions.summary(pivot, seeds), captions.footnote(pivot)
    caption = " ".join([summary, footnote, *captions.particulars(pivot, obstacles)])
    return Sheet(
        pivot.name,
        pivot.title,
        caption,
        "Method",
        columns,
        rows,
        summary=summary,
        footnote=footnote,
        rivals=captions.rivals_of(pivot),
        notes=notes,
    )


def decimals(metric: str) -> int:
    """How many decimals a metric is printed with."""
    return 3 if is_seconds(metric) else 2


def column_heading(pivot: Pivot, column: Column, metric: str) -> tuple[str, str]:
    """A column's group, and its heading within that group."""
    heading = pivot.heading(column)
    if len(pivot.table.metrics) > 1 or len(pivot.grid.columns) == 1:
        return heading, metric_title(metric)
    data, dash, share = heading.rpartition("-")
    return (data, share) if dash and share[:-1].isdigit() else ("", heading)


def _row_name(pivot: Pivot, row: str) -> str:
    """The name, with remarks that a reader needs before comparing the row with the others."""
    entries = pivot.cells_of(row)
    rules_differ = len({entry.rule_reads for entry in pivot.grid.cells.values()}) > 1
    marks_rules = pivot.table.ranked or (pivot.added_rows and rules_differ)
    remarks = {
        "upper bound": bool(entries) and all(entry.is_oracle for entry in entries),
        "submitted": any(entry.submitted_for for entry in entries),
        "reference": any(map(pivot.source.is_borrowed, entries)),
        "saw OOD rows": any(entry.trains_on_out_of_scope for entry in entries)
        or (marks_rules and any(entry.rule_reads == "OOD rows" for entry in entries)),
    }
    listed = ", ".join(remark for remark, applies in remarks.items() if applies)
    return f"{row} ({listed})" if listed else row


def without_remarks(name: str) -> str:
    """A row's name as its suite has it, from the name that its table prints."""
    return _REMARKS.sub("", name)


def _notes_on(pivot: Pivot, entries: Collection[Entry]) -> list[str]:
    """The row notes about any of these cells."""
    texts = (note.text for note in pivot.table.row_notes if any(map(note.is_about, entries)))
    return list(dict.fromkeys(texts))


def _notes_box(texts: Collection[str], by_letter: Mapping[str, str]) -> Box:
    """A row's letters. CSV has no place for a key to them, so it gets the sentences."""
    found = {letter: text for letter, text in by_letter.items() if text in texts}
    return Box(", ".join(found), details=found, parts={"in full": " ".join(texts)})


def _published_rows(pivot: Pivot, places: list[tuple[Column, str]]) -> Iterator[Row]:
    """The published methods that we do not run, where the table asks for them."""
    table = pivot.table.published
    if not table:
        return
    for method in pivot.published_only:
        boxes = []
        for column, metric in places:
            setting = setting_of(pivot.cells_in(column)[0])
            figure = Figure(table.paper, table.table, *setting, method, metric)
            boxes.append(Box("", published=printed(figure).value))
        yield Row(method, boxes)


def _floor_rows(pivot: Pivot, places: list[tuple[Column, str]]) -> Iterator[Row]:
    """The OOD F1 of rejecting everything and, where class draws differ, the OOD share behind it."""
    if "ood_f1" not in pivot.table.metrics:
        return
    floors, shares = [], []
    for column, metric in places:
        share = _ood_shares(pivot, column) if metric == "ood_f1" else {}
        floor = {seed: 200 * percent / (100 + percent) for seed, percent in share.items()}
        floors.append(figure_box(floor) if metric == "ood_f1" else Box(""))
        shares.append(figure_box(share) if metric == "ood_f1" else Box(""))
    yield Row(FLOOR, floors)
    if len(group(list(pivot.grid.cells.values()), ["class_draw"])) > 1:
        yield Row(OOD_SHARE, shares)


def _ood_shares(pivot: Pivot, column: Column) -> BySeed:
    """The percentage of rows that are out of domain."""
    return {
        seed: 100 * result.record.rows.ood_share(pivot.table.part)
        for entry in pivot.cells_in(column)
        for seed, result in pivot.source.results(entry).items()
    }


def figure_box(values: BySeed, digits: int = 2) -> Box:
    """The mean over seeds, with its standard deviation where there are several."""
    if not values:
        return Box(MISSING)
    mean, deviation = fmean(values.values()), spread(values)
    return Box(f"{mean:.{digits}f}", mean, "" if deviation is None else f"{deviation:.{digits}f}")


def column_boxes(
    pivot: Pivot, column: Column, metric: str, tests: dict[str, Test], usual: int, digits: int
) -> dict[str, Box]:
    """Each row's box in one column. A row with fewer than the `usual` seeds shows its count."""
    ranks, boxes = pivot.ranks(column, metric, digits), {}
    for row in pivot.grid.rows:
        if not (entry := pivot.grid.cells.get((row, column))):
            boxes[row] = Box("")
            continue
        values, test = pivot.values(row, column, metric), tests.get(row)
        in_paper = printed(pivot.figure(row, column, metric))
        box = figure_box(values, digits) if values else Box(_why_empty(pivot, entry))
        if len(values) == 1:
            box = replace(box, spread=_spread_of_repeats(pivot, entry, metric))
        significant = test and test.p is not None and test.p < ALPHA
        boxes[row] = replace(
            box,
            mark={1: BETTER, 0: "", -1: WORSE}[test.sign] if test and significant else "",
            rank=ranks.get(row),
            seeds=f"{len(values)} of {len(pivot.source.manifest.seeds)}"
            if 0 < len(values) < usual
            else "",
            published=in_paper.value,
            published_by=in_paper.first_published_by,
            details=_details(pivot, entry, values, test),
        )
    return boxes


def _spread_of_repeats(pivot: Pivot, entry: Entry, metric: str) -> str:
    """A timing of one seed has the standard deviation of its repeats."""
    for result in pivot.source.results(entry).values():
        if len(seconds := repeats(result).get(metric, [])) > 1:
            return f"{stdev(seconds):.{decimals(metric)}f}"
    return ""


def _why_empty(pivot: Pivot, entry: Entry) -> str:
    if any(result.skipped for result in pivot.source.results(entry).values()):
        return "skipped"
    return "failed" if pivot.source.failed_seeds(entry) else MISSING


def _details(pivot: Pivot, entry: Entry, values: BySeed, test: Test | None) -> dict[str, str]:
    results, failed = pivot.source.results(entry), pivot.source.failed_seeds(entry)
    details = {}
    for seed in pivot.source.seeds:
        if seed in values:
            details[f"seed {seed}"] = f"{values[seed]:g}"
        elif seed in results:
            details[f"seed {seed}"] = results[seed].skipped or MISSING
        else:
            details[f"seed {seed}"] = "failed" if seed in failed else "not run"
    if test:
        outcome = test.pair.obstacle or f"t = {test.pair.t:.2f}, p = {test.p:.3g} after Holm"
        details[f"against {test.baseline}"] = outcome
    return details | entry.names


def _extra_column(
    pivot: Pivot, tests: dict[tuple[Column, str], dict[str, Test]]
) -> tuple[str, dict[str, Box]] | None:
    """The heading and boxes of a last column, if the table has one.

    A ranked table of several settings shows the mean that it is ranked by. A table of one setting
    shows its p-values or, if it is of seconds, its ratios to the baseline.
    """
    if len(pivot.grid.columns) > 1:
        return _means(pivot) if pivot.table.ranked else None
    column, metric = pivot.grid.columns[0], pivot.main_metric
    if is_seconds(metric) and pivot.grid.baselines:
        base = pivot.grid.baselines[0]
        return f"Ratio to {base}", {r: _ratio(pivot, r, base, metric) for r in pivot.grid.rows}
    found = {row: test.p for row, test in tests[column, metric].items() if test.p is not None}
    untested = tests[column, metric].keys() - found.keys()
    over_rows = against_baseline(pivot, column, metric, untested)
    boxes = dict.fromkeys(pivot.grid.rows, Box("")) | {row: _p_box(p) for row, p in found.items()}
    for row, p in holm({row: resampled.p for row, resampled in over_rows.items()}).items():
        boxes[row] = Box(f"{_p_box(p).text} over rows", p) if found else _p_box(p)
    kind = "p" if found else "Bootstrap p over rows"
    return (f"{kind} ({metric_title(metric)})", boxes) if found or over_rows else None


def _p_box(p: float) -> Box:
    return Box(f"{p:.3f}" if p >= 0.001 else "<0.001", p)


def _means(pivot: Pivot) -> tuple[str, dict[str, Box]]:
    metric, boxes = pivot.main_metric, {}
    for row in pivot.grid.rows:
        mean = pivot.row_means.get(row)
        boxes[row] = Box(MISSING) if mean is None else Box(f"{mean:.{decimals(metric)}f}", mean)
    return "Mean" if len(pivot.table.metrics) == 1 else f"Mean {metric_title(metric)}", boxes


def _ratio(pivot: Pivot, row: str, base: str, metric: str) -> Box:
    column = pivot.grid.columns[0]
    ours, ours_base = (pivot.values(name, column, metric) for name in (row, base))
    theirs, theirs_base = (printed(pivot.figure(r, column, metric)).value for r in (row, base))
    in_paper = f"{float(theirs) / float(theirs_base):.2f}" if theirs and theirs_base else ""
    if not ours or not ours_base:
        return Box(MISSING, published=in_paper)
    ratio = fmean(ours.values()) / fmean(ours_base.values())
    return Box(f"{ratio:.2f}", ratio, published=in_paper)
