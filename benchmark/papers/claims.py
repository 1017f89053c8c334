"""A verdict on each claim of the papers, under four ways of comparing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import get_args

from benchmark.papers.statements import NAMES, Claim, SpeedClaim, papers, source_of
from benchmark.report.pivot import Pivot
from benchmark.report.render.sheet import MISSING, Row, Sheet, bracketed, plain_columns
from benchmark.results.metric_names import METRICS
from benchmark.results.statistics import SEEDS_FOR_A_VERDICT, Paired, Verdict, level_of, verdicts
from benchmark.results.tables import Column

VIEWS = ("The paper's thresholds", "Equal footing", "Recall at 5% false rejects", "AUROC")


@dataclass(frozen=True)
class Judgement:
    """A paired difference, and its corrected verdict."""

    pair: Paired
    verdict: Verdict


@dataclass(frozen=True)
class Contest:
    """Two rows in one column."""

    name: str
    views: tuple[Judgement | None, ...]
    """One for each of `VIEWS`. The last two have no bearing on a claim about accuracy."""


def claim_sheets(pivots: Sequence[Pivot]) -> list[Sheet]:
    """The summary first, then each claim's comparisons. Nothing where no claim is covered."""
    rows, details = [], []
    for number, claim in enumerate(papers().claims, 1):
        if comparisons := list(_comparisons(claim, pivots)):
            views = zip(*(comparison.views for comparison in comparisons), strict=True)
            name = f"{number}. {NAMES[claim.paper]}: {claim.text}"
            rows.append(Row.of(name, map(_summary, views)))
            details.append(_detail_sheet(f"claim_{number}", name, claim, comparisons, pivots))
    for speed in papers().speed_claims:
        if outcome := _speed(speed, pivots):
            texts = [outcome, *[MISSING] * (len(VIEWS) - 1)]
            rows.append(Row.of(f"{NAMES[speed.paper]}: {speed.text}", texts))
    caption = (
        "A claim is a set of comparisons, each a t-test paired by seed. As for the tables' stars, "
        "Holm's correction runs within one data set and metric, at p < 0.05. A significant gain is "
        "reproduced, a significant loss contradicted, and the rest undecided. A claim of no "
        "difference must be shown to hold within one point. Under "
        f"{SEEDS_FOR_A_VERDICT} seeds there is no verdict."
    )
    summary = Sheet("claims", "Verdicts", caption, "Claim", plain_columns(*VIEWS), rows, prose=True)
    return [summary, *details] if rows else []


def _tables_of(suite: str, pivots: Sequence[Pivot]) -> list[Pivot]:
    source = source_of([pivot.source for pivot in pivots], suite)
    return [pivot for pivot in pivots if pivot.source is source]


def _comparisons(claim: Claim, pivots: Sequence[Pivot]) -> Iterator[Contest]:
    for tables in filter(None, (_tables_of(suite, pivots) for suite in claim.suites)):
        paper = tables[0]
        equal = tables[1] if paper.table.equal_footing else paper
        views = [(paper, claim.metric), (equal, claim.metric)]
        if claim.kind == "beats":
            views += [(paper, "ood_recall_at_5"), (paper, "auroc")]
        for column in paper.grid.columns:
            judged = [_judged(claim, table, column, metric) for table, metric in views]
            for rows in judged[0]:
                found = [own[rows] for own in judged] + [None] * (len(VIEWS) - len(views))
                yield Contest(f"{paper.heading(column)}: {' vs '.join(rows)}", tuple(found))


def _judged(
    claim: Claim, table: Pivot, column: Column, metric: str
) -> dict[tuple[str, str], Judgement]:
    """A claim's comparisons in one column, which are corrected together."""
    pairs = {
        (row, rival): Paired.of(
            table.values(row, column, metric), table.values(rival, column, metric)
        )
        for row, rivals in claim.pairs.items()
        for rival in rivals
    }
    found = verdicts(pairs, no_difference=claim.kind == "same")
    return {rows: Judgement(pair, found[rows]) for rows, pair in pairs.items()}


def _summary(judgements: Sequence[Judgement | None]) -> str:
    found = [judgement for judgement in judgements if judgement]
    counts = Counter(judgement.verdict for judgement in found)
    if not found:
        return MISSING
    if set(counts) == {"no verdict"}:
        measured = [judgement.pair.mean for judgement in found if judgement.pair.n]
        so_far = f" (mean difference so far {fmean(measured):+.2f})" if measured else ""
        return f"no verdict{so_far}"
    if len(counts) == 1:
        return f"{next(iter(counts))} (all {len(found)})"
    return "mixed: " + ", ".join(f"{counts[v]} {v}" for v in get_args(Verdict) if counts[v])


def _detail_sheet(
    name: str, title: str, claim: Claim, comparisons: list[Contest], pivots: Sequence[Pivot]
) -> Sheet:
    level = level_of(claim.kind == "same")
    rows = [Row.of(c.name, (_outcome(view, level) for view in c.views)) for c in comparisons]
    origins = [
        f"{suite} from {tables[0].source.origin}"
        for suite in claim.suites
        if (tables := _tables_of(suite, pivots))
    ]
    caption = (
        f"The first row minus the second, in {METRICS[claim.metric]} unless the column names a "
        f"metric. The {level:.0%} interval is that of one comparison, and the verdict is corrected "
        f"for their number. It uses {' and '.join(origins)}."
    )
    return Sheet(name, f"Claim {title}", caption, "Comparison", plain_columns(*VIEWS), rows)


def _outcome(judgement: Judgement | None, level: float) -> str:
    if not judgement or not judgement.pair.n:
        return MISSING
    pair = judgement.pair
    if pair.n < SEEDS_FOR_A_VERDICT:
        return f"{pair.mean:+.2f}, no verdict ({'1 seed' if pair.n == 1 else f'{pair.n} seeds'})"
    if pair.obstacle:
        return f"{pair.mean:+.2f}, no verdict ({pair.obstacle})"
    return f"{pair.mean:+.2f} {bracketed(pair.interval(level))}, {judgement.verdict}"


def _speed(claim: SpeedClaim, pivots: Sequence[Pivot]) -> str | None:
    """What the lab's implementation gives, and then what the method does."""
    seconds = {
        row: fmean(values.values())
        for pivot in _tables_of(claim.suite, pivots)
        if "score_seconds" in pivot.table.metrics
        for row in pivot.grid.rows
        if (values := pivot.values(row, pivot.grid.columns[0], "score_seconds"))
    }
    if not {claim.fast, claim.slow, claim.vectorised} <= seconds.keys():
        return None
    as_the_lab, vectorised = (
        seconds[row] / seconds[claim.fast] for row in (claim.slow, claim.vectorised)
    )
    if as_the_lab >= claim.factor:
        verdict = "holds"
    else:
        verdict = "holds in order, not in size" if as_the_lab > 1 else "does not hold"
    source = "the method" if (as_the_lab > 1) == (vectorised > 1) else "the implementation"
    return (
        f"{verdict}: {claim.fast} is {_times(as_the_lab)} than {claim.slow} as the lab computes "
        f"it, and {_times(vectorised)} than the same scores vectorised, so the order comes from "
        f"{source}"
    )


def _times(ratio: float) -> str:
    return f"{ratio:.1f} times faster" if ratio >= 1 else f"{1 / ratio:.1f} times slower"
