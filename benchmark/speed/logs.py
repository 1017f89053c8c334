"""What a detector is worth on real traffic, and what `calibrate` and `discover` make of a log."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean, stdev

import numpy as np

from benchmark import api
from benchmark.data.catalogue import catalogue
from benchmark.data.split import draw_classes
from benchmark.detector.building.calibration import HeldOut, calibrated
from benchmark.detector.detector import Detector
from benchmark.speed.measure import Measurement
from benchmark.speed.own_data import HYBRID
from benchmark.speed.samples import banking, pairs, write_pairs

SPLITS, BUDGET = 20, 0.05


def traffic(scratch: Path) -> Iterator[Measurement]:
    """The default export of each of HINT3's bots, from its training file alone."""
    for bot in ("sofmattress", "curekart"):
        corpus, out = catalogue()[bot].load(), scratch / bot
        data = write_pairs(scratch / f"{bot}.csv", pairs(corpus.train))
        api.export(data=data, out=out, results=scratch / "results")
        detector, log = Detector.load(out), corpus.parts["test"]
        found = api.evaluate(out, write_pairs(scratch / "log.csv", pairs(log)))
        yield Measurement(f"{bot}: MCC of {detector.card.method}", found["mcc"], "%")
        yield Measurement(f"{bot}: in-scope traffic rejected", found["false_rejects"], "%")

        scores = HeldOut.asked_of(detector, log.take(log.among(detector.intents))).scores
        rates = []
        for seed in range(SPLITS):
            first, second = np.array_split(np.random.default_rng(seed).permutation(scores), 2)
            threshold = calibrated(detector.card, first, BUDGET, "traffic").threshold
            rates.append(100 * float(np.mean(second > threshold)))
        work = f"{bot}: the same after calibrating on the other half"
        yield Measurement(f"{work}, mean of {SPLITS} splits", fmean(rates), "%", aim="near 5%")
        yield Measurement(f"{work}, SD", stdev(rates), "points")


def discover(scratch: Path) -> Iterator[Measurement]:
    """The detector knows three quarters of Banking77's intents, and the log is its test file."""
    corpus, rows = catalogue()["banking"].load(), banking(0)
    known, log = draw_classes(corpus, round(0.75 * len(corpus.intents)), 0), corpus.parts["test"]
    data = write_pairs(scratch / "known.csv", pairs(rows.take(rows.among(known)))[:2000])
    api.export(data=data, only=HYBRID, out=scratch / "detector")
    found = api.discover(scratch / "detector", write_pairs(scratch / "log.csv", pairs(log)))

    truth = dict(pairs(log))
    clusters = [Counter(truth[text] for text in own["texts"]) for own in found["clusters"]]
    leaders = [own.most_common(1)[0] for own in clusters]
    majorities = {
        intent for (intent, n), own in zip(leaders, clusters, strict=True) if 2 * n > own.total()
    }
    new = len(corpus.intents) - len(known)
    purity = sum(count for _, count in leaders) / sum(own.total() for own in clusters)
    yield Measurement(f"Clusters among {found['rejected']} rejected queries", len(clusters), "")
    yield Measurement(
        f"Of {new} held-out intents, the majority of a cluster", len(majorities - {*known}), ""
    )
    yield Measurement("Clustered queries of their cluster's commonest intent", 100 * purity, "%")
