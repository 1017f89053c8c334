"""The published figures that a table can show beside ours."""

import csv
from functools import cache
from typing import NamedTuple

from benchmark.core import paths
from benchmark.results.entries import Entry
from benchmark.results.tables import Published


class Figure(NamedTuple):
    """Where a published figure stands."""

    paper: str
    table: int
    dataset: str
    known_ratio: float
    method: str
    metric: str

    def is_in(self, table: Published) -> bool:
        return (self.paper, self.table) == (table.paper, table.table)


class Printed(NamedTuple):
    """A figure as it is printed, with its paper's number of decimals."""

    value: str = ""
    first_published_by: str = ""
    """An earlier work that prints this very figure."""


def setting_of(entry: Entry) -> tuple[str, float]:
    """A cell's data set and known ratio, by which its published figures are found."""
    return entry.names["dataset"], float(entry.names["known_ratio"])


@cache
def published() -> dict[Figure, str]:
    """The figures that we set out to reproduce."""
    return {figure: in_paper.value for figure, in_paper in _read("published.csv").items()}


def printed(figure: Figure | None) -> Printed:
    """A figure as its paper prints it. The texts are empty if it is not published."""
    return _all().get(figure, Printed()) if figure else Printed()


def methods_of(table: Published) -> list[str]:
    """The rows of a published table, in its order."""
    return list(dict.fromkeys(figure.method for figure in _all() if figure.is_in(table)))


@cache
def _all() -> dict[Figure, Printed]:
    """Also the figures of other papers, which tables show but which we don't claim to reproduce."""
    return _read("published.csv") | _read("peers.csv")


def _read(name: str) -> dict[Figure, Printed]:
    with (paths.DATA / name).open(encoding="utf-8", newline="") as file:
        _, *rows = csv.reader(file)
    return {
        Figure(paper, int(table), dataset, float(ratio), method, metric): Printed(*rest)
        for paper, table, dataset, ratio, method, metric, *rest in rows
    }
