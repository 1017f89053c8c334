"""Which stored suites a report covers."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from benchmark.core import paths, yamlfile
from benchmark.core.errors import InputError, unknown
from benchmark.data.dataset import Dataset
from benchmark.results.entries import Entry, group, narrow
from benchmark.results.manifest import default_name
from benchmark.results.records import Record
from benchmark.results.source import Source
from benchmark.results.store import Store

log = logging.getLogger(__name__)


def outdated_data(source: Source) -> list[str]:
    """A sentence for each of the user's files that has changed since this suite ran on it."""
    notices = []
    for entries in group(source.manifest.entries, ["dataset"]).values():
        found = (result for entry in entries for result in source.results(entry).values())
        if (result := next(found, None)) and (path := _changed_file(result.record)):
            notices.append(f"{path} has changed since these figures were made: run again.")
    return notices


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
    chosen = sorted((s for s in found if not wanted or s.manifest.name in wanted), key=_own_first)
    for source in chosen:
        for notice in outdated_data(source):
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


def _sources_in(root: Path) -> list[Source]:
    store = Store(root)
    backed = Store(root, fallback=Store(paths.REFERENCE))
    return [Source(m, backed if m.with_reference else store) for m in store.manifests()]


def _own_first(source: Source) -> tuple[bool, str, tuple[str, ...]]:
    return source.is_reference, source.manifest.name, source.manifest.changes


def _suite_name(argument: str) -> str:
    path = Path(argument)
    if path.suffix not in (".yaml", ".yml"):
        return argument
    content = yamlfile.load(path) if path.is_file() else None
    declared = content.get("name") if isinstance(content, dict) else None
    return str(declared or default_name(path))
