"""Stored results set against the two papers, as a supplement to their report."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import TYPE_CHECKING, Any

from benchmark.core.spreadsheet import as_csv
from benchmark.papers import fidelity, operating_points, status, verdicts
from benchmark.papers.case_study import case_study
from benchmark.papers.claims import Finding, findings
from benchmark.papers.doubts import doubt_sheets
from benchmark.papers.gaps import gap_sheets, with_standings
from benchmark.papers.headline import headline_sheets
from benchmark.papers.statements import papers, source_of
from benchmark.report.pivot import Pivot
from benchmark.report.published import Figure, published
from benchmark.report.render.sheet import Sheet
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
    def answers(self) -> fidelity.Answers:
        """Our values for the published figures."""
        return fidelity.answers(self.pivots)

    @cached_property
    def points(self) -> list[operating_points.Point]:
        """The operating points that the published rows imply."""
        return operating_points.operating_points(self.pivots)

    @cached_property
    def findings(self) -> list[Finding]:
        return list(findings(self.pivots))

    @cached_property
    def trials(self) -> list[status.Trial]:
        return list(status.trials(self.pivots, self.answers))

    @cached_property
    def standings(self) -> dict[Figure, status.Standing]:
        """Each published figure's status."""
        return {f: status.standing(f, self.answers.get(f, {}), self.trials) for f in published()}

    def noted(self, sheet: Sheet) -> Sheet:
        """The sheet, with each published figure's status and cause among its details."""
        return with_standings(sheet, self.answers, self.standings, self.trials)

    def supplement(self, with_headline: bool = True, with_studies: bool = True) -> Supplement:
        """All of it, as a report takes it."""
        covered = {figure.paper for figure in self.answers}
        data = [fidelity.data_sheet(table) for table in papers().data if table.paper in covered]
        nearness = fidelity.fidelity_sheets(self.answers)
        cases = case_study(source_of(self.sources, "gda_table2")) if with_studies else None
        leading = [table for table in papers().tables if table.headline and with_headline]
        point_lines = operating_points.lines(self.points)
        return Supplement(
            sources=[p.source for p in self.pivots if p.source.is_reference or p.table.published],
            summary=list(self._summary()),
            verdicts=verdicts.verdict_sheets(self.findings, self.pivots),
            headline=list(map(self.noted, headline_sheets(self.pivots))) if with_headline else [],
            behind_headline=[
                p for table in leading for p in fidelity.tables_for(table, self.pivots)
            ],
            terms=papers().terms if with_headline else [],
            claims=[*map(verdicts.gain_sheet, self.findings), *doubt_sheets(self.pivots)],
            fidelity=[*nearness, *operating_points.sheets(self.points), *data],
            gaps=gap_sheets(self.answers, self.standings, self.trials),
            quoting=[cases] if cases else [],
            spreadsheets={
                "claims.csv": as_csv(verdicts.COLUMNS, verdicts.lines(self.findings, self.pivots)),
                "comparison.csv": as_csv(COLUMNS, self._lines()),
                "operating_points.csv": as_csv(operating_points.COLUMNS, point_lines),
            },
            draw=self.pictures,
            noted=self.noted,
        )

    def pictures(self, all_of_them: bool = True) -> "Iterator[Picture]":
        """The claims' figure, and then the others. Matplotlib is slow to import."""
        from benchmark.papers.comparison_figures import claims_figure, comparison_figures
        from benchmark.papers.figures import paper_figures

        if self.findings:
            yield claims_figure(self.findings)
        if all_of_them:
            yield from comparison_figures(self.answers)
            yield from paper_figures(self.sources)

    def _summary(self) -> Iterator[str]:
        for sheet in fidelity.fidelity_sheets(self.answers):
            listed = "; ".join(
                f"{r.name} ({r.boxes[0].text}, {r.boxes[1].text})" for r in sheet.rows
            )
            yield (
                "For each published table, our mean gap to its figures in points, and the rank "
                f"correlation of our order of the methods with its own: {listed}."
            )
        answering = (cell.source for cell in fidelity.answering_cells(self.pivots).values())
        yours = {
            f"{s.manifest.name} from {s.origin}": None for s in answering if not s.is_reference
        }
        if yours and any(self.answers.values()):
            yield f"That counts {' and '.join(yours)}."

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
