"""Scorers and the threshold search at CLINC-Full's size, on one thread and random features."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.neighbors import LocalOutlierFactor, NearestNeighbors

from benchmark.core.features import Examples, Outputs, unit_length
from benchmark.core.timing import median_seconds
from benchmark.engine.worker import one_thread
from benchmark.methods.metrics import Scored, decision_metrics
from benchmark.methods.scorers import SCORERS
from benchmark.methods.thresholds import Evidence, ValIndF1
from benchmark.speed.measure import Measurement

CLASSES, WIDTH, TRAIN, VALIDATION, TEST = 150, 256, 15_000, 3100, 5500


def scoring(scratch: Path) -> Iterator[Measurement]:
    """KNN and LOF beside scikit-learn, and the threshold search beside a plain loop."""
    random = np.random.default_rng(0)
    rows, queries = (random.standard_normal((n, WIDTH), np.float32) for n in (TRAIN, TEST))
    train = Examples(rows, labels=random.integers(CLASSES, size=TRAIN))
    plain = {
        "knn": lambda: NearestNeighbors().fit(unit_length(rows)).kneighbors(unit_length(queries)),
        "lof": lambda: LocalOutlierFactor(novelty=True).fit(rows).score_samples(queries),
    }

    def ours(name: str) -> float:
        scorer = SCORERS.build(name)
        return median_seconds(lambda: scorer.score(scorer.fit(train, train), Outputs(queries)))

    labels = random.integers(CLASSES + 1, size=VALIDATION)
    scored = Scored(random.random(VALIDATION), labels % CLASSES, labels, CLASSES)

    def each_candidate() -> float:
        return max(
            decision_metrics(labels, scored.decide(t), CLASSES)["ind_f1"] for t in scored.scores
        )

    with one_thread():
        for name, theirs in plain.items():
            work, baseline = f"{name.upper()}, fit and score", median_seconds(theirs)
            yield Measurement(work, ours(name), "s", baseline, "scikit-learn", "no slower")
        search = median_seconds(lambda: ValIndF1().choose(Evidence(scored)))
        passes = median_seconds(each_candidate)
        yield Measurement(
            "Threshold search", search, "s", passes, "a pass per candidate", "one sort"
        )
