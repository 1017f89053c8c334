"""Which stored suites a report covers, and the figures that they hold."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import median

from benchmark.core import paths, yamlfile
from benchmark.core.errors import InputError, unknown
from benchmark.data.dataset import Dataset
from benchmark.results.entries import Entry, group, narrow, select
from benchmark.results.manifest import Manifest, default_name
from benchmark.results.records import Probed, Record
from benchmark.results.store import Result, Store

log = logging.getLogger(__name__)

PAPER_ORDER = (
    *("clinc_full", "clinc_small", "uninl_bert", "timing", "uninl_strategies", "uninl_k"),
    *("uninl_recipe", "clinc_full_plain", "clinc_small_plain", "uninl_bert_plain"),
    *("timing_plain", "uninl_strategies_plain", "uninl_k_plain"),
    *("gda_table2", "gda_supervised", "gda_data_size"),
    *("gda_equation", "gda_n_plus_one", "atis_frequent", "atis_draws"),
    *("leaderboard", "textoir_bert", "few_shot", "near_ood"),
    *("hint3", "budget", "modern", "modern_search", "hybrid_search"),
)


@dataclass(frozen=True)
class Source:
    """One suite in one store. A table has one source, so it never mixes two stores."""

    manifest: Manifest
    store: Store

    @cached_property
    def is_reference(self) -> bool:
        return self.store.root.resolve() == paths.REFERENCE

    @property
    def origin(self) -> str:
        whose = "the reference results" if self.is_reference else "your results"
        changes = ", ".join(self.manifest.changes)
        return f"{whose}, run with {changes}" if changes else whose

    def results(self, entry: Entry) -> dict[int, Result]:
        found = {seed: self.store.result(entry, seed) for seed in self.manifest.seeds}
        return {seed: result for seed, result in found.items() if result}

    def values(self, entry: Entry, metric: str, part: str = "test") -> dict[int, float]:
        found = {seed: figures(result, part) for seed, result in self.results(entry).items()}
        return {seed: own[metric] for seed, own in found.items() if metric in own}

    def failed_seeds(self, entry: Entry) -> list[int]:
        missing = (seed for seed in self.manifest.seeds if not self.store.result(entry, seed))
        return [seed for seed in missing if self.store.failure_path(entry.training(seed)).exists()]

    def first_result(self, **selector: str) -> Result | None:
        """The lowest seed's result of a cell that fits."""
        found = (self.results(entry) for entry in select(self.manifest.entries, selector))
        return next((result for own in found for result in own.values()), None)

    def probes(self, result: Result, name: str) -> list[Probed]:
        """What the probes of one kind found on a result's training."""
        found = self.store.findings(result.record.key).probes.values()
        return [probe for probe in found if probe.probe["name"] == name]

    def is_borrowed(self, entry: Entry) -> bool:
        """Whether some seed of a cell comes from the reference, in a suite that is the user's."""
        paths_of_cell = (result.path for result in self.results(entry).values())
        return any(not path.is_relative_to(self.store.root) for path in paths_of_cell)

    @cached_property
    def outdated_data(self) -> list[str]:
        """A sentence for each of the user's files that has changed since this suite ran on it."""
        notices = []
        for entries in group(self.manifest.entries, ["dataset"]).values():
            found = (result for entry in entries for result in self.results(entry).values())
            if (result := next(found, None)) and (path := _changed_file(result.record)):
                notices.append(f"{path} has changed since these figures were made: run again.")
        return notices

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


def _changed_file(record: Record) -> str | None:
    described = record.settings.task["dataset"]
    places = [own["path"] for own in described.get("joined") or [described] if own.get("path")]
    if not places or not all(Path(place).exists() for place in places):
        return None
    with suppress(ValueError):  # it could be read then
        if Dataset.model_validate(described).summary().digest == record.data:
            return None
    return " or ".join(places)


def gather(names: Sequence[str] = (), results: Path | None = None) -> list[Source]:
    """With `results`, that store alone. Else the user's suites, and the reference for the rest."""
    found = _sources_in(results or paths.RESULTS)
    if results is None:
        own = {source.manifest.stem for source in found if source.has_results}
        reference = [s for s in _sources_in(paths.REFERENCE) if s.manifest.stem not in own]
        shipped = {source.manifest.stem for source in reference}
        found = [source for source in found if source.manifest.stem not in shipped] + reference
    if not any(source.has_results for source in found):
        where = f" --results {results}" if results else ""
        raise InputError(
            f"{results or paths.RESULTS} holds no results yet. Run a suite first, such as: "
            f"python -m benchmark run quickstart{where}"
        )
    stored = list(dict.fromkeys(source.manifest.name for source in found))
    wanted = list(map(_suite_name, names))
    for name in wanted:
        if name not in stored:
            raise InputError(f"{unknown('stored suite', name, stored)}. Has it been run?")
    chosen = sorted((s for s in found if not wanted or s.manifest.name in wanted), key=_rank)
    for source in chosen:
        for notice in source.outdated_data:
            log.warning("%s", notice)
    return chosen


def cells_that_fit(
    sources: Sequence[Source], only: Sequence[str]
) -> Iterator[tuple[Source, list[Entry]]]:
    """Each source, with those of its cells that `--only` filters keep."""
    listed = [entry for source in sources for entry in source.manifest.entries]
    kept = set(map(id, narrow(listed, only)))
    for source in sources:
        yield source, [entry for entry in source.manifest.entries if id(entry) in kept]


def source_of(sources: Sequence[Source], name: str) -> Source | None:
    """The source that answers a paper for a suite: the plain one, and never one on other data."""
    fitting = (s for s in sources if s.manifest.name == name and not s.manifest.has_other_data)
    return next(fitting, None)


def _sources_in(root: Path) -> list[Source]:
    store = Store(root)
    backed = Store(root, fallback=Store(paths.REFERENCE))
    return [Source(m, backed if m.with_reference else store) for m in store.manifests()]


def _rank(source: Source) -> tuple[int, str, tuple[str, ...]]:
    name = source.manifest.name
    return PAPER_ORDER.index(name) if name in PAPER_ORDER else -1, name, source.manifest.changes


def _suite_name(argument: str) -> str:
    path = Path(argument)
    if path.suffix not in (".yaml", ".yml"):
        return argument
    content = yamlfile.load(path) if path.is_file() else None
    declared = content.get("name") if isinstance(content, dict) else None
    return str(declared or default_name(path))
