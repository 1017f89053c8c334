"""Stored results set against the two papers, as a supplement to their report."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import TYPE_CHECKING, Any

from benchmark.core.spreadsheet import as_csv
from benchmark.papers import operating_points
from benchmark.papers.case_study import case_study
from benchmark.papers.claims import claim_sheets, tested_claims
from benchmark.papers.fidelity import (
    Answers,
    answering_cells,
    answers,
    data_sheet,
    fidelity_sheets,
    tables_for,
)
from benchmark.papers.gaps import gap_sheets
from benchmark.papers.headline import headline_sheets
from benchmark.papers.statements import papers, source_of
from benchmark.papers.status import MATCH, Standing, gap, standings
from benchmark.papers.verdicts import verdict_sheets
from benchmark.report.pivot import Pivot
from benchmark.report.published import Figure, published
from benchmark.report.supplement import Supplement
from benchmark.results.source import Source
from benchmark.results.statistics import spread

if TYPE_CHECKING:
    from benchmark.report.render.drawing import Picture

COLUMNS = [*Figure._fields, "published", "ours", "sd", "n", "status", "cause"]


@dataclass(frozen=True)
class Comparison:
    """Some tables against the published ones."""

    pivots: Sequence[Pivot]

    @property
    def sources(self) -> list[Source]:
        return [pivot.source for pivot in self.pivots]

    @cached_property
    def answers(self) -> Answers:
        """Our values for the published figures."""
        return answers(self.pivots)

    @cached_property
    def points(self) -> list[operating_points.Point]:
        """The operating points that the published rows imply."""
        return operating_points.operating_points(self.pivots)

    @cached_property
    def standings(self) -> dict[Figure, Standing]:
        """Each published figure's status."""
        return standings(self.pivots, self.answers, self.points)

    def supplement(self, with_headline: bool = True, with_studies: bool = True) -> Supplement:
        """All of it, as a report takes it."""
        claims = list(tested_claims(self.pivots, with_studies))
        covered = {figure.paper for figure in self.answers}
        data = [data_sheet(table) for table in papers().data if table.paper in covered]
        nearness = fidelity_sheets(self.answers, self.pivots) if with_studies else []
        cases = case_study(source_of(self.sources, "gda_table2")) if with_studies else None
        leading = [table for table in papers().tables if table.headline and with_headline]
        point_lines = operating_points.lines(self.points)
        return Supplement(
            sources=[p.source for p in self.pivots if p.source.is_reference or p.table.published],
            summary=list(self._summary()),
            verdicts=verdict_sheets(claims, self.pivots),
            headline=list(headline_sheets(self.pivots)) if with_headline else [],
            behind_headline=[own for table in leading for own in tables_for(table, self.pivots)],
            terms=papers().terms if with_headline else [],
            claims=claim_sheets(claims),
            fidelity=[*operating_points.sheets(self.points), *nearness, *data],
            gaps=gap_sheets(self.answers, self.standings),
            quoting=[cases] if cases else [],
            spreadsheets={
                "comparison.csv": as_csv(COLUMNS, self._lines()),
                "operating_points.csv": as_csv(operating_points.COLUMNS, point_lines),
            },
            draw=self.pictures,
        )

    def pictures(self) -> "Iterator[Picture]":
        """Ours against the published figures, and the papers' own. Matplotlib is slow to import."""
        from benchmark.papers.comparison_figures import comparison_figures
        from benchmark.papers.figures import paper_figures

        yield from comparison_figures(self.pivots, self.answers, self.points)
        yield from paper_figures(self.sources)

    def _summary(self) -> Iterator[str]:
        ours, standings = self.answers, self.standings
        measured = [figure for figure, values in ours.items() if values]
        if measured:
            yield f"We have measured {len(measured)} of the {len(published())} published figures."
        answering = (source for source, _ in answering_cells(self.pivots).values())
        own = {f"{s.manifest.name} from {s.origin}": None for s in answering if not s.is_reference}
        if measured and own:
            yield f"That counts {' and '.join(own)}."
        if percentages := [figure for figure in measured if not figure.is_seconds]:
            counts = Counter(standings[figure].status for figure in percentages)
            mean_gap = fmean(abs(gap(figure, ours[figure]).mean) for figure in percentages)
            yield (
                f"Of the {len(percentages)} that are percentages, {counts['matched']} are within "
                f"{MATCH:g} points, {counts['within noise']} are within seed noise, "
                f"{counts['explained']} have a cause that a stored run shows, and {counts['open']} "
                f"are open. The mean gap is {mean_gap:.1f} points."
            )

    def _lines(self) -> Iterator[dict[str, Any]]:
        """The lines of `comparison.csv`."""
        for figure, printed in published().items():
            values = self.answers.get(figure, {})
            deviation = spread(values)
            yield figure._asdict() | {
                "published": float(printed),
                "ours": round(fmean(values.values()), 4) if values else None,
                "sd": deviation and round(deviation, 4),
                "n": len(values),
                "status": self.standings[figure].status,
                "cause": self.standings[figure].cause,
            }
