"""Stored results set against the two papers, as a supplement to their report."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from benchmark.core.spreadsheet import as_csv
from benchmark.papers import fidelity, operating_points, status, verdicts
from benchmark.papers.answers import Answer, answering_cells
from benchmark.papers.case_study import case_study
from benchmark.papers.claims import findings
from benchmark.papers.doubts import doubt_sheets
from benchmark.papers.gaps import gap_sheets, with_standings
from benchmark.papers.headline import headline_sheets
from benchmark.papers.reruns import tables_for
from benchmark.papers.statements import papers, source_of
from benchmark.report.pivot import Pivot
from benchmark.report.published import published
from benchmark.report.render.sheet import Sheet
from benchmark.report.supplement import Supplement

if TYPE_CHECKING:
    from benchmark.report.render.drawing import Picture


class Comparison:
    """Some tables of ours against the published ones."""

    def __init__(self, pivots: Sequence[Pivot]) -> None:
        self.pivots = pivots
        self.sources = [pivot.source for pivot in pivots]
        self.cells = answering_cells(pivots)
        answers = (Answer(f, cell.values(f.metric)) for f, cell in self.cells.items())
        self.answers = {answer.figure: answer for answer in answers if answer.values}
        self.trials = list(status.trials(pivots, self.cells, self.answers))
        self.standings = {
            figure: status.standing(self.answers.get(figure, Answer(figure, {})), self.trials)
            for figure in published()
        }
        self.points = list(operating_points.points(self.cells))
        self.findings = list(findings(pivots))

    def supplement(self, with_headline: bool = True, with_studies: bool = True) -> Supplement:
        """The whole comparison, as a report takes it."""
        pivots, standings = self.pivots, self.standings.values()
        covered = {figure.paper for figure in self.cells}
        data = [fidelity.data_sheet(table) for table in papers().data if table.paper in covered]
        nearness = fidelity.fidelity_sheets(self.answers)
        main_tables = [table for table in papers().tables if table.headline and with_headline]
        return Supplement(
            sources=[p.source for p in pivots if p.source.is_reference or p.table.published],
            summary=list(self._summary(nearness)),
            verdicts=verdicts.verdict_sheets(self.findings, pivots),
            headline=list(map(self._noted, headline_sheets(main_tables, pivots))),
            behind_headline=[p.source for table in main_tables for p in tables_for(table, pivots)],
            terms=papers().terms if with_headline else [],
            claims=[*map(verdicts.gain_sheet, self.findings), *doubt_sheets(pivots)],
            fidelity=[*nearness, *operating_points.sheets(self.points), *data],
            gaps=gap_sheets(standings, self.trials),
            quoting=case_study(source_of(self.sources, "gda_table2")) if with_studies else [],
            spreadsheets={
                "claims.csv": as_csv(verdicts.COLUMNS, verdicts.lines(self.findings, pivots)),
                "comparison.csv": as_csv(status.COLUMNS, (s.line() for s in standings)),
                "operating_points.csv": as_csv(
                    operating_points.COLUMNS, (point.line() for point in self.points)
                ),
            },
            draw=self.pictures,
            noted=self._noted,
        )

    def pictures(self, all_of_them: bool = True) -> "Iterator[Picture]":
        """The claims' figure, and then the others. Matplotlib is slow to import, so it waits."""
        from benchmark.papers.figures import paper_figures
        from benchmark.papers.forest import claims_figure
        from benchmark.papers.scatter import published_against_ours

        if self.findings:
            yield claims_figure(self.findings)
        if all_of_them and self.answers:
            yield published_against_ours(self.answers)
        if all_of_them:
            yield from paper_figures(self.sources)

    def _noted(self, sheet: Sheet) -> Sheet:
        return with_standings(sheet, self.standings.values())

    def _summary(self, nearness: Sequence[Sheet]) -> Iterator[str]:
        for sheet in nearness:
            listed = (
                f"{row.name} ({row.boxes[0].text}, {row.boxes[1].text})" for row in sheet.rows
            )
            yield (
                "For each published table, our mean gap to its figures in points, and the rank "
                f"correlation of our order of the methods with its own: {'; '.join(listed)}."
            )
        if self.answers:
            yield from verdicts.runs_of_yours(cell.source for cell in self.cells.values())
