"""The comparisons that make up each claim of the papers, under four views."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import get_args

from benchmark.papers.statements import (
    NAMES,
    Claim,
    answering_suites,
    papers,
    source_of,
)
from benchmark.report.pivot import Pivot
from benchmark.report.published import published
from benchmark.report.render.sheet import MISSING, Box, Row, Sheet, bracketed, plain_columns
from benchmark.results.metric_names import METRICS
from benchmark.results.source import Source
from benchmark.results.statistics import SEEDS_FOR_A_VERDICT, Paired, Verdict, level_of, verdicts
from benchmark.results.tables import Column

VIEWS = ("The paper's thresholds", "Equal footing", "Recall at 5% false rejects", "AUROC")
RECALL_VIEW = 2


@dataclass(frozen=True)
class Judgement:
    """A paired difference, and its corrected verdict."""

    pair: Paired
    verdict: Verdict


@dataclass(frozen=True)
class Contest:
    """Two rows in one column."""

    contender: str
    """The column, and the row that is claimed to win."""
    rival: str
    views: tuple[Judgement | None, ...]
    """One for each of `VIEWS`. The last two have no bearing on a claim about accuracy."""
    published_gain: float | None


@dataclass(frozen=True)
class TestedClaim:
    """A claim with all its comparisons."""

    number: int
    claim: Claim
    contests: list[Contest]
    sources: list[Source]

    @property
    def origins(self) -> str:
        """A sentence on which runs it is judged by."""
        listed = (f"{source.manifest.name} from {source.origin}" for source in self.sources)
        return f"It uses {' and '.join(listed)}."

    @property
    def name(self) -> str:
        return f"{self.number}. {NAMES[self.claim.paper]}: {self.claim.text}"


def tested_claims(pivots: Sequence[Pivot], with_studies: bool) -> Iterator[TestedClaim]:
    """The claims that these tables cover. A study repeats a claim under other conditions."""
    for number, claim in enumerate(papers().claims, 1):
        if not with_studies and claim.suites[0] not in answering_suites():
            continue
        found = (tables_of(suite, pivots) for suite in claim.suites)
        suites = [own for own in found if own and claim.pairs.keys() <= set(own[0].grid.rows)]
        contests = [contest for tables in suites for contest in _contests(claim, tables)]
        if contests:
            yield TestedClaim(number, claim, contests, [tables[0].source for tables in suites])


def claim_sheets(claims: Sequence[TestedClaim]) -> list[Sheet]:
    """A count of each claim's verdicts under each view, and then each claim's comparisons."""
    rows = []
    for judged in claims:
        views = zip(*(contest.views for contest in judged.contests), strict=True)
        rows.append(Row.of(judged.name, map(_summary, views)))
    caption = (
        "A claim is a set of comparisons, each a t-test paired by seed. As for the tables' stars, "
        "Holm's correction runs within one data set and metric, at p < 0.05. A significant gain is "
        "reproduced, a significant loss contradicted, and the rest undecided. A claim of no "
        "difference must be shown to hold within one point. Under "
        f"{SEEDS_FOR_A_VERDICT} seeds there is no verdict. On equal footing, all rows have one "
        "threshold rule."
    )
    title, columns = "The comparisons under four views", plain_columns(*VIEWS)
    summary = Sheet("claims", title, caption, "Claim", columns, rows, prose=True)
    return [summary, *map(detail_sheet, claims)] if claims else []


def tables_of(suite: str, pivots: Sequence[Pivot]) -> list[Pivot]:
    """The tables of the source that answers for a suite."""
    source = source_of([pivot.source for pivot in pivots], suite)
    return [pivot for pivot in pivots if pivot.source is source]


def _contests(claim: Claim, tables: Sequence[Pivot]) -> Iterator[Contest]:
    paper = tables[0]
    equal = tables[1] if paper.table.equal_footing else paper
    views = [(paper, claim.metric), (equal, claim.metric)]
    if claim.kind == "beats":
        views += [(paper, "ood_recall_at_5"), (paper, "auroc")]
    for column in paper.grid.columns:
        judged = [_judged(claim, table, column, metric) for table, metric in views]
        for rows in judged[0]:
            found = [own[rows] for own in judged] + [None] * (len(VIEWS) - len(views))
            first, second = (paper.figure(row, column, claim.metric) for row in rows)
            gain = None
            if first and second:
                gain = float(published()[first]) - float(published()[second])
            yield Contest(f"{paper.heading(column)}: {rows[0]}", rows[1], tuple(found), gain)


def _judged(
    claim: Claim, table: Pivot, column: Column, metric: str
) -> dict[tuple[str, str], Judgement]:
    """A claim's comparisons in one column, which are corrected together."""
    pairs = {
        (row, rival): table.paired(row, rival, column, metric)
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


def detail_sheet(judged: TestedClaim) -> Sheet:
    """A row for each comparison."""
    level = level_of(judged.claim.kind == "same")
    rows = [
        Row(f"{own.contender} vs {own.rival}", [_outcome(view, level) for view in own.views])
        for own in judged.contests
    ]
    caption = (
        f"The first row minus the second, in {METRICS[judged.claim.metric]} unless the column "
        f"names a metric. The {level:.0%} interval is that of one comparison, and the verdict is "
        f"corrected for their number. {judged.origins}"
    )
    name, title = f"claim_{judged.number}", f"Claim {judged.name}"
    return Sheet(name, title, caption, "Comparison", plain_columns(*VIEWS), rows)


def _outcome(judgement: Judgement | None, level: float) -> Box:
    if not judgement or not judgement.pair.n:
        return Box(MISSING)
    pair = judgement.pair
    parts = {"difference": f"{pair.mean:+.2f}", "from": "", "to": "", "verdict": judgement.verdict}
    if judgement.verdict == "no verdict":
        seeds = "1 seed" if pair.n == 1 else f"{pair.n} seeds"
        why = seeds if pair.n < SEEDS_FOR_A_VERDICT else pair.obstacle
        return Box(f"{pair.mean:+.2f}, no verdict ({why})", parts=parts)
    low, high = interval = pair.interval(level)
    parts |= {"from": f"{low:+.2f}", "to": f"{high:+.2f}"}
    return Box(f"{pair.mean:+.2f} {bracketed(interval)}, {judgement.verdict}", parts=parts)
