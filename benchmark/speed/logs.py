"""What `discover` makes of a log."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmark import api
from benchmark.data.catalogue import catalogue
from benchmark.data.split import draw_classes
from benchmark.speed.measure import Measurement
from benchmark.speed.own_data import HYBRID
from benchmark.speed.samples import banking, pairs, write_pairs


def discover(scratch: Path) -> Iterator[Measurement]:
    """The detector knows three quarters of Banking77's intents, and the log is its test file."""
    corpus, rows = catalogue()["banking"].load(), banking(0)
    known, log = draw_classes(corpus, round(0.75 * len(corpus.intents)), 0), corpus.parts["test"]
    data = write_pairs(scratch / "known.csv", pairs(rows.take(rows.among(known)))[:2000])
    api.export(data=data, only=HYBRID, out=scratch / "detector")
    found = api.discover(scratch / "detector", write_pairs(scratch / "log.csv", pairs(log)))

    truth = dict(pairs(log))
    clusters = [Counter(truth[text] for text in cluster["texts"]) for cluster in found["clusters"]]
    majorities = {
        intent for counts in clusters for intent in counts if 2 * counts[intent] > counts.total()
    }
    new = len(corpus.intents) - len(known)
    purity = sum(max(counts.values()) for counts in clusters) / sum(map(Counter.total, clusters))
    yield Measurement(f"Clusters among {found['rejected']} rejected queries", len(clusters), "")
    yield Measurement(
        f"Of {new} held-out intents, the majority of a cluster", len(majorities - {*known}), ""
    )
    yield Measurement("Clustered queries of their cluster's commonest intent", 100 * purity, "%")
