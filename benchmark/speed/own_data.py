"""From public rows, given as a user's, to a detector: its time, memory and size."""

import os
import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

import numpy as np

from benchmark import api
from benchmark.data.catalogue import catalogue
from benchmark.detector.detector import Detector
from benchmark.methods.bank import Bank
from benchmark.methods.metrics import ranking_metrics
from benchmark.methods.scorers import FittedScorer
from benchmark.sources.corpus import OOD
from benchmark.speed.measure import Measurement, cache_without_trainings, command
from benchmark.speed.samples import banking, pairs, write_pairs

ROWS = 2000
ROWS_AN_INTENT = 20
SMALL, LARGE = 5000, 50_000
HYBRID = "encoder=MiniLM + characters"


def export(scratch: Path) -> Iterator[Measurement]:
    """Time the whole default export, from a cold cache."""
    data = write_pairs(scratch / "small.csv", pairs(banking(0))[:ROWS])
    cache, out = cache_without_trainings(scratch), scratch / "detector"
    usage = command("export", "--data", data, "--results", cache, "--out", out, cache=cache)
    yield Measurement("Default export of 2,000 rows", usage.seconds, aim="60 s")
    yield Measurement("Its peak memory", usage.gigabytes, "GB")


def intents(scratch: Path) -> Iterator[Measurement]:
    """Time `fit` on 15 of CLINC's intents and on all 150, with the same rows for each intent."""
    rows = catalogue()["clinc_full"].load().train
    texts_by_intent = defaultdict(list)
    for text, intent in pairs(rows.take(rows.intents != OOD)):
        texts_by_intent[intent].append(text)

    def cpu_seconds(count: int) -> float:
        chosen = list(texts_by_intent)[:count]
        texts = [text for intent in chosen for text in texts_by_intent[intent][:ROWS_AN_INTENT]]
        labels = [intent for intent in chosen for _ in range(ROWS_AN_INTENT)]
        with patch.dict(os.environ, BENCHMARK_CACHE=str(cache_without_trainings(scratch))):
            started = time.process_time()
            api.fit(texts, labels)
            return time.process_time() - started

    cpu_seconds(3)  # so that neither timing pays for the imports
    few, many = cpu_seconds(15), cpu_seconds(150)
    work = f"CPU time of fit, 150 intents of {ROWS_AN_INTENT} rows"
    yield Measurement(work, many, "s", few, "15 intents", "12 times the cost")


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
