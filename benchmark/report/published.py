"""What the two papers publish and claim."""

import csv
from functools import cache
from typing import Literal, NamedTuple

from benchmark.core import paths, yamlfile
from benchmark.core.spec import OneOrMore, Spec
from benchmark.results.tables import Published

NAMES = {"uninl": "UniNL", "gda": "GDA paper"}


class Figure(NamedTuple):
    """Where a published figure stands."""

    paper: str
    table: int
    dataset: str
    known_ratio: float
    method: str
    metric: str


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
    factor: float


class Departures(Published):
    """A published table, and how our run of it differs."""

    departures: str


class DataTable(Published):
    """Published counts by data set. `with_out_of_scope` says whether sizes include such rows."""

    with_out_of_scope: bool
    counts: dict[str, dict[str, int]]


class Papers(Spec):
    """The content of `data/papers.yaml`."""

    claims: tuple[Claim, ...]
    speed_claims: tuple[SpeedClaim, ...]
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
    own = [f for f in figures if (f.paper, f.table) == (table.paper, table.table)]
    return list(dict.fromkeys(figure.method for figure in own))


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
