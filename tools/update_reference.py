"""Add a store's records to the reference, pack it, and render the reports again.

    python tools/update_reference.py runs/results [SUITE ...]

It updates the suites that the reference has, and those that are named. Records that no suite needs
are removed, and so are the rows of all but the tables below.
"""

import json
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import benchmark
from benchmark.core import files, paths
from benchmark.papers import operating_points
from benchmark.papers.statements import in_order
from benchmark.report.pivot import pivots
from benchmark.report.sources import gather
from benchmark.results import packs, rows
from benchmark.results.manifest import Manifest
from benchmark.results.source import Source
from benchmark.results.store import Store, sound_rows
from benchmark.suite import loading

ROWS_OF_ALL_SEEDS = ("clinc_full", "clinc_small", "uninl_bert")
ROWS_OF_FIRST_SEED = ("gda_table2", "gda_supervised", "modern", "leaderboard")
TOP_ROWS = 3
"""How many methods of a ranked table keep their rows."""
RENDERED = (
    *("tables.md", "claims.md", "gaps.md", "references.bib"),
    *("claims.csv", "comparison.csv", "operating_points.csv", "tests.csv"),
    "figures/claims.png",
)
RECORDS, SUITES = paths.REFERENCE / "records", paths.REFERENCE / "suites"


def main(results: str, *names: str) -> None:
    stored = [manifest.name for manifest in Store(paths.REFERENCE).manifests()]
    still_shipped = [name for name in stored if name in loading.shipped()]
    manifests = [loading.load(name).manifest for name in dict.fromkeys([*still_shipped, *names])]
    add(Store(Path(results)), manifests)
    pack_folder(SUITES, {"all": [SUITES / f"{manifest.stem}.json" for manifest in manifests]})

    sources = in_order(gather(results=paths.REFERENCE))
    points = operating_points.to_keep(pivots(sources))
    files.write(operating_points.KEPT, json.dumps(points, sort_keys=True) + "\n")
    trim_rows(sources)
    pack_folder(RECORDS, records_by_suite(sources))
    render()


def add(fresh: Store, manifests: list[Manifest]) -> None:
    """Copy the records that these suites need, with all their rows."""
    reference = Store(paths.REFERENCE)
    needed = {pair for manifest in manifests for pair in needs(manifest)}
    for path, record in fresh.records().items():
        if any((record.key, evaluation.key) in needed for evaluation in record.evaluations):
            reference.add(record, sound_rows(path, record))
    for manifest in manifests:
        reference.save_manifest(manifest)


def needs(manifest: Manifest) -> set[tuple[str, str]]:
    """The keys of each training and scorer of a suite."""
    return {(e.training(seed), e.scorer) for e in manifest.entries for seed in manifest.seeds}


def records_by_suite(sources: list[Source]) -> dict[str, list[Path]]:
    """A record that several suites need goes to the first."""
    left, found = sources[0].store.records(), {}
    for source in sources:
        needed = needs(source.manifest)
        found[source.manifest.name] = [
            path
            for path, record in left.items()
            if any((record.key, evaluation.key) in needed for evaluation in record.evaluations)
        ]
        for path in found[source.manifest.name]:
            del left[path]
    return found


def pack_folder(folder: Path, members: dict[str, list[Path]]) -> None:
    """Leave these packs in the folder, and no other record or suite."""
    before = packs.Folder(folder)
    contents = {
        folder / f"{name}{packs.SUFFIX}": {path.name: before.read(path) for path in packed}
        for name, packed in members.items()
        if packed
    }
    for pack, by_name in contents.items():
        packs.write(pack, by_name)
    for path in {*folder.glob("*.json"), *folder.glob(f"*{packs.SUFFIX}")} - contents.keys():
        path.unlink()


def trim_rows(sources: Iterable[Source]) -> None:
    """Keep in each file of rows only the scorers that `shown_rows` names."""
    shown = {pair for source in sources for pair in shown_rows(source)}
    for path, record in Store(paths.REFERENCE).records().items():
        stored = sound_rows(path, record)
        kept = {scorer: by_part for scorer, by_part in stored.items() if (path, scorer) in shown}
        if kept and len(kept) < len(stored):
            files.write(path.with_suffix(".npz"), rows.pack(kept))
    for path in set(RECORDS.glob("*.npz")) - {path.with_suffix(".npz") for path, _ in shown}:
        path.unlink()


def shown_rows(source: Source) -> Iterator[tuple[Path, str]]:
    """Each record and scorer of a suite's first table whose rows the reference keeps."""
    name, seeds = source.manifest.name, source.manifest.seeds
    if name not in (*ROWS_OF_ALL_SEEDS, *ROWS_OF_FIRST_SEED):
        return
    pivot = pivots([source])[0]
    methods = pivot.grid.rows[:TOP_ROWS] if pivot.table.ranked else pivot.grid.rows
    for (method, _), entry in pivot.grid.cells.items():
        for seed, result in source.results(entry).items():
            if method in methods and (name in ROWS_OF_ALL_SEEDS or seed == seeds[0]):
                yield result.path, entry.scorer


def render() -> None:
    with tempfile.TemporaryDirectory() as rendered:
        benchmark.write_report(results=paths.REFERENCE, out=rendered, csv=True, all=True)
        for name in RENDERED:
            shutil.copyfile(Path(rendered, name), paths.REFERENCE.parent / name)


if __name__ == "__main__":
    main(*sys.argv[1:])
