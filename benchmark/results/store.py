"""Records, resolved suites and failures on disk. Two stores merge by copying one over the other."""

import logging
from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from benchmark.core import files
from benchmark.core.spec import located
from benchmark.results.entries import Entry
from benchmark.results.history import History, paths_of, stem_of
from benchmark.results.manifest import Manifest
from benchmark.results.metric_names import with_derived
from benchmark.results.packs import Folder, digest, write_json
from benchmark.results.records import FORMAT, Decision, Evaluation, Metrics, Probed, Record
from benchmark.results.rows import RowsByPart, RowsByScorer, fits, is_damaged, pack, unpack

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Result:
    """One cell under one seed: a record, one of its evaluations, and one rule's decision in it."""

    path: Path
    record: Record
    evaluation: Evaluation
    decision: Decision

    @property
    def skipped(self) -> str | None:
        return self.decision.skipped

    def metrics(self, part: str = "test") -> Metrics:
        return with_derived(self.evaluation.on(part) | self.decision.on(part))

    def rows(self) -> RowsByPart | None:
        """The rows behind this result, if they were kept."""
        path = self.path.with_suffix(".npz")
        rows = unpack(path, self.evaluation)
        if rows is None and is_damaged(path, self.record.evaluations):
            log.warning("%s is damaged or another record's. `run` computes its rows again", path)
        return rows


@dataclass(frozen=True)
class Findings:
    """All that a store holds about one training: results by scorer and rule, and probes."""

    results: dict[tuple[str, str], Result]
    probes: dict[str, Probed]

    @classmethod
    def of(cls, records: Mapping[Path, Record]) -> "Findings":
        """Of two results for one cell, the earliest counts. In a timed suite, the latest does."""
        timed = any(record.settings.timed for record in records.values())
        winner_last = sorted(records, key=lambda path: records[path].created, reverse=not timed)
        findings = cls({}, {})
        for path in winner_last:
            record = records[path]
            findings.probes.update({probe.key: probe for probe in record.probes})
            for evaluation in record.evaluations:
                for decision in evaluation.decisions:
                    result = Result(path, record, evaluation, decision)
                    findings.results[evaluation.key, decision.key] = result
        return findings


class Store:
    """A folder of results. What it lacks, it takes from `fallback`, which it never writes to."""

    def __init__(self, root: Path, fallback: "Store | None" = None) -> None:
        self.root, self.failures, self.fallback = root, root / "failures", fallback
        self._record_files, self._suite_files = Folder(root / "records"), Folder(root / "suites")
        self._submission_files = Folder(root / "submissions")
        self._findings: dict[str, Findings] = {}

    def add(self, record: Record, rows: RowsByScorer | None = None) -> None:
        content = record.content()
        path = self.root / "records" / f"{record.key}-{digest(content)}.json"
        if not self._record_files.has(path):
            if rows:  # first, so that no reader finds a record without its rows
                files.write(path.with_suffix(".npz"), pack(rows))
            write_json(path, content)
        if rows:
            self._repair_rows(record.key, rows)
        self._paths[record.key].add(path)
        self._findings.pop(record.key, None)

    def _repair_rows(self, training: str, rows: RowsByScorer) -> None:
        """Replace each damaged file of a training's rows with the new rows that fit its record."""
        for path, record in self.records_of(training).items():
            rows_path = path.with_suffix(".npz")
            redone = [evaluation for evaluation in record.evaluations if evaluation.key in rows]
            if not redone or not is_damaged(rows_path, record.evaluations):
                continue
            if keys := [scored.key for scored in redone if fits(rows[scored.key], scored)]:
                files.write(rows_path, pack({key: rows[key] for key in keys}))
            else:
                rows_path.unlink(missing_ok=True)

    def records_of(self, training: str) -> dict[Path, Record]:
        """Return one training's records, without those of the fallback."""
        found = {}
        for path in sorted(self._paths[training]):
            content = self._record_files.content(path, FORMAT)
            if content and path.stem.endswith(f"-{digest(content)}"):
                with located(str(path)):
                    found[path] = Record.model_validate(content)
            else:
                log.warning("%s is cut short or edited, so it does not count", path)
        return found

    def names_of(self, training: str) -> list[str]:
        """The file names of a training's records, which change with their content."""
        borrowed = self.fallback.names_of(training) if self.fallback else []
        return [path.name for path in self._paths[training]] + borrowed

    def sound_findings(self, training: str) -> Findings:
        """Return the findings, without the results whose rows are damaged in this store."""
        found = self.findings(training)
        records = {result.path: result.record for result in found.results.values()}
        damaged = {
            path
            for path in self._paths[training].intersection(records)
            if is_damaged(path.with_suffix(".npz"), records[path].evaluations)
        }
        results = {
            key: result for key, result in found.results.items() if result.path not in damaged
        }
        return Findings(results, found.probes)

    def findings(self, training: str) -> Findings:
        if training not in self._findings:
            found = Findings.of(self.records_of(training))
            if self.fallback:
                other = self.fallback.findings(training)
                found = Findings(other.results | found.results, other.probes | found.probes)
            self._findings[training] = found
        return self._findings[training]

    def result(self, entry: Entry, seed: int) -> Result | None:
        return self.findings(entry.training(seed)).results.get((entry.scorer, entry.rule))

    def records(self) -> dict[Path, Record]:
        """Return all records, without those of the fallback."""
        found = map(self.records_of, sorted(self._paths))
        return {path: record for records in found for path, record in records.items()}

    @cached_property
    def _paths(self) -> defaultdict[str, set[Path]]:
        """The records' paths by training. Listing the folder once avoids a search for each."""
        found: defaultdict[str, set[Path]] = defaultdict(set)
        for path in self._record_files.paths():
            found[path.stem.rpartition("-")[0]].add(path)
        return found

    def seeds_of(self, recipe: str) -> list[int]:
        """Return the seeds under which this store has a record of a recipe."""
        trainings = (key.rpartition("-") for key, paths in self._paths.items() if paths)
        return sorted(int(seed) for key, _, seed in trainings if key == recipe and seed.isdecimal())

    def history(self, stem: str, to_write: bool = False) -> History:
        """The versions of one suite, and its submissions."""
        return History(self._suite_files, self._submission_files, stem, to_write)

    def add_suite(self, manifest: Manifest, tasks: Collection[str]) -> Manifest:
        """Save a suite, and return it as a report would show it."""
        history = self.history(manifest.stem, to_write=True)
        history.add_version(manifest, tasks)
        shown = self._manifests_of(history)
        return max(shown, key=lambda version: len(version.cell_keys & manifest.cell_keys))

    def save_manifest(self, manifest: Manifest) -> None:
        """Save a suite as the reference has it: in one file under its name, with no history."""
        content = manifest.model_dump(mode="json", exclude_defaults=True)
        path = self._suite_files.path / f"{manifest.stem}.json"
        write_json(path, {"format": manifest.format} | content)

    def manifests(self) -> list[Manifest]:
        stems = sorted(set(map(stem_of, self._suite_files.paths())))
        return [manifest for stem in stems for manifest in self._manifests_of(self.history(stem))]

    def _manifests_of(self, history: History) -> list[Manifest]:
        """Return a suite's manifests, with any seeds of earlier runs that still have results."""
        ever_run = {seed for version in history.versions.values() for seed in version.suite.seeds}
        found = []
        for manifest in history.manifests():
            others = sorted(ever_run.difference(manifest.seeds))
            kept = [seed for seed in others if any(self.result(e, seed) for e in manifest.entries)]
            found.append(manifest.model_copy(update={"seeds": (*manifest.seeds, *kept)}))
        return found

    def saved_at(self, manifest: Manifest) -> int:
        """Return when a suite was last saved, in nanoseconds, or 0 if it is in a pack."""
        paths = filter(Path.exists, paths_of(self._suite_files, manifest.stem))
        return max((path.stat().st_mtime_ns for path in paths), default=0)

    def note_failure(self, training: str, trace: str | None) -> None:
        """Keep the trace of a training's last failure, or with None, forget it."""
        with suppress(OSError):  # a full disk may be the very failure
            if trace is None:
                self.failure_path(training).unlink(missing_ok=True)
            else:
                files.write(self.failure_path(training), trace)

    def failure_path(self, training: str) -> Path:
        return self.failures / f"{training}.txt"


def sound_rows(path: Path, record: Record) -> RowsByScorer:
    """Return the rows beside a record's file, for each scorer whose rows are undamaged."""
    found = {scored.key: unpack(path.with_suffix(".npz"), scored) for scored in record.evaluations}
    return {scorer: rows for scorer, rows in found.items() if rows}
