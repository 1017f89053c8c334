"""Telling apart the data sets of a suite that have the same file name."""

from collections.abc import Sequence
from pathlib import Path

from benchmark.core import spelling
from benchmark.data.dataset import HUB_PREFIX, Dataset, names, shortest_path
from benchmark.sources.options import ReadOptions


def distinctly_named(datasets: Sequence[Dataset]) -> list[Dataset]:
    """The same data sets, with an `alias` for each that shares its name with different data.

    Equal ones become one instance, so that they are read once.
    """
    named = {}
    for dataset in dict.fromkeys(datasets):
        namesakes = [other for other in datasets if str(other) == str(dataset)]
        if dataset.name is None and len(set(map(_identity, namesakes))) > 1:
            named[dataset] = dataset.model_copy(update={"alias": _alias(dataset, namesakes)})
        else:
            named[dataset] = dataset
    return [named[dataset] for dataset in datasets]


def _identity(dataset: Dataset) -> tuple[str, ReadOptions]:
    return _location(dataset), dataset.options


def _location(dataset: Dataset) -> str:
    if dataset.joined:
        return " and ".join(map(_location, dataset.members))
    if dataset.path is None:
        return dataset.name or f"{HUB_PREFIX}{dataset.hub}"
    path = Path(shortest_path(dataset.path)).as_posix()
    return f"./{path}" if path in names() else path


def _alias(dataset: Dataset, namesakes: list[Dataset]) -> str:
    """Name it by its path if namesakes lie elsewhere, and add its options if they share it."""
    location = _location(dataset)
    same_place = [other for other in namesakes if _location(other) == location]
    name = location if len(same_place) < len(namesakes) else str(dataset)
    if all(other.options == dataset.options for other in same_place):
        return name
    return spelling.spell(name, dataset.options.model_dump(exclude_none=True))
