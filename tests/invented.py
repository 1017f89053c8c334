"""Stores with made-up figures, for tests of what a report does with them."""

from pathlib import Path

from helpers import ROOT

from benchmark.results.records import Record
from benchmark.results.store import Store
from benchmark.suite import loading

SCORES = ["ind_acc", "ind_f1", "ood_recall", "ood_f1", "all_f1", "auroc", "ood_recall_at_5"]
SAMPLE, *_ = Store(ROOT / "tests" / "stored" / "format1" / "results").records().values()
ROWS = {"train": 9, "validation": 400, "validation_ood": 300, "test": 400, "test_ood": 300}


def invent(name, figure, results="runs/results", seeds=5, on_validation=None, **changes):
    """A store whose every metric is `figure(names, seed)`, or missing where that is None."""
    manifest, store = loading.load(name, **changes).manifest, Store(Path(results))
    store.save_manifest(manifest)
    template = SAMPLE.evaluations[0].content() | {"test": {}, "validation": {}}
    for seed in manifest.seeds[:seeds]:
        trainings = {}
        for entry in manifest.entries:
            if (value := figure(entry.names, seed)) is not None:
                held_out = (on_validation or figure)(entry.names, seed)
                decision = {"key": entry.rule, "rule": {}, "threshold": 0.5}
                decision["test"] = dict.fromkeys(SCORES, value)
                decision["validation"] = dict.fromkeys(SCORES, held_out)
                evaluation = template | {"key": entry.scorer, "decisions": [decision]}
                trainings.setdefault(entry.training(seed), []).append(evaluation)
        for key, evaluations in trainings.items():
            fields = {
                "key": key,
                "seed": seed,
                "rows": ROWS,
                "evaluations": evaluations,
                "probes": [],
            }
            store.add(Record.model_validate(SAMPLE.content() | fields))
