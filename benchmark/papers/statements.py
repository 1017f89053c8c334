"""What the two papers claim and count, and which suites answer them: `data/papers.yaml`."""

from collections.abc import Sequence
from functools import cache
from typing import Literal

from pydantic import Field

from benchmark.core import paths, yamlfile
from benchmark.core.spec import OneOrMore, Spec
from benchmark.report.published import Figure
from benchmark.results.source import Source
from benchmark.results.tables import Published, Selector

NAMES = {"uninl": "UniNL", "gda": "GDA paper"}


class Claim(Spec):
    """That each row of `pairs` beats those listed for it, in each suite's first table."""

    paper: str
    text: str
    suites: OneOrMore[str]
    metric: str = "ood_f1"
    kind: Literal["beats", "same"] = "beats"
    pairs: dict[str, OneOrMore[str]]


class SpeedClaim(Spec):
    """That one scorer is some times faster than another."""

    paper: str
    text: str
    suite: str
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


class Headline(Spec):
    """How a table leads the report."""

    name: str
    """That of its files."""
    title: str
    corner: str = "Method"
    marks: dict[str, OneOrMore[str]] = Field(default_factory=dict)
    """The rows that get a mark, each with the rows that the paper says it beats."""
    rivals: str = ""
    """Those rows in words."""


class ResultTable(Published):
    """A published table of results, and the suites that answer it."""

    suites: OneOrMore[str]
    headline: Headline | None = None


class DataTable(Published):
    """Published counts by data set. `with_out_of_scope` says whether sizes include such rows."""

    with_out_of_scope: bool
    counts: dict[str, dict[str, int]]


class Papers(Spec):
    """The content of `data/papers.yaml`."""

    claims: tuple[Claim, ...]
    speed_claims: tuple[SpeedClaim, ...]
    causes: tuple[Cause, ...]
    tables: tuple[ResultTable, ...]
    data: tuple[DataTable, ...]
    nearer_suites: dict[str, str]
    """For a suite, another that follows the paper more closely but has no reference run."""
    terms: tuple[str, ...]


@cache
def papers() -> Papers:
    """The papers' claims, counts and tables."""
    return Papers.model_validate(yamlfile.load(paths.DATA / "papers.yaml"))


def title(table: Published) -> str:
    """Such as `UniNL, Table 1`."""
    return f"{NAMES[table.paper]}, Table {table.table}"


def answering_suites() -> list[str]:
    """The suites that answer a published table, in the order of the tables."""
    return [suite for table in papers().tables for suite in table.suites]


def in_order(sources: Sequence[Source]) -> list[Source]:
    """The user's own suites, then those that answer the papers, and then the other studies."""
    suites = answering_suites()
    shipped = {source.manifest.name for source in sources if source.is_reference}

    def place(source: Source) -> int:
        if source.manifest.name in suites:
            return suites.index(source.manifest.name)
        return len(suites) if source.manifest.name in shipped else -1

    # The reference stands beside a run of the user's only where that is partial, so it goes first.
    return sorted(sources, key=lambda s: (place(s), s.manifest.changes, not s.is_reference))


def source_of(sources: Sequence[Source], name: str) -> Source | None:
    """The source that answers a paper for a suite: the plain one, and never one on other data.

    A finished run of a suite that is nearer to the paper takes its place.
    """

    def first(name: str | None) -> Source | None:
        fitting = (s for s in sources if s.manifest.name == name and not s.manifest.has_other_data)
        return next(fitting, None)

    own, nearer = first(name), first(papers().nearer_suites.get(name))
    return nearer if nearer and (not own or nearer.is_finished) else own
