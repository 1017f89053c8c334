"""What a report holds, and in which order."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from benchmark.report.bootstrap import bootstrap_sheet
from benchmark.report.pivot import Pivot
from benchmark.report.render.page import Opening
from benchmark.report.render.sheet import Chapter, Sheet
from benchmark.report.results import results_sheet
from benchmark.report.supplement import Supplement
from benchmark.results.recommendation import recommendation
from benchmark.results.source import Source

ON_VALIDATION = "That ranking is on validation rows, so the table's best on test may be another."


@dataclass(frozen=True)
class Report:
    """The verdicts, the papers' main tables and the user's suites, and optionally the studies."""

    sources: Sequence[Source]
    pivots: Sequence[Pivot]
    """Every table of every suite, shown or not."""
    supplement: Supplement
    include_studies: bool

    @cached_property
    def results(self) -> list[tuple[Pivot, Sheet]]:
        """The suites' tables that get a file: those shown, and those that fill a main table."""
        behind = {source.manifest.stem for source in self.supplement.behind_headline}
        return [
            (pivot, self.supplement.noted(results_sheet(pivot)))
            for pivot in self.pivots
            if self.is_shown(pivot) or pivot.source.manifest.stem in behind
        ]

    def is_shown(self, pivot: Pivot) -> bool:
        return self.include_studies or not pivot.source.is_reference

    @cached_property
    def bootstraps(self) -> list[tuple[Pivot, Sheet]]:
        """A second test for the user's own tables."""
        yours = [p for p in self.pivots if not p.source.is_reference and not p.equal_footing]
        return [(pivot, sheet) for pivot in yours if (sheet := bootstrap_sheet(pivot))]

    @cached_property
    def chapters(self) -> list[Chapter]:
        """The body of the report."""
        yours = [sheet for pivot, sheet in self.results if not pivot.source.is_reference]
        return _with_sheets(
            Chapter("What reproduced", self.supplement.verdicts, self.supplement.summary),
            Chapter("The papers' tables", self.supplement.headline),
            Chapter("Your results", yours),
        )

    @cached_property
    def studies(self) -> list[Chapter]:
        """The reference's tables in full, and how near ours come to the published ones."""
        if not self.include_studies:
            return []
        reference = [sheet for pivot, sheet in self.results if pivot.source.is_reference]
        return _with_sheets(
            Chapter("The suites in full", reference, self.supplement.terms),
            Chapter("Nearness to the papers", self.supplement.fidelity),
        )

    @cached_property
    def details(self) -> list[Chapter]:
        """What stands behind the verdicts and the tests."""
        return _with_sheets(
            Chapter("Each claim's gains", self.supplement.claims),
            Chapter("Gaps to the papers", self.supplement.gaps if self.include_studies else []),
            Chapter("A second test of your results", [sheet for _, sheet in self.bootstraps]),
        )

    @property
    def tables(self) -> list[Sheet]:
        """The sheets of the body and of the studies."""
        return [sheet for chapter in (*self.chapters, *self.studies) for sheet in chapter.sheets]

    @cached_property
    def opening(self) -> Opening:
        """The user's latest table with the recommended method, or else what reproduced."""
        yours = [s for s in self.sources if not s.is_reference and s.has_results]
        # Each run saves its suite anew, even if it trains nothing.
        if latest := max(yours, key=lambda s: s.store.saved_at(s.manifest), default=None):
            pivot, sheet = next(r for r in self.results if r[0].source.manifest is latest.manifest)
            sentences = list(recommendation(latest, latest.manifest.entries))
            if len(sentences) > 1 and pivot.table.part == "test":
                sentences.append(ON_VALIDATION)
            return Opening("Your latest result", sentences, sheet)
        heading = "What reproduced" if self.supplement.summary else "The reference results"
        return Opening(heading, self.supplement.summary, next(iter(self.tables), None))


def _with_sheets(*chapters: Chapter) -> list[Chapter]:
    return [chapter for chapter in chapters if chapter.sheets]
