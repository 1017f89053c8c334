"""What the two papers claim and count, and which suites answer them: `data/papers.yaml`."""

from collections.abc import Sequence
from functools import cache

from pydantic import Field

from benchmark.core import paths, yamlfile
from benchmark.core.spec import OneOrMore, Spec
from benchmark.results.source import Source
from benchmark.results.tables import Published, Selector

NAMES = {"uninl": "UniNL", "gda": "GDA paper"}


class Claim(Published):
    """A claim that in a published table, each row of `pairs` beats those listed for it."""

    text: str
    metric: str = "ood_f1"
    pairs: dict[str, OneOrMore[str]]
    needed: float = 0.0
    """The gain that it must exceed. A claim that nothing is lost has a negative one."""
    finding: str
    outcomes: str
    """The outcomes that `finding` describes: a word for each run, with +, - or ? for each view."""

    @property
    def rows(self) -> set[str]:
        return {*self.pairs, *(rival for rivals in self.pairs.values() for rival in rivals)}


class SpeedClaim(Spec):
    """A claim that one scorer is some times faster than another."""

    text: str
    suite: str
    fast: str
    rivals: dict[str, str]
    """The slower rows, each with its name in a sentence."""
    factor: float


class Rerun(Spec):
    """Stored runs of a published table that differ from our main one."""

    text: str
    suites: OneOrMore[str]
    where: Selector = Field(default_factory=dict)
    rows: dict[str, str] = Field(default_factory=dict)
    """The rows that it changes, each with its name in the suite. By default, it replaces all."""


class Cause(Rerun):
    """A way in which the paper's run may differ from ours, by its text or its authors' code."""

    tables: OneOrMore[Published]
    rule: str | None = None
    """The threshold rule that the rows take."""
    datasets: OneOrMore[str] = ()
    """The data sets whose figures it concerns. By default, all."""


class Headline(Spec):
    """How a paper's main table is shown at the start of the report."""

    name: str
    """The name of its files."""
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
    reruns: tuple[Rerun, ...] = ()


class DataTable(Published):
    """Published counts by data set. `with_out_of_scope` says whether sizes include such rows."""

    with_out_of_scope: bool
    counts: dict[str, dict[str, int]]


class Papers(Spec):
    """The content of `data/papers.yaml`."""

    claims: tuple[Claim, ...]
    speed_claim: SpeedClaim
    causes: tuple[Cause, ...]
    tables: tuple[ResultTable, ...]
    data: tuple[DataTable, ...]
    nearer_suites: dict[str, str]
    """For a suite, another that follows the paper more closely but has no reference run."""
    runs_in_words: str
    """What the names of the reruns and views mean."""
    terms: tuple[str, ...]

    def table_of(self, claim: Claim) -> ResultTable:
        return next(t for t in self.tables if (t.paper, t.table) == (claim.paper, claim.table))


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
    """The source that answers a paper for a suite: the first, but never one on other data.

    A finished run of a suite that is nearer to the paper takes its place.
    """

    def first(name: str | None) -> Source | None:
        fitting = (s for s in sources if s.manifest.name == name and not s.manifest.has_other_data)
        return next(fitting, None)

    named, nearer = first(name), first(papers().nearer_suites.get(name))
    return nearer if nearer and (not named or nearer.is_finished) else named
