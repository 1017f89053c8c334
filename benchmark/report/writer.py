"""Putting a report together, and writing its files."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path

from benchmark.core.references import bibtex
from benchmark.core.spec import content_key
from benchmark.core.spreadsheet import as_csv
from benchmark.report import spreadsheets
from benchmark.report.bootstrap import bootstrap_sheet
from benchmark.report.folder import Content, ReportFolder
from benchmark.report.pivot import Pivot
from benchmark.report.render import latex
from benchmark.report.render.markdown import escape, markdown
from benchmark.report.render.page import Image, Opening, page
from benchmark.report.render.sheet import Sheet
from benchmark.report.results import results_sheet
from benchmark.report.supplement import Supplement
from benchmark.results.recommendation import recommendation
from benchmark.results.source import Source

log = logging.getLogger(__name__)

FIGURES, REFERENCES = "figures", "references.bib"


@dataclass(frozen=True)
class Report:
    """All that some stored suites give, and the folder that it is written to."""

    sources: Sequence[Source]
    pivots: Sequence[Pivot]
    """Every table of every suite."""
    supplement: Supplement
    out: Path

    @cached_property
    def results(self) -> list[Sheet]:
        """A sheet for each pivot."""
        return [results_sheet(pivot) for pivot in self.pivots]

    @cached_property
    def bootstraps(self) -> list[Sheet]:
        """A second test for the user's own tables."""
        own = [p for p in self.pivots if not p.source.is_reference and not p.equal_footing]
        return list(filter(None, map(bootstrap_sheet, own)))

    @property
    def tables(self) -> list[Sheet]:
        """Verdicts first, then the results, and how near they come to the published ones."""
        return [*self.supplement.verdicts, *self.results, *self.supplement.fidelity]

    @property
    def sheets(self) -> list[Sheet]:
        """The tables, and then the details behind them."""
        return [*self.tables, *self.supplement.claims, *self.supplement.gaps, *self.bootstraps]

    @cached_property
    def opening(self) -> Opening:
        """The user's latest table with the recommended method, or else what reproduced."""
        own = [source for source in self.sources if not source.is_reference and source.has_results]
        if latest := max(own, key=_last_run, default=None):
            pairs = zip(self.pivots, self.results, strict=True)
            sheet = next((sheet for pivot, sheet in pairs if pivot.source is latest), None)
            sentences = list(recommendation(latest, latest.manifest.entries))
            return Opening("Your latest result", sentences, sheet)
        heading = "What reproduced" if self.supplement.summary else "The reference results"
        return Opening(heading, self.supplement.summary, next(iter(self.tables), None))

    def write(self, *, latex: bool, csv: bool, html: bool, figures: bool) -> None:
        """Write the forms that are asked for, and remove what earlier reports left stale."""
        folder, basis = ReportFolder(self.out), self._basis()
        tables = {_sheet_basis(sheet): sheet for sheet in [*self.sheets, *self.supplement.quoting]}
        images, drawn = self._draw() if figures else ([], {})
        texts = self._markdown(images) | self._references(folder)
        if latex:
            texts["report.tex"] = self._document(images)
        if csv:
            texts |= self._spreadsheets()
        if html:
            texts["report.html"] = self._page(images)
        whole = drawn | {name: text.encode() for name, text in texts.items()}
        contents = {name: Content(data, basis) for name, data in whole.items()}
        for own_basis, sheet in tables.items() if latex else ():
            contents |= _latex_files(sheet, own_basis)
        folder.update(contents, current={basis, *tables})

    def _basis(self) -> str:
        """A hash that changes with any suite, record or table of this report."""
        suites = [source.manifest.model_dump_json() for source in self.sources]
        records = {
            result.path.name
            for source in self.sources
            for entry in source.manifest.entries
            for result in source.results(entry).values()
        }
        return content_key([suites, sorted(records), list(map(_sheet_basis, self.sheets))])

    def _draw(self) -> tuple[list[Image], dict[str, bytes]]:
        """The figures, and their PNG and PDF files. Matplotlib is slow to import, so it waits."""
        from benchmark.report.figures import table_figures
        from benchmark.report.render.drawing import house_style
        from benchmark.report.sweep_figures import sweep_figures

        images, drawn = [], {}
        pictures = chain(
            self.supplement.draw(), table_figures(self.pivots), sweep_figures(self.pivots)
        )
        with house_style():
            for picture in pictures:
                png = picture.render("png")
                drawn[f"{FIGURES}/{picture.name}.png"] = png
                drawn[f"{FIGURES}/{picture.name}.pdf"] = picture.render("pdf")
                images.append(Image(picture.name, picture.caption, png))
        return images, drawn

    def _markdown(self, images: Sequence[Image]) -> dict[str, str]:
        sheets = {
            "tables": self.tables,
            "claims": [*self.supplement.verdicts, *self.supplement.claims],
            "gaps": self.supplement.gaps,
            "bootstrap": self.bootstraps,
        }
        sheets |= {sheet.name: [sheet] for sheet in self.supplement.quoting}
        sections = {name: list(map(markdown, own)) for name, own in sheets.items()}
        sections["figures"] = [
            f"![{escape(image.name)}]({FIGURES}/{image.name}.png)\n\n{escape(image.caption)}\n"
            for image in images
        ]
        return {
            f"{name}.md": "\n".join([f"# {name.replace('_', ' ').capitalize()}\n", *own])
            for name, own in sections.items()
            if own
        }

    def _references(self, folder: ReportFolder) -> dict[str, str]:
        """A paper's folder often has a file of this name, and that one must not be replaced."""
        entries = bibtex(key for source in self.sources for key in source.manifest.references)
        if entries and folder.is_users(REFERENCES):
            log.warning("%s is your own, so it stays as it is", self.out / REFERENCES)
            return {}
        return {REFERENCES: entries} if entries else {}

    def _document(self, images: Sequence[Image]) -> str:
        included = [(f"{FIGURES}/{image.name}.pdf", image.caption) for image in images]
        return latex.document(self.sheets, included)

    def _spreadsheets(self) -> dict[str, str]:
        cells, tests = spreadsheets.cell_lines(self.sources), spreadsheets.t_test_lines(self.pivots)
        return {
            "cells.csv": as_csv(spreadsheets.CELL_COLUMNS, cells),
            "tests.csv": as_csv(spreadsheets.TEST_COLUMNS, tests),
            **self.supplement.spreadsheets,
        }

    def _page(self, images: Sequence[Image]) -> str:
        pairs = list(zip(self.pivots, self.results, strict=True))
        own = [sheet for pivot, sheet in pairs if not pivot.source.is_reference]
        chapters = {
            "Your results": own + self.bootstraps,
            "What reproduced": [*self.supplement.verdicts, *self.supplement.fidelity],
            "Reference results": [sheet for pivot, sheet in pairs if pivot.source.is_reference],
            "Each claim's comparisons": self.supplement.claims,
            "Gaps to the papers": self.supplement.gaps,
        }
        return page(self.opening, chapters, images)


def _last_run(source: Source) -> int:
    """Each run saves its suite anew, even if it trains nothing."""
    return source.store.saved_at(source.manifest)


def _sheet_basis(sheet: Sheet) -> str:
    return content_key(repr(sheet))


def _latex_files(sheet: Sheet, basis: str) -> dict[str, Content]:
    texts = {f"tables/{sheet.name}.tex": latex.table(sheet)}
    if sheet.has_published:
        texts[f"tables/ours/{sheet.name}.tex"] = latex.table_of_ours(sheet)
    return {name: Content(text.encode(), basis) for name, text in texts.items()}
