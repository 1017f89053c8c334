"""What a study adds to the report of its suites."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from benchmark.report.render.sheet import Sheet

if TYPE_CHECKING:
    from benchmark.report.render.drawing import Picture


@dataclass(frozen=True)
class Supplement:
    """How some results compare with published ones. Any part may be empty."""

    summary: Sequence[str]
    """The sentences that open a report of the reference."""
    verdicts: Sequence[Sheet]
    claims: Sequence[Sheet]
    """The comparisons behind each verdict."""
    fidelity: Sequence[Sheet]
    gaps: Sequence[Sheet]
    quoting: Sequence[Sheet]
    """Sheets that quote a data set. They get files of their own, which are not for sharing."""
    spreadsheets: Mapping[str, str]
    """The text of each CSV file, by its name."""
    draw: "Callable[[], Iterable[Picture]]"
