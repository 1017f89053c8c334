"""One seed of UniNL's Table 1, trained anew: its cost, and its figures beside the reference's."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean, stdev

from scipy.stats import t

from benchmark.core import paths, yamlfile
from benchmark.report.pivot import pivots
from benchmark.report.sources import gather
from benchmark.results.entries import Entry
from benchmark.results.source import Source
from benchmark.speed.measure import Measurement, cache_without_trainings, command
from benchmark.suite import loading

SUITE = "clinc_full"
SEED = 5
"""The first seed that the reference lacks."""


def table1(scratch: Path) -> Iterator[Measurement]:
    """Train one new seed of all the suite's cells, on two workers."""
    results, cache = scratch / "results", cache_without_trainings(scratch)
    suite = scratch / "one_seed.yaml"
    suite.write_text(json.dumps(yamlfile.load(loading.locate(SUITE)) | {"seeds": [SEED]}))
    usage = command("run", suite, "--jobs=2", "--results", results, cache=cache)
    yield Measurement(f"One seed of {SUITE}, on two workers", usage.seconds / 60, "min")
    yield Measurement("Peak memory of its largest process", usage.gigabytes, "GB", aim="2 GB")

    (ours,), (reference,) = gather([SUITE], results), gather([SUITE], paths.REFERENCE)
    table = pivots([reference])[0]
    entries = list(table.grid.cells.values())
    hours = _training_seconds(ours, entries) * len(reference.manifest.seeds) / 3600
    yield Measurement("Table 1's training epochs, times five seeds", hours, "core-hours")

    within = [
        is_within_spread(
            ours.values(entry, metric)[SEED], [*reference.values(entry, metric).values()]
        )
        for entry in entries
        for metric in table.table.metrics
    ]
    work = f"Of its {len(within)} figures, those within the reference's spread"
    yield Measurement(work, sum(within), "", aim="about 95%")


def is_within_spread(value: float, others: Sequence[float]) -> bool:
    """Whether a value lies in the interval that holds 95% of further draws like the others."""
    count = len(others)
    half_width = t.ppf(0.975, count - 1) * stdev(others) * (1 + 1 / count) ** 0.5
    return bool(abs(value - fmean(others)) <= half_width)


def _training_seconds(source: Source, entries: Sequence[Entry]) -> float:
    records = (source.results(entry)[SEED].record for entry in entries)
    by_training = {record.key: record.training for record in records}
    return sum(sum(stage.seconds) for notes in by_training.values() for stage in notes.stages)
