"""What a report opens with: the user's latest result, or else what reproduced."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from statistics import fmean

from benchmark.papers.fidelity import Answers
from benchmark.papers.status import MATCH, Standing, gap
from benchmark.report.published import Figure, published
from benchmark.report.sources import Source
from benchmark.results.recommendation import advice


def latest_of_own(sources: Sequence[Source]) -> Source | None:
    """The user's suite that ran last. Each run saves its suite anew, even if it trains nothing."""

    def last_run(source: Source) -> int:
        return (source.store.root / "suites" / f"{source.manifest.stem}.json").stat().st_mtime_ns

    own = [source for source in sources if not source.is_reference and source.has_results]
    return max(own, key=last_run, default=None)


def recommended(source: Source) -> list[str]:
    """The method to ship and its lead, without the details that follow them at the end of a run."""
    sentences = advice(source, source.manifest.entries)
    return list(takewhile(lambda sentence: not sentence.startswith("Intents"), sentences))


def reproduced(ours: Answers, standings: Mapping[Figure, Standing]) -> Iterator[str]:
    """How near our figures come to the published ones."""
    measured = [figure for figure, values in ours.items() if values]
    if measured:
        yield f"We have measured {len(measured)} of the {len(published())} published figures."
    if percentages := [figure for figure in measured if not figure.is_seconds]:
        counts = Counter(standings[figure].status for figure in percentages)
        mean_gap = fmean(abs(gap(figure, ours[figure]).mean) for figure in percentages)
        yield (
            f"Of the {len(percentages)} that are percentages, {counts['matched']} are within "
            f"{MATCH:g} points, {counts['within noise']} are within seed noise, "
            f"{counts['explained']} have a cause that a stored run shows, and {counts['open']} "
            f"are open. The mean gap is {mean_gap:.1f} points."
        )
