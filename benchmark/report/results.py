"""A pivot as a sheet: means, spreads, marks, published figures and the caption."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean, stdev

from benchmark.report.bootstrap import against_baseline
from benchmark.report.pivot import Pivot, Test
from benchmark.report.published import Figure, first_published_by, methods_of, printed
from benchmark.report.render.sheet import BETTER, MISSING, WORSE, Box, Row, Sheet
from benchmark.results.entries import Entry, group
from benchmark.results.metric_names import METRICS
from benchmark.results.source import repeats
from benchmark.results.statistics import ALPHA, BySeed, holm, spread
from benchmark.results.tables import Column

FLOOR = "Reject everything"
OOD_SHARE = "OOD share of the rows"


def results_sheet(pivot: Pivot) -> Sheet:
    """A row for each method, and a column for each setting and metric."""
    grid, metrics = pivot.grid, pivot.table.metrics
    places = [(column, metric) for column in grid.columns for metric in metrics]
    tests = {place: pivot.tests(*place) for place in places}
    seeds = max(len(pivot.values(row, *place)) for row in grid.rows for place in places)
    columns = [_heading(pivot, *place) for place in places]
    boxes = [_column(pivot, *place, tests[place], usual=seeds) for place in places]
    if extra := _extra_column(pivot, tests):
        columns.append((columns[0][0] if len(grid.columns) == 1 else "Overall", extra[0]))
        boxes.append(extra[1])
    rows = [Row(_row_name(pivot, row), [own[row] for own in boxes]) for row in grid.rows]
    for row in (*_published_rows(pivot, places), *_floor_rows(pivot, places)):
        rows.append(Row(row.name, [*row.boxes, Box("")]) if extra else row)
    untested = {test.pair.obstacle for own in tests.values() for test in own.values()}
    caption = " ".join(_caption(pivot, seeds, untested))
    summary = " ".join([_measure(pivot, seeds), *pivot.outdated_data])
    footnote = _hardware(pivot) if pivot.source.manifest.timed else _rules(pivot)
    return Sheet(
        pivot.name,
        pivot.title,
        caption,
        "Method",
        columns,
        rows,
        summary=summary,
        footnote=footnote,
        rivals=_rivals(pivot),
    )


def decimals(metric: str) -> int:
    """How many decimals a metric is printed with."""
    return 3 if metric.endswith("_seconds") else 2


def _heading(pivot: Pivot, column: Column, metric: str) -> tuple[str, str]:
    heading = pivot.heading(column)
    if len(pivot.table.metrics) > 1 or len(pivot.grid.columns) == 1:
        return heading, METRICS[metric]
    data, dash, share = heading.rpartition("-")
    return (data, share) if dash and share[:-1].isdigit() else ("", heading)


def _row_name(pivot: Pivot, row: str) -> str:
    """With what a reader must know before comparing it with the others."""
    entries = [entry for (name, _), entry in pivot.grid.cells.items() if name == row]
    remarks = {
        "upper bound": all(entry.is_oracle for entry in entries),
        "reference": any(map(pivot.source.is_borrowed, entries)),
        "saw OOD rows": pivot.table.ranked and entries[0].rule_reads == "OOD rows",
    }
    listed = ", ".join(remark for remark, applies in remarks.items() if applies)
    return f"{row} ({listed})" if listed else row


def _published_rows(pivot: Pivot, places: list[tuple[Column, str]]) -> Iterator[Row]:
    """The published methods that we do not run, where the table asks for them."""
    table = pivot.table.published
    if not table or not pivot.table.published_rows or pivot.equal_footing:
        return
    for method in methods_of(table):
        if method in pivot.grid.rows:
            continue
        boxes = []
        for column, metric in places:
            names = pivot.entries(column)[0].names
            task = names["dataset"], float(names["known_ratio"])
            figure = Figure(table.paper, table.table, *task, method, metric)
            boxes.append(Box("", published=printed(figure) or ""))
        yield Row(method, boxes)


def _floor_rows(pivot: Pivot, places: list[tuple[Column, str]]) -> Iterator[Row]:
    """The OOD F1 of rejecting everything and, where class draws differ, the OOD share behind it."""
    if "ood_f1" not in pivot.table.metrics:
        return
    shown = {FLOOR: pivot.floor}
    if len(group(list(pivot.grid.cells.values()), ["class_draw"])) > 1:
        shown[OOD_SHARE] = pivot.ood_shares
    for name, values in shown.items():
        boxes = [
            figure_box(values(column), metric) if metric == "ood_f1" else Box("")
            for column, metric in places
        ]
        yield Row(name, boxes)


def figure_box(values: BySeed, metric: str) -> Box:
    """The mean over seeds, with its standard deviation where there are several."""
    if not values:
        return Box(MISSING)
    mean, deviation, digits = fmean(values.values()), spread(values), decimals(metric)
    return Box(f"{mean:.{digits}f}", mean, "" if deviation is None else f"{deviation:.{digits}f}")


def _column(
    pivot: Pivot, column: Column, metric: str, tests: dict[str, Test], usual: int
) -> dict[str, Box]:
    """`usual` is the table's number of seeds, which the caption gives. Other counts are shown."""
    ranks, boxes = pivot.ranks(column, metric, decimals(metric)), {}
    for row in pivot.grid.rows:
        if not (entry := pivot.grid.cells.get((row, column))):
            boxes[row] = Box("")
            continue
        values, test = pivot.values(row, column, metric), tests.get(row)
        figure, total = pivot.figure(row, column, metric), len(pivot.source.manifest.seeds)
        box = figure_box(values, metric) if values else Box(_why_empty(pivot, entry))
        if len(values) == 1:
            box = replace(box, spread=_spread_of_repeats(pivot, entry, metric))
        significant = test and test.p is not None and test.p < ALPHA
        boxes[row] = replace(
            box,
            mark={1: BETTER, 0: "", -1: WORSE}[test.sign] if test and significant else "",
            rank=ranks.get(row),
            seeds=f"{len(values)} of {total}" if 0 < len(values) < usual else "",
            published=(printed(figure) or "") if figure else "",
            published_by=first_published_by(figure) if figure else "",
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
    for seed in pivot.source.manifest.seeds:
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
    """A table of one setting has room for its p-values or, if it is of seconds, for ratios.

    One of several settings shows the mean that it is ranked by.
    """
    if len(pivot.grid.columns) > 1:
        return _means(pivot) if pivot.table.ranked else None
    column, metric = pivot.grid.columns[0], pivot.main_metric
    if metric.endswith("_seconds") and pivot.grid.baselines:
        base = pivot.grid.baselines[0]
        return f"Ratio to {base}", {r: _ratio(pivot, r, base, metric) for r in pivot.grid.rows}
    found = {row: test.p for row, test in tests[column, metric].items() if test.p is not None}
    heading = f"p ({METRICS[metric]})"
    if not found and not pivot.source.is_reference:
        found = holm({row: own.p for row, own in against_baseline(pivot, column, metric).items()})
        heading = f"Bootstrap p over rows ({METRICS[metric]})"
    boxes = {row: Box(f"{p:.3f}" if p >= 0.001 else "<0.001", p) for row, p in found.items()}
    empty = dict.fromkeys(pivot.grid.rows, Box(""))
    return (heading, empty | boxes) if found else None


def _means(pivot: Pivot) -> tuple[str, dict[str, Box]]:
    metric, boxes = pivot.main_metric, {}
    for row in pivot.grid.rows:
        mean = pivot.row_means.get(row)
        boxes[row] = Box(MISSING) if mean is None else Box(f"{mean:.{decimals(metric)}f}", mean)
    return "Mean" if len(pivot.table.metrics) == 1 else f"Mean {METRICS[metric]}", boxes


def _ratio(pivot: Pivot, row: str, base: str, metric: str) -> Box:
    column = pivot.grid.columns[0]
    ours, ours_base = (pivot.values(name, column, metric) for name in (row, base))
    theirs, theirs_base = (pivot.figure(name, column, metric) for name in (row, base))
    in_paper = ""
    if theirs and theirs_base:
        in_paper = f"{float(printed(theirs) or 0) / float(printed(theirs_base) or 1):.2f}"
    if not ours or not ours_base:
        return Box(MISSING, published=in_paper)
    ratio = fmean(ours.values()) / fmean(ours_base.values())
    return Box(f"{ratio:.2f}", ratio, published=in_paper)


def _caption(pivot: Pivot, seeds: int, untested: set[str | None]) -> Iterator[str]:
    source, table, entries = pivot.source, pivot.table, list(pivot.grid.cells.values())
    results = [result for entry in entries for result in source.results(entry).values()]
    yield f"From {source.origin}."
    yield from pivot.outdated_data
    yield _measure(pivot, seeds)
    yield _hardware(pivot) if source.manifest.timed else _rules(pivot)
    if table.best:
        yield _choices(pivot)
    if None in untested:
        yield (
            f"Each row is compared with {_rivals(pivot)} by a two-sided t-test "
            f"paired by seed, with Holm's correction in each column, at p < {ALPHA}."
        )
    if not source.manifest.timed:
        yield from (f"No t-test where {why}." for why in sorted(filter(None, untested)))
    yield from (
        f"Skipped where {why}." for why in sorted({r.skipped for r in results if r.skipped})
    )
    if failed := sorted({seed for entry in entries for seed in source.failed_seeds(entry)}):
        yield f"Some cells failed under seed {', '.join(map(str, failed))}."
    yield from filter(None, [table.note, *source.manifest.notes])


def _measure(pivot: Pivot, seeds: int) -> str:
    """What the figures are."""
    manifest, table = pivot.source.manifest, pivot.table
    if manifest.timed:
        over = f"{seeds} seeds" if seeds > 1 else "the five"
        return f"Seconds on one thread: the median of five after a warm-up, and the SD of {over}."
    what = METRICS[table.metrics[0]] if len(table.metrics) == 1 else "Metrics"
    total = len(manifest.seeds)
    count = f"{seeds} of {total}" if seeds < total else str(total)
    over = "mean \N{PLUS-MINUS SIGN} SD over " if seeds > 1 else ""
    noun = "seeds" if total > 1 else "seed"
    return f"{what} on {table.part}, in percent: {over}{count} {noun}."


def _hardware(pivot: Pivot) -> str:
    """What we timed on and, beside published seconds, what the paper did."""
    entries = pivot.grid.cells.values()
    origins = [r.record.provenance for e in entries for r in pivot.source.results(e).values()]
    ours = ", ".join(sorted({f"{origin.hardware} with {origin.precision}" for origin in origins}))
    theirs = pivot.table.published_hardware
    return f"Hardware: {ours or 'none yet'}." + (f" The paper's: {theirs}." if theirs else "")


def _rivals(pivot: Pivot) -> str:
    names = ", ".join(pivot.grid.baselines)
    return f"all of {names}" if len(pivot.grid.baselines) > 1 else names


def _choices(pivot: Pivot) -> str:
    """What each row took on the axes that validation chooses on."""
    chosen, candidates = [], pivot.table.candidates(pivot.source.manifest.entries)
    for (row, column), entry in pivot.grid.cells.items():
        place = f"{row} on {pivot.heading(column)}" if len(pivot.grid.columns) > 1 else row
        if len(candidates[row, column]) > 1 and pivot.source.results(entry):
            chosen.append(f"{' / '.join(entry.on(pivot.table.best))} for {place}")
    return (
        f"Chosen by validation {METRICS[pivot.table.best_by]}: {'; '.join(chosen) or 'none yet'}."
    )


def _rules(pivot: Pivot) -> str:
    rows_by_rule: dict[str, list[str]] = {}
    for (row, _), entry in pivot.grid.cells.items():
        rows_by_rule.setdefault(entry.names["threshold"], []).append(row)
    if len(rows_by_rule) == 1 or not pivot.table.rows:
        return f"Threshold rule: {', '.join(rows_by_rule)}."
    uses = [f"{rule} for {_few(own, pivot.grid.rows)}" for rule, own in rows_by_rule.items()]
    return f"Threshold rules: {'; '.join(uses)}."


def _few(rows: Sequence[str], all_rows: Sequence[str]) -> str:
    """`MSP / CE` and `MSP / SCL` as `MSP`, unless a row that is not among them starts so too."""
    taken = {_start(row) for row in all_rows if row not in rows}
    names = [row if _start(row) in taken else _start(row) for row in rows]
    return ", ".join(dict.fromkeys(names))


def _start(row: str) -> str:
    return row.partition(" / ")[0]
