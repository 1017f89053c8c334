"""What the two papers publish and claim."""

import csv
from functools import cache
from typing import Literal, NamedTuple

from benchmark.core import paths, yamlfile
from benchmark.core.spec import OneOrMore, Spec
from benchmark.results.tables import Published, Selector

NAMES = {"uninl": "UniNL", "gda": "GDA paper"}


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


class Claim(Spec):
    """That each row of `pairs` beats those listed for it, in every column of its suites' tables."""

    paper: str
    text: str
    suites: OneOrMore[str]
    table: str | None = None
    """The table's name, if it is not the published one."""
    metric: str = "ood_f1"
    kind: Literal["beats", "same"] = "beats"
    pairs: dict[str, OneOrMore[str]]


class SpeedClaim(Spec):
    """That one scorer is some times faster than another."""

    paper: str
    text: str
    fast: str
    slow: str
    vectorised: str
    """The row that gives the slow one's scores by our own code."""
    factor: float


class SomeFigures(Published):
    """Those of a published table's figures that stand in these rows and data sets, or in any."""

    methods: OneOrMore[str] = ()
    datasets: OneOrMore[str] = ()

    def covers(self, figure: Figure) -> bool:
        in_rows = not self.methods or figure.method in self.methods
        in_data = not self.datasets or figure.dataset in self.datasets
        return figure.is_in(self) and in_rows and in_data


class Cause(SomeFigures):
    """A documented way in which the paper's run may differ from ours, and where we tried it."""

    text: str
    suite: str
    instead: Selector
    """What sets the cell of that suite apart from the one that answers the figure."""


class SharedFigures(SomeFigures):
    """Figures that an earlier work prints too, but for some rows, data sets and known ratios."""

    work: str
    but: tuple[tuple[str, str, float], ...] = ()


class Departures(Published):
    """A published table, and how our run of it differs."""

    departures: str
    hardware: str | None = None
    """What the paper's seconds were measured on."""


class DataTable(Published):
    """Published counts by data set. `with_out_of_scope` says whether sizes include such rows."""

    with_out_of_scope: bool
    counts: dict[str, dict[str, int]]


class Papers(Spec):
    """The content of `data/papers.yaml`."""

    claims: tuple[Claim, ...]
    speed_claims: tuple[SpeedClaim, ...]
    causes: tuple[Cause, ...]
    shared: tuple[SharedFigures, ...]
    tables: tuple[Departures, ...]
    data: tuple[DataTable, ...]


@cache
def papers() -> Papers:
    """The papers' claims, counts and our departures."""
    return Papers.model_validate(yamlfile.load(paths.DATA / "papers.yaml"))


@cache
def published() -> dict[Figure, str]:
    """Each figure as it is printed, with its paper's number of decimals."""
    return _figures("published.csv")


@cache
def peers() -> dict[Figure, str]:
    """The same for TEXTOIR and HINT3, which tables show but which we do not claim to reproduce."""
    return _figures("peers.csv")


def printed(figure: Figure) -> str | None:
    """A figure of the papers or of the peers, if there is one."""
    return published().get(figure) or peers().get(figure)


def methods_of(table: Published) -> list[str]:
    """The rows of a published table, in its order."""
    figures = [*published(), *peers()]
    return list(dict.fromkeys(figure.method for figure in figures if figure.is_in(table)))


def first_published_by(figure: Figure) -> str:
    """The earlier work that prints this very figure, or nothing."""
    place = figure.method, figure.dataset, figure.known_ratio
    return next((s.work for s in papers().shared if s.covers(figure) and place not in s.but), "")


def hardware_of(table: Published) -> str | None:
    """What a published table's seconds were measured on."""
    own = (t for t in papers().tables if (t.paper, t.table) == (table.paper, table.table))
    return next((t.hardware for t in own), None)


def _figures(name: str) -> dict[Figure, str]:
    with (paths.DATA / name).open(encoding="utf-8", newline="") as file:
        _, *rows = csv.reader(file)
    return {
        Figure(paper, int(table), dataset, float(ratio), method, metric): value
        for paper, table, dataset, ratio, method, metric, value in rows
    }


def title(table: Published) -> str:
    """Such as `UniNL, Table 1`."""
    return f"{NAMES[table.paper]}, Table {table.table}"
