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
    if source.is_reference:
        return []
    notices = []
    for entries in group(source.manifest.entries, ["dataset"]).values():
        found = (result for entry in entries for result in source.results(entry).values())
        if (result := next(found, None)) and (path := _changed_file(result.record)):
            notices.append(f"{path} has changed since these figures were made: run again.")
    return notices


def _changed_file(record: Record) -> str | None:
    described = record.settings.task["dataset"]
    members = described.get("joined") or [described]
    places = [member["path"] for member in members if member.get("path")]
    if not places or not all(Path(place).exists() for place in places):
        return None
    with suppress(ValueError):  # a file that can no longer be read has changed too
        if Dataset.model_validate(described).summary().digest == record.data:
            return None
    return " or ".join(places)


def gather(names: Sequence[str] = (), results: Path | None = None) -> list[Source]:
    """The stored suites of these names, or all of them."""
    return named(stored_suites(results), names)


def stored_suites(results: Path | None = None, beside_partial: bool = False) -> list[Source]:
    """The suites of the store `results`, or else the user's, and the reference's for the rest.

    With `beside_partial`, the reference also stays beside a run that is unfinished, or that is of
    another suite with the same name.
    """
    found = _sources_in(results or paths.RESULTS)
    if results is None:
        shipped = {source.manifest.stem: source for source in _sources_in(paths.REFERENCE)}
        found = [
            yours for yours in found if yours.has_results or yours.manifest.stem not in shipped
        ]
        for yours in found:
            twin = shipped.get(yours.manifest.stem)
            if twin and (not beside_partial or _can_stand_for(yours, twin)):
                del shipped[yours.manifest.stem]
        found += shipped.values()
    if not any(source.has_results for source in found):
        where = f" --results {results}" if results else ""
        raise InputError(
            f"{results or paths.RESULTS} holds no results yet. Run a suite first, such as: "
            f"`python -m benchmark run quickstart{where}`"
        )
    return sorted(found, key=lambda s: (s.is_reference, s.manifest.name, s.manifest.changes))


def named(sources: Sequence[Source], names: Sequence[str]) -> list[Source]:
    """The sources of these suites, or all if none is named. It warns of data that has changed."""
    stored = list(dict.fromkeys(source.manifest.name for source in sources))
    wanted = list(map(_suite_name, names))
    for name in wanted:
        if name not in stored:
            raise InputError(f"{unknown('stored suite', name, stored)}. Has it been run?")
    chosen = [source for source in sources if not wanted or source.manifest.name in wanted]
    for source in chosen:
        for notice in outdated_data(source):
            log.warning("%s", notice)
    return chosen


def _can_stand_for(yours: Source, shipped: Source) -> bool:
    """Whether the user has run the very suite that is shipped, to its end."""
    run, original = yours.manifest, shipped.manifest
    return (run.entries, run.tables) == (original.entries, original.tables) and yours.is_finished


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


def _suite_name(argument: str) -> str:
    path = Path(argument)
    if path.suffix not in (".yaml", ".yml"):
        return argument
    content = yamlfile.load(path) if path.is_file() else None
    declared = content.get("name") if isinstance(content, dict) else None
    return str(declared or default_name(path))
