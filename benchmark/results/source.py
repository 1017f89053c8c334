"""A stored suite, and the figures that it holds."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product
from statistics import median

from benchmark.core import paths
from benchmark.core.spec import content_key
from benchmark.results.entries import Entry, select
from benchmark.results.manifest import Manifest
from benchmark.results.records import Probed
from benchmark.results.store import Result, Store


@dataclass(frozen=True)
class Source:
    """One suite in one store. A table has one source, so it never mixes two stores."""

    manifest: Manifest
    store: Store
    only_seeds: tuple[int, ...] = ()
    """If any are given, the other seeds' results are left out."""

    @property
    def seeds(self) -> tuple[int, ...]:
        return self.only_seeds or self.manifest.seeds

    @cached_property
    def is_reference(self) -> bool:
        return self.store.root.resolve() == paths.REFERENCE

    @cached_property
    def origin(self) -> str:
        """Whose results these are, in the words of a caption."""
        borrowed = []
        if self.manifest.with_reference:
            borrowed = [self.is_borrowed(e) for e in self.manifest.entries if self.results(e)]
        if self.is_reference or (borrowed and all(borrowed)):
            whose = "the reference results"
        else:
            whose = "your and the reference results" if any(borrowed) else "your results"
        changes = ", ".join(self.manifest.changes)
        return f"{whose}, run with {changes}" if changes else whose

    def results(self, entry: Entry) -> dict[int, Result]:
        found = {seed: self.store.result(entry, seed) for seed in self.seeds}
        return {seed: result for seed, result in found.items() if result}

    def values(self, entry: Entry, metric: str, part: str = "test") -> dict[int, float]:
        found = {seed: figures(result, part) for seed, result in self.results(entry).items()}
        return {seed: metrics[metric] for seed, metrics in found.items() if metric in metrics}

    def failed_seeds(self, entry: Entry) -> list[int]:
        missing = (seed for seed in self.seeds if not self.store.result(entry, seed))
        return [seed for seed in missing if self.store.failure_path(entry.training(seed)).exists()]

    def first_result(self, **selector: str) -> Result | None:
        """The lowest seed's result of a cell that fits."""
        found = (self.results(entry) for entry in select(self.manifest.entries, selector))
        return next((result for by_seed in found for result in by_seed.values()), None)

    def probes(self, result: Result, name: str) -> list[Probed]:
        """What the probes of one kind found on a result's training."""
        found = self.store.findings(result.record.key).probes.values()
        return [probe for probe in found if probe.probe["name"] == name]

    def is_borrowed(self, entry: Entry) -> bool:
        """Whether some seed of a cell comes from the reference, in a suite that is the user's."""
        paths_of_cell = (result.path for result in self.results(entry).values())
        return any(not path.is_relative_to(self.store.root) for path in paths_of_cell)

    @cached_property
    def fingerprint(self) -> str:
        """`STEM:HASH`. The hash changes with the suite, and with the records behind its figures."""
        manifest = self.manifest
        cells = list(product(manifest.entries, manifest.seeds))
        if self.is_reference:  # its file names are enough, and its packs are slow to read
            trainings = {entry.training(seed) for entry, seed in cells}
            names = [name for training in trainings for name in self.store.names_of(training)]
        else:  # another suite may add a record to a training that it shares with this one
            names = list({found.path.name for cell in cells if (found := self.store.result(*cell))})
        return f"{manifest.stem}:{content_key([manifest.model_dump_json(), sorted(names)])}"

    @cached_property
    def is_finished(self) -> bool:
        """Whether every cell in its tables has a result for every seed."""
        manifest = self.manifest
        return all(
            len(self.results(entry)) == len(manifest.seeds)
            for table in manifest.tables
            for candidates in table.candidates(manifest.entries).values()
            for entry in candidates
        )

    @property
    def has_results(self) -> bool:
        return any(map(self.results, self.manifest.entries))


def figures(result: Result, part: str = "test") -> dict[str, float]:
    """A result's metrics, with the median of each timing if it has any."""
    timings = {name: median(seconds) for name, seconds in repeats(result).items()}
    return result.metrics(part) | timings


def repeats(result: Result) -> dict[str, list[float]]:
    """The seconds of each repeat, by metric. The first epoch is a warm-up."""
    training, evaluation = result.record.training, result.evaluation
    medians = {
        "encode_seconds": training.encode_seconds,
        "fit_seconds": evaluation.fit_seconds,
        "score_seconds": evaluation.score_seconds,
    }
    found = {name: [seconds] for name, seconds in medians.items() if seconds is not None}
    if found and training.stages:
        seconds = training.stages[0].seconds
        found["epoch_seconds"] = seconds[1:] or seconds
    return found | training.repeats | evaluation.repeats
