"""Writing a report's files."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from benchmark.core.references import bibtex
from benchmark.core.spec import content_key
from benchmark.core.spreadsheet import as_csv
from benchmark.report import spreadsheets
from benchmark.report.contents import Report
from benchmark.report.folder import ReportFolder
from benchmark.report.render import latex as tex
from benchmark.report.render.markdown import escape, link_to, markdown
from benchmark.report.render.page import Image, page
from benchmark.report.render.sheet import Sheet
from benchmark.report.supplement import CLAIMS_FIGURE, CLAIMS_FILE
from benchmark.results.source import Source

log = logging.getLogger(__name__)

FIGURES, REFERENCES = "figures", "references.bib"


def write(
    report: Report,
    out: Path,
    stored: Sequence[Source],
    *,
    latex: bool,
    csv: bool,
    html: bool,
    figures: bool,
) -> None:
    """Write the forms that are asked for, and remove what no longer fits the `stored` suites."""
    folder = ReportFolder(out)
    images = _add_figures(report, folder) if figures else []
    texts = _markdown(report, images) | _references(report, folder)
    if latex:
        texts["report.tex"] = _document(report, images)
        _add_latex_tables(report, folder)
    if csv:
        texts |= _spreadsheets(report)
    if html:
        chapters = [*report.chapters, *report.studies, *report.details]
        texts["report.html"] = page(report.opening, chapters, images)
    folder.add(texts, [*_fingerprints(report.sources), *_headline_fingerprint(report)])
    folder.commit(current={*_fingerprints(stored), *_headline_fingerprint(report)})


def _fingerprints(sources: Iterable[Source]) -> list[str]:
    return sorted({source.fingerprint for source in sources})


def _headline_fingerprint(report: Report) -> list[str]:
    """It changes when another suite comes to fill a main table. Without such tables it is empty."""
    behind = _fingerprints(report.supplement.behind_headline)
    return [f"(headline):{content_key(behind)}"] if behind else []


def _add_figures(report: Report, folder: ReportFolder) -> list[Image]:
    """Draw each figure as PNG and PDF. Matplotlib is slow to import, so it is imported here."""
    from benchmark.report.figures import table_figures
    from benchmark.report.render.drawing import house_style
    from benchmark.report.sweep_figures import sweep_figures

    images = []
    shown = [pivot for pivot in report.pivots if report.is_shown(pivot) and not pivot.equal_footing]
    by_sources = [(report.supplement.sources, report.supplement.draw(report.include_studies))]
    for draw in (table_figures, sweep_figures):
        by_sources += [([pivot.source], draw(pivot)) for pivot in shown]
    with house_style():
        for sources, pictures in by_sources:
            for picture in pictures:
                png, stem = picture.render("png"), f"{FIGURES}/{picture.name}"
                files = {f"{stem}.png": png, f"{stem}.pdf": picture.render("pdf")}
                folder.add(files, _fingerprints(sources))
                images.append(Image(picture.name, picture.caption, png))
    return images


def _markdown(report: Report, images: Sequence[Image]) -> dict[str, str]:
    supplement = report.supplement
    sheets = {
        CLAIMS_FILE: supplement.claims,
        "gaps.md": supplement.gaps,
        "bootstrap.md": [sheet for _, sheet in report.bootstraps],
    }
    sheets |= {f"{sheet.name}.md": [sheet] for sheet in supplement.quoting}
    sections = {name: list(map(markdown, in_file)) for name, in_file in sheets.items()}
    sections["tables.md"] = list(_tables_in_markdown(report))
    sections["figures.md"] = [
        f"![{escape(image.name)}]({FIGURES}/{image.name}.png)\n\n{escape(image.caption)}\n"
        for image in images
    ]
    return {
        name: "\n".join([f"# {Path(name).stem.replace('_', ' ').capitalize()}\n", *parts])
        for name, parts in sections.items()
        if parts
    }


def _tables_in_markdown(report: Report) -> Iterator[str]:
    for chapter in (*report.chapters, *report.studies):
        if report.supplement.headline and chapter in report.studies:
            yield f"# Appendix: {escape(chapter.title.lower())}\n"
            yield "".join(f"- {link_to(sheet.title)}\n" for sheet in chapter.sheets)
        yield from (f"{escape(sentence)}\n" for sentence in chapter.sentences)
        yield from map(markdown, chapter.sheets)


def _references(report: Report, folder: ReportFolder) -> dict[str, str]:
    """The bibliography, unless the user has a file of that name, as a paper's folder often does."""
    entries = bibtex(key for pivot, _ in report.results for key in pivot.source.manifest.references)
    if entries and folder.is_users(REFERENCES):
        log.warning("%s is your own, so it stays as it is", folder.root / REFERENCES)
        return {}
    return {REFERENCES: entries} if entries else {}


def _document(report: Report, images: Sequence[Image]) -> str:
    included = {image.name: (f"{FIGURES}/{image.name}.pdf", image.caption) for image in images}
    leading = [included.pop(CLAIMS_FIGURE)] if CLAIMS_FIGURE in included else []
    appendix = [*report.studies, *report.details] if report.include_studies else []
    if report.supplement.headline:
        return tex.document(report.chapters, appendix, list(included.values()), leading)
    return tex.document([*report.chapters, *appendix], [], list(included.values()), leading)


def _add_latex_tables(report: Report, folder: ReportFolder) -> None:
    supplement = report.supplement
    added = [*supplement.verdicts, *supplement.headline, *supplement.quoting]
    if report.include_studies:
        added += [*supplement.fidelity, *supplement.claims, *supplement.gaps]
    fingerprints = [*_fingerprints(supplement.sources), *_headline_fingerprint(report)]
    for sheet in added:
        folder.add(_latex_files(sheet), fingerprints)
    for pivot, sheet in (*report.results, *report.bootstraps):
        folder.add(_latex_files(sheet), [pivot.source.fingerprint])


def _latex_files(sheet: Sheet) -> dict[str, str]:
    versions = [sheet, sheet.ours_alone()] if sheet.has_published else [sheet]
    return {f"tables/{version.name}.tex": tex.table(version) for version in versions}


def _spreadsheets(report: Report) -> dict[str, str]:
    """The CSV files, which cover every suite, shown or not."""
    cells = list(spreadsheets.cell_lines(report.sources))
    tests = spreadsheets.t_test_lines(report.pivots)
    return {
        "cells.csv": as_csv(spreadsheets.cell_columns(cells), cells),
        "tests.csv": as_csv(spreadsheets.TEST_COLUMNS, tests),
        **report.supplement.spreadsheets,
    }
