"""The gain that each claim of the papers has, under every reading that a stored run gives."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal, NamedTuple

from benchmark.papers.reruns import Cells, Place, cells_of
from benchmark.papers.statements import NAMES, Claim, Rerun, papers
from benchmark.report.pivot import Pivot
from benchmark.report.published import Figure, published
from benchmark.results.source import Source
from benchmark.results.statistics import Paired, mean_by_seed

MAIN_RUN = "the main run"

Outcome = Literal["holds", "reversed", "unclear"]
SYMBOLS = {"holds": "+", "reversed": "-", "unclear": "?"}


class View(NamedTuple):
    """A way to measure a run. If it names no metric, it takes the claim's."""

    name: str
    metric: str | None = None
    rule: str | None = None
    """The threshold rule that every row takes."""


VIEWS = (
    View("the paper's thresholds"),
    View("one rule for all (IND F1)", rule="val_ind_f1"),
    View("one rule for all (OOD F1)", rule="val_ood_f1"),
    View("recall at 5%", "ood_recall_at_5"),
    View("AUROC", "auroc"),
)


class Contest(NamedTuple):
    """A row that is claimed to win, and one of its rivals in the same setting."""

    winner: Place
    rival: Place
    rival_name: str


@dataclass(frozen=True)
class Gain:
    """The mean lead of a claim's winners, by seed, in one run and under one view."""

    run: str
    view: View
    rival: str | None
    """None stands for the paper's runner-up, which may be another method in each setting."""
    metric: str
    lead: Paired
    published: float | None
    needed: float

    @property
    def against(self) -> str:
        return f", against {self.rival}" if self.rival else ""

    @property
    def outcome(self) -> Outcome:
        """Where the 95% interval lies, against the gain that the claim needs."""
        if not self.lead.has_interval:
            return "unclear"
        low, high = self.lead.interval()
        return "holds" if low > self.needed else "reversed" if high < self.needed else "unclear"


@dataclass(frozen=True)
class Finding:
    """A claim with all its gains."""

    number: int
    claim: Claim
    gains: list[Gain]
    sources: list[Source]
    """The source of each cell behind the gains."""

    @property
    def name(self) -> str:
        return f"{NAMES[self.claim.paper]}: {self.claim.text}"

    @property
    def outcomes(self) -> dict[tuple[str, str], Outcome]:
        """Each reading's outcome, by run and view. It is the worst of that reading's gains."""
        found: dict[tuple[str, str], list[Outcome]] = {}
        for gain in self.gains:
            found.setdefault((gain.run, gain.view.name), []).append(gain.outcome)
        worst_first = ["reversed", "unclear", "holds"]
        return {reading: min(listed, key=worst_first.index) for reading, listed in found.items()}

    @property
    def spelled_outcomes(self) -> str:
        """As `papers.yaml` has them: a word for each run, with a symbol for each view."""
        by_run: dict[str, str] = {}
        for (run, _), outcome in self.outcomes.items():
            by_run[run] = by_run.get(run, "") + SYMBOLS[outcome]
        return " ".join(by_run.values())


def findings(pivots: Sequence[Pivot]) -> Iterator[Finding]:
    """The claims that these tables cover."""
    for number, claim in enumerate(papers().claims, 1):
        runs = dict(_runs(claim, pivots))
        gains = [gain for run, cells in runs.items() for gain in _gains(claim, run, cells)]
        used = [cell.source for cells in runs.values() for cell in cells.values()]
        if gains:
            yield Finding(number, claim, gains, used)


def _runs(claim: Claim, pivots: Sequence[Pivot]) -> Iterator[tuple[str, Cells]]:
    """The main run, and each rerun of the claim's table that changes one of the claim's rows."""
    table = papers().table_of(claim)
    main = cells_of(Rerun(text=MAIN_RUN, suites=table.suites), pivots)
    yield MAIN_RUN, main
    for rerun in table.reruns:
        changed = cells_of(rerun, pivots)
        if any(place.row in claim.rows for place in changed):
            yield rerun.text, main | changed if rerun.rows else changed


def _gains(claim: Claim, run: str, cells: Cells) -> Iterator[Gain]:
    """A run's gains under each view that bears on the claim and does not repeat the first."""
    contests = list(_contests(claim, cells))
    places = [place for contest in contests for place in (contest.winner, contest.rival)]
    rules = {cells[place].entry.names["threshold"] for place in places}
    for view in VIEWS if contests else ():
        if view.metric and claim.metric == "ind_acc":
            continue
        if not view.rule:
            yield from _gains_in_view(claim, run, view, contests, cells)
        elif rules != {view.rule}:
            equal = {place: cells[place].under(view.rule) for place in places}
            yield from _gains_in_view(claim, run, view, contests, equal)


def _contests(claim: Claim, cells: Cells) -> Iterator[Contest]:
    for winner in cells:
        for row in claim.pairs.get(winner.row, ()):
            if (rival := winner._replace(row=row)) in cells:
                # Of `MSP / CE` against `MSP / KNCL`, the rival is `CE`.
                parts = [part for part in row.split(" / ") if part not in winner.row.split(" / ")]
                yield Contest(winner, rival, parts[0])


def _gains_in_view(
    claim: Claim, run: str, view: View, contests: Sequence[Contest], cells: Cells
) -> Iterator[Gain]:
    """The gain over the paper's runners-up, and over our strongest rival if that is smaller."""
    metric = view.metric or claim.metric

    def lead(chosen: Sequence[Contest]) -> Paired:
        values = [[cells[place].values(metric) for place in (c.winner, c.rival)] for c in chosen]
        return mean_by_seed([Paired.of(winner, rival) for winner, rival in values])

    runners_up = _runners_up(claim, contests)
    if not (first := lead(list(runners_up))).n:
        return
    in_paper = None if view.metric else fmean(runners_up.values())
    yield Gain(run, view, None, metric, first, in_paper, claim.needed)
    rivals = dict.fromkeys(contest.rival_name for contest in contests)
    leads = {rival: lead([c for c in contests if c.rival_name == rival]) for rival in rivals}
    narrower = {r: found.mean for r, found in leads.items() if found.n and found.mean < first.mean}
    if narrower:
        strongest = min(narrower, key=narrower.__getitem__)
        yield Gain(run, view, strongest, metric, leads[strongest], None, claim.needed)


def _runners_up(claim: Claim, contests: Sequence[Contest]) -> dict[Contest, float]:
    """For each winner and setting, its narrowest win in the paper, with the published gain."""
    gains = {}
    for contest in contests:
        winner, rival = (
            published().get(Figure(claim.paper, claim.table, *place, claim.metric))
            for place in (contest.winner, contest.rival)
        )
        if winner and rival:
            gains[contest] = float(winner) - float(rival)
    widest_first = sorted(gains, key=gains.__getitem__, reverse=True)
    narrowest = {contest.winner: contest for contest in widest_first}
    return {contest: gains[contest] for contest in narrowest.values()}
