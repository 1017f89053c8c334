"""From a CSV file of Banking77 rows to a detector: its time, memory and size."""

from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmark.data.catalogue import catalogue
from benchmark.detector.detector import Detector
from benchmark.methods.bank import Bank
from benchmark.methods.metrics import ranking_metrics
from benchmark.methods.scorers import FittedScorer
from benchmark.speed.measure import Measurement, cache_without_trainings, command
from benchmark.speed.samples import banking, pairs, write_pairs

ROWS = 2000
SMALL, LARGE = 5000, 50_000
HYBRID = "encoder=MiniLM + characters"


def export(scratch: Path) -> Iterator[Measurement]:
    """Time the whole default export, from a cold cache."""
    data = write_pairs(scratch / "small.csv", pairs(banking(0))[:ROWS])
    cache, out = cache_without_trainings(scratch), scratch / "detector"
    usage = command("export", "--data", data, "--results", cache, "--out", out, cache=cache)
    yield Measurement("Default export of 2,000 rows", usage.seconds, aim="60 s")


def scale(scratch: Path) -> Iterator[Measurement]:
    """Larger sets are Banking77's rows over again, each with a number that makes it distinct."""
    usages, data, out = [], scratch / "large.csv", scratch / "detector"
    for size in (SMALL, LARGE):
        numbered = zip(range(size), cycle(pairs(banking(0))))
        write_pairs(data, ((f"{text} {n}", intent) for n, (text, intent) in numbered))
        cache = cache_without_trainings(scratch)
        usages.append(
            command("export", "--data", data, "--only", HYBRID, "--out", out, cache=cache)
        )
    small, large = (usage.cpu_seconds for usage in usages)
    work, beside = f"CPU time of the hybrid's export, {LARGE:,} rows", f"{SMALL:,} rows"
    yield Measurement(work, large, "s", small, beside, "12 times the cost")
    yield Measurement("Its peak memory", usages[-1].gigabytes, "GB")
    yield from _approximate_index(Detector.load(out))
    command("export", "quickstart", "--data", data, "--only", "encoder=tfidf", "--out", out)
    megabytes = sum(path.stat().st_size for path in out.rglob("*") if path.is_file()) / 1e6
    yield Measurement(f"A TF-IDF detector of {LARGE:,} rows", megabytes, "MB", aim="100 MB")


def _approximate_index(detector: Detector) -> Iterator[Measurement]:
    """Compare the approximate search with the exact one, on validation rows of two data sets."""
    inside = catalogue()["banking"].load().parts["validation"].texts
    outside = catalogue()["clinc_full"].load().parts["validation"].texts[::3]
    queries, fitted = detector.judge(inside + outside).outputs, detector.estimator.fitted
    approximate = fitted.state["bank"]
    exact = Bank(approximate.rows, approximate.sparse)
    found, wanted = (
        bank.search(queries.take(slice(len(inside))), 5)[1] for bank in (approximate, exact)
    )
    recall = fmean(np.isin(ours, true).mean() for ours, true in zip(found, wanted, strict=True))
    yield Measurement("The approximate index: recall of the 5 nearest", 100 * recall, "%")
    for name, bank in {"approximate": approximate, "exact": exact}.items():
        scores = FittedScorer(fitted.scorer, fitted.state | {"bank": bank}, None).scores(queries)
        auroc = ranking_metrics(scores[: len(inside)], scores[len(inside) :])["auroc"]
        yield Measurement(f"100 minus the AUROC, with the {name} search", 100 - auroc, "points")
