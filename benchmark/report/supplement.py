"""What a study adds to the report of its suites."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from benchmark.report.render.sheet import Sheet
from benchmark.results.source import Source

if TYPE_CHECKING:
    from benchmark.report.render.drawing import Picture

CLAIMS_FILE = "claims.md"
CLAIMS_FIGURE = "claims"
"""The figure that stands beside the verdicts."""


@dataclass(frozen=True)
class Supplement:
    """How some results compare with published ones. Any part may be empty."""

    sources: Sequence[Source]
    """The suites that it is made from."""
    summary: Sequence[str]
    """The sentences that open a report of the reference."""
    verdicts: Sequence[Sheet]
    headline: Sequence[Sheet]
    """The papers' main tables, each in its paper's layout."""
    behind_headline: Sequence[Source]
    """The suites that fill those."""
    terms: Sequence[str]
    """A sentence on each word that a reader of the appendix needs."""
    claims: Sequence[Sheet]
    """The gains behind each verdict."""
    fidelity: Sequence[Sheet]
    gaps: Sequence[Sheet]
    quoting: Sequence[Sheet]
    """Sheets that quote a data set. Each gets a separate file, which is not for sharing."""
    spreadsheets: Mapping[str, str]
    """The text of each CSV file, by its name."""
    noted: Callable[[Sheet], Sheet]
    """Adds each published figure's status and cause to a sheet's details."""
    draw: "Callable[[bool], Iterable[Picture]]"
    """Draws the claims' figure, and the papers' other figures too if it is given True."""
