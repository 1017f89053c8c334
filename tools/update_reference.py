"""Copy a store's records into the reference, and render the reports again.

    python tools/update_reference.py runs/results [SUITE ...]

It updates the suites that the reference has, and those that are named. A record's rows are kept
only for the scorers that a table shows, and in the largest suites only for the first seed, so that
the reference stays small.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import benchmark
from benchmark.core import paths
from benchmark.results.rows import unpack
from benchmark.results.store import Store
from benchmark.suite.loading import load

ROWS_OF_ONE_SEED = ("leaderboard", "few_shot", "uninl_recipe", "budget", "atis_", "gda_")


def main(source: str, *names: str) -> None:
    reference, fresh = Store(paths.REFERENCE), Store(Path(source))
    stored = [path.stem for path in (paths.REFERENCE / "suites").glob("*.json")]
    manifests = [load(name).manifest for name in dict.fromkeys([*stored, *names])]
    wanted, shown = set(), set()
    for manifest in manifests:
        for seed in manifest.seeds:
            wanted |= {(entry.training(seed), entry.scorer) for entry in manifest.entries}
        seeds = manifest.seeds[:1] if manifest.name.startswith(ROWS_OF_ONE_SEED) else manifest.seeds
        for table in manifest.tables:
            if table.part == "test":
                places = table.candidates(manifest.entries).values()
                entries = [entry for place in places for entry in place]
                shown |= {
                    (entry.training(seed), entry.scorer) for entry in entries for seed in seeds
                }
    for path, record in fresh.records().items():
        scorers = [evaluation.key for evaluation in record.evaluations]
        if any((record.key, scorer) in wanted for scorer in scorers):
            kept = [scorer for scorer in scorers if (record.key, scorer) in shown]
            rows = {scorer: unpack(path.with_suffix(".npz"), scorer) for scorer in kept}
            reference.add(record, {scorer: own for scorer, own in rows.items() if own})
    for manifest in manifests:
        reference.save_manifest(manifest)
    with tempfile.TemporaryDirectory() as rendered:
        benchmark.write_report(results=paths.REFERENCE, out=rendered, csv=True)
        shutil.rmtree(paths.REFERENCE.parent / "figures")
        not_kept = shutil.ignore_patterns(".*", "*.pdf", "cells.csv", "case_study.md")
        shutil.copytree(rendered, paths.REFERENCE.parent, ignore=not_kept, dirs_exist_ok=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
