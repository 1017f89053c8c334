"""The words around a table of results."""

from collections.abc import Iterator, Sequence

from benchmark.report.lead import Lead
from benchmark.report.pivot import Pivot
from benchmark.report.published import methods_of
from benchmark.report.sources import outdated_data
from benchmark.results.metric_names import metric_title
from benchmark.results.statistics import ALPHA


def particulars(pivot: Pivot, obstacles: set[str | None]) -> Iterator[str]:
    """The sentences that the long caption has after the summary and the footnote.

    `obstacles` holds each reason why a row has no t-test, and None if some row has one.
    """
    source, table, entries = pivot.source, pivot.table, list(pivot.grid.cells.values())
    results = [result for entry in entries for result in source.results(entry).values()]
    if table.best:
        yield _choices(pivot)
    if None in obstacles:
        each = "Each added row" if pivot.tests_added_rows_alone else "Each row"
        yield (
            f"{each} is compared with {rivals_of(pivot)} by a two-sided t-test "
            f"paired by seed, with Holm's correction in each column, at p < {ALPHA}."
        )
    if not pivot.is_timed:
        yield from (f"No t-test where {why}." for why in sorted(filter(None, obstacles)))
    yield from (
        f"Skipped where {why}." for why in sorted({r.skipped for r in results if r.skipped})
    )
    if failed := sorted({seed for entry in entries for seed in source.failed_seeds(entry)}):
        yield f"Some cells failed under seed {', '.join(map(str, failed))}."
    yield from filter(None, [_said_by_suite(pivot, "note"), *source.manifest.notes])


def summary(pivot: Pivot, seeds: int) -> str:
    """The short caption: what the figures are, and what a selection of rows is tested against."""
    sentences = [*outdated_data(pivot.source), measure(pivot, seeds)]
    if pivot.selection and pivot.grid.baselines:
        rows = "Added rows" if pivot.tests_added_rows_alone else "Rows"
        count = pivot.selection.ranked_rivals
        why = f", the best of {count} rivals on validation" if count > 1 else ""
        sentences.append(f"{rows} are tested against {rivals_of(pivot)}{why}.")
        if seeds < 2:
            sentences.append(
                "One seed allows only a test over rows, where their scores are stored."
            )
    return " ".join(sentences)


def _said_by_suite(pivot: Pivot, key: str) -> str | None:
    """The table's `note` or `departures`. They may not hold for rows that were added later."""
    text: str | None = getattr(pivot.table, key)
    if text and pivot.added_rows and key not in pivot.table.set_by_extension:
        return f"Of the rows that were not added: {text}"
    return text


def footnote(pivot: Pivot) -> str:
    """What must stay with a table wherever it goes: its source, departures, rules and hardware."""
    table = pivot.table
    sentences = [f"From {pivot.source.origin}.", _said_by_suite(pivot, "departures")]
    if pivot.leading_pair and (lead := Lead(pivot, *pivot.leading_pair)).interval:
        sentences.insert(0, str(lead))
    if table.published and not table.published_rows:
        added = [row for row in pivot.grid.rows if row not in methods_of(table.published)]
        sentences.append(f"Not in the paper: {'; '.join(added)}." if added else None)
    sentences += [None if pivot.is_timed else _rules(pivot), hardware(pivot)]
    return " ".join(filter(None, sentences))


def measure(pivot: Pivot, seeds: int) -> str:
    """A sentence on what the figures measure, and over how many seeds."""
    manifest, table = pivot.source.manifest, pivot.table
    if pivot.is_timed:
        over = f"{seeds} seeds" if seeds > 1 else "the five"
        return f"Seconds on one thread: the median of five after a warm-up, and the SD of {over}."
    what = metric_title(table.metrics[0]) if len(table.metrics) == 1 else "Metrics"
    total = len(manifest.seeds)
    count = f"{seeds} of {total}" if seeds < total else str(total)
    over = "mean \N{PLUS-MINUS SIGN} SD over " if seeds > 1 else ""
    noun = "seeds" if total > 1 else "seed"
    return f"{what} on {table.part}, in percent: {over}{count} {noun}."


def hardware(pivot: Pivot) -> str:
    """Our hardware and, beside published seconds, the paper's."""
    entries = [entry for entry in pivot.grid.cells.values() if not entry.submitted_for]
    origins = [r.record.provenance for e in entries for r in pivot.source.results(e).values()]
    ours = ", ".join(sorted({f"{origin.hardware} with {origin.precision}" for origin in origins}))
    theirs = pivot.table.published_hardware
    scope = "" if len(entries) == len(pivot.grid.cells) else ", but for submitted rows"
    return f"Hardware{scope}: {ours or 'none yet'}." + (
        f" The paper's: {theirs}." if theirs else ""
    )


def rivals_of(pivot: Pivot) -> str:
    """What a star compares a row with."""
    names = ", ".join(pivot.grid.baselines)
    return f"all of {names}" if len(pivot.grid.baselines) > 1 else names


def _choices(pivot: Pivot) -> str:
    """What each row took on the axes that validation chooses on."""
    chosen, candidates = [], pivot.table.candidates(pivot.source.manifest.entries)
    for (row, column), entry in pivot.grid.cells.items():
        place = f"{row} on {pivot.heading(column)}" if len(pivot.grid.columns) > 1 else row
        if len(candidates[row, column]) > 1 and pivot.source.results(entry):
            chosen.append(f"{' / '.join(entry.on(pivot.table.best))} for {place}")
    metric = metric_title(pivot.table.best_by)
    return f"Chosen by validation {metric}: {'; '.join(chosen) or 'none yet'}."


def _rules(pivot: Pivot) -> str:
    """Which threshold rule each row has."""
    rows_by_rule: dict[str, list[str]] = {}
    for (row, _), entry in pivot.grid.cells.items():
        rows_by_rule.setdefault(entry.names["threshold"], []).append(row)
    has_added_rows = any(entry.added_as for entry in pivot.grid.cells.values())
    if len(rows_by_rule) == 1 or not (pivot.table.rows or has_added_rows):
        return f"Threshold rule: {', '.join(rows_by_rule)}."
    uses = [
        f"{rule} for {_shortened(rows, pivot.grid.rows)}" for rule, rows in rows_by_rule.items()
    ]
    return f"Threshold rules: {'; '.join(uses)}."


def _shortened(rows: Sequence[str], all_rows: Sequence[str]) -> str:
    """Lists `MSP / CE` and `MSP / SCL` as `MSP`, unless that would cover another row too."""
    start = {row: row.partition(" / ")[0] for row in all_rows}
    of_others = {start[row] for row in all_rows if row not in rows}
    return ", ".join(dict.fromkeys(row if start[row] in of_others else start[row] for row in rows))
