"""One verdict for each claim, from the mean of its comparisons."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from benchmark.papers.claims import RECALL_VIEW, Contest, TestedClaim, detail_sheet, tables_of
from benchmark.papers.speed_claims import speed_verdict
from benchmark.papers.statements import NAMES, papers
from benchmark.report.pivot import Pivot
from benchmark.report.render.sheet import Box, Link, Row, Sheet, plain_columns
from benchmark.report.supplement import CLAIMS_FILE
from benchmark.results.metric_names import METRICS
from benchmark.results.statistics import MARGIN, SEEDS_FOR_A_VERDICT, Paired, level_of, verdicts

CAPTION = (
    "A gain is in points, over the rival that is strongest in the paper, as the mean over the "
    "claim's settings. Ours has a 95% interval over seeds, and a published gain above it is not "
    "reproduced at its size. To be reproduced on average, a gain must also hold over the rivals "
    "that are strongest in our runs. Nothing is lost if a 90% interval rules out a loss of one "
    f"point. Every comparison is in {CLAIMS_FILE}."
)


def verdict_sheets(claims: Sequence[TestedClaim], pivots: Sequence[Pivot]) -> list[Sheet]:
    """A row for each claim that is covered, if any is."""
    rows = []
    for judged in claims:
        details = detail_sheet(judged)
        link = Link(details.name, details.title, CLAIMS_FILE)
        rows.append(Row(judged.name, [Box(str(Outcome(judged)))], link))
    for speed in papers().speed_claims:
        tables = tables_of(speed.suite, pivots)
        if outcome := speed_verdict(speed, tables):
            source = tables[0].source
            whose = "" if source.is_reference else f" From {source.origin}."
            rows.append(Row.of(f"{NAMES[speed.paper]}: {speed.text}", [". ".join(outcome) + whose]))
    sheet = Sheet(
        "verdicts", "Verdicts", CAPTION, "Claim", plain_columns("Verdict"), rows, prose=True
    )
    return [sheet] if rows else []


@dataclass(frozen=True)
class Outcome:
    """What a claim's comparisons come to."""

    judged: TestedClaim

    def __str__(self) -> str:
        sources, sentences = self.judged.sources, [f"{self.verdict}.", *self._evidence()]
        if sum(source.is_reference for source in sources) < len(self.judged.claim.suites):
            sentences.append(self.judged.origins)
        return " ".join(sentences)

    @cached_property
    def as_published(self) -> list[Contest]:
        """Each contender's narrowest win in the paper, or all comparisons if none is printed."""
        printed = [own for own in self.judged.contests if own.published_gain is not None]
        return _narrowest(printed, lambda own: own.published_gain or 0) or self.judged.contests

    @cached_property
    def gain(self) -> Paired:
        return _mean_gain(self.as_published)

    @cached_property
    def published_gain(self) -> float | None:
        gains = [own.published_gain for own in self.as_published if own.published_gain is not None]
        return fmean(gains) if gains else None

    @cached_property
    def least_gain(self) -> Paired:
        """Over the rivals that are strongest in our runs."""
        measured = [own for own in self.judged.contests if _mean_gain([own]).n]
        return _mean_gain(_narrowest(measured, lambda own: _mean_gain([own]).mean))

    @cached_property
    def counts(self) -> Counter[str]:
        """The verdicts of the single comparisons."""
        return Counter(own.verdict for contest in self.judged.contests if (own := contest.views[0]))

    @property
    def verdict(self) -> str:
        claims_no_loss = self.judged.claim.kind == "same"
        (sign,) = verdicts({"mean": self.gain}, no_difference=claims_no_loss).values()
        if sign in ("no verdict", "contradicted"):
            return sign.capitalize()
        if claims_no_loss:
            return "Reproduced" if self.gain.interval(0.9)[0] > -MARGIN else "Undecided"
        words = "Undecided"
        if self.counts["contradicted"]:
            words = "Contradicted in part"
        elif set(self.counts) == {"reproduced"}:
            words = "Reproduced"
        elif sign == "reproduced" == verdicts({"least": self.least_gain})["least"]:
            words = "Reproduced on average"
        if self.published_gain is not None and self.published_gain > self.gain.interval(0.95)[1]:
            return f"{words}, and smaller than published"
        return words

    def _evidence(self) -> Iterator[str]:
        claim, theirs = self.judged.claim, self.published_gain
        if not self.gain.n:
            yield "No seed has finished in all its comparisons."
            return
        ours = _figure(self.gain, level_of(claim.kind == "same"))
        beside = "" if theirs is None else f", and the paper's {theirs:+.1f}"
        yield f"Our gain in {METRICS[claim.metric]} is {ours}{beside}."
        if claim.kind == "same":
            return
        if claim.metric == "ood_f1" and (recall := _mean_gain(self.as_published, RECALL_VIEW)).n:
            yield f"In recall at 5% false rejects it is {_figure(recall)}."
        if self.least_gain.n and self.least_gain != self.gain:
            least = _figure(self.least_gain)
            yield f"Over our own strongest rivals, {METRICS[claim.metric]} gains {least}."
        if self.counts.keys() != {"no verdict"}:
            listed = ", ".join(f"{count} {verdict}" for verdict, count in self.counts.most_common())
            yield f"One by one: {listed}."


def _narrowest(contests: Iterable[Contest], gain: Callable[[Contest], float]) -> list[Contest]:
    """For each contender, the comparison in which it gains least."""
    return list({own.contender: own for own in sorted(contests, key=gain, reverse=True)}.values())


def _mean_gain(contests: Sequence[Contest], view: int = 0) -> Paired:
    """By seed, over the seeds that all these comparisons have."""
    pairs = [own.pair for contest in contests if (own := contest.views[view])]
    seeds = set.intersection(*(set(pair.by_seed) for pair in pairs)) if pairs else set()
    return Paired({seed: fmean(pair.by_seed[seed] for pair in pairs) for seed in sorted(seeds)})


def _figure(gain: Paired, level: float = 0.95) -> str:
    if gain.n < SEEDS_FOR_A_VERDICT or gain.obstacle:
        return f"{gain.mean:+.1f} over {gain.n} seed(s)"
    low, high = gain.interval(level)
    return f"{gain.mean:+.1f} ({low:+.1f} to {high:+.1f})"
