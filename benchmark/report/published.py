"""The published figures that a table can show beside ours."""

import csv
from functools import cache
from typing import NamedTuple

from benchmark.core import paths
from benchmark.results.tables import Published


class Figure(NamedTuple):
    """Where a published figure stands."""

    paper: str
    table: int
    dataset: str
    known_ratio: float
    method: str
    metric: str

    @property
    def is_seconds(self) -> bool:
        return self.metric.endswith("_seconds")

    def is_in(self, table: Published) -> bool:
        return (self.paper, self.table) == (table.paper, table.table)


class Printed(NamedTuple):
    """A figure as it is printed, with its paper's number of decimals."""

    value: str
    first_published_by: str = ""
    """An earlier work that prints this very figure."""


@cache
def published() -> dict[Figure, str]:
    """The figures that we set out to reproduce."""
    return {figure: own.value for figure, own in _read("published.csv").items()}


def printed(figure: Figure) -> str | None:
    """A figure's value, if it is published."""
    return _all()[figure].value if figure in _all() else None


def first_published_by(figure: Figure) -> str:
    """The earlier work that prints this very figure, or nothing."""
    return _all()[figure].first_published_by


def methods_of(table: Published) -> list[str]:
    """The rows of a published table, in its order."""
    return list(dict.fromkeys(figure.method for figure in _all() if figure.is_in(table)))


@cache
def _all() -> dict[Figure, Printed]:
    """With the figures of peers, which tables show but which we do not claim to reproduce."""
    return _read("published.csv") | _read("peers.csv")


def _read(name: str) -> dict[Figure, Printed]:
    with (paths.DATA / name).open(encoding="utf-8", newline="") as file:
        _, *rows = csv.reader(file)
    return {
        Figure(paper, int(table), dataset, float(ratio), method, metric): Printed(*rest)
        for paper, table, dataset, ratio, method, metric, *rest in rows
    }
