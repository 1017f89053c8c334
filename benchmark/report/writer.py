"""Writing a report's files."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from benchmark.core.references import bibtex
from benchmark.core.spec import content_key
from benchmark.core.spreadsheet import as_csv
from benchmark.report import spreadsheets
from benchmark.report.contents import Report
from benchmark.report.folder import Content, ReportFolder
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
    images, contents = _draw(report) if figures else ([], {})
    texts = _markdown(report, images) | _references(report, folder)
    if latex:
        texts["report.tex"] = _document(report, images)
        contents |= _latex_tables(report)
    if csv:
        texts |= _spreadsheets(report)
    if html:
        chapters = [*report.chapters, *report.studies, *report.details]
        texts["report.html"] = page(report.opening, chapters, images)
    contents |= _made_from([*_fingerprints(report.sources), *_headline(report)], texts)
    folder.update(contents, current={*_fingerprints(stored), *_headline(report)})


def _fingerprints(sources: Iterable[Source]) -> list[str]:
    return sorted({source.fingerprint for source in sources})


def _headline(report: Report) -> list[str]:
    """A fingerprint of which suites fill the headline tables, if the report has any."""
    behind = _fingerprints(pivot.source for pivot in report.supplement.behind_headline)
    return [f"(headline):{content_key(behind)}"] if behind else []


def _made_from(fingerprints: Sequence[str], files: Mapping[str, str | bytes]) -> dict[str, Content]:
    basis = " ".join(fingerprints)
    return {
        name: Content(data.encode() if isinstance(data, str) else data, basis)
        for name, data in files.items()
    }


def _draw(report: Report) -> tuple[list[Image], dict[str, Content]]:
    """The figures, and their PNG and PDF files. Matplotlib is slow to import, so it waits."""
    shown = list(filter(report.is_shown, report.pivots))
    if not shown and not report.supplement.verdicts:
        return [], {}
    from benchmark.report.figures import table_figures
    from benchmark.report.render.drawing import house_style
    from benchmark.report.sweep_figures import sweep_figures

    images: list[Image] = []
    contents: dict[str, Content] = {}
    by_sources = [(report.supplement.sources, report.supplement.draw(report.include_studies))]
    for draw in (table_figures, sweep_figures):
        by_sources += [([pivot.source], draw([pivot])) for pivot in shown]
    with house_style():
        for sources, pictures in by_sources:
            for picture in pictures:
                png, stem = picture.render("png"), f"{FIGURES}/{picture.name}"
                files = {f"{stem}.png": png, f"{stem}.pdf": picture.render("pdf")}
                contents |= _made_from(_fingerprints(sources), files)
                images.append(Image(picture.name, picture.caption, png))
    return images, contents


def _markdown(report: Report, images: Sequence[Image]) -> dict[str, str]:
    supplement = report.supplement
    sheets = {
        CLAIMS_FILE: supplement.claims,
        "gaps.md": supplement.gaps,
        "bootstrap.md": [sheet for _, sheet in report.bootstraps],
    }
    sheets |= {f"{sheet.name}.md": [sheet] for sheet in supplement.quoting}
    sections = {name: list(map(markdown, own)) for name, own in sheets.items()}
    sections["tables.md"] = list(_tables_in_markdown(report))
    sections["figures.md"] = [
        f"![{escape(image.name)}]({FIGURES}/{image.name}.png)\n\n{escape(image.caption)}\n"
        for image in images
    ]
    return {
        name: "\n".join([f"# {Path(name).stem.replace('_', ' ').capitalize()}\n", *own])
        for name, own in sections.items()
        if own
    }


def _tables_in_markdown(report: Report) -> Iterator[str]:
    for chapter in (*report.chapters, *report.studies):
        if report.supplement.headline and chapter in report.studies:
            yield f"# Appendix: {escape(chapter.title.lower())}\n"
            yield "".join(f"- {link_to(sheet.title)}\n" for sheet in chapter.sheets)
        yield from (f"{escape(sentence)}\n" for sentence in chapter.sentences)
        yield from map(markdown, chapter.sheets)


def _references(report: Report, folder: ReportFolder) -> dict[str, str]:
    """A paper's folder often has a file of this name, and that one must not be replaced."""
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


def _latex_tables(report: Report) -> dict[str, Content]:
    supplement = report.supplement
    added = [*supplement.verdicts, *supplement.headline, *supplement.quoting]
    if report.include_studies:
        added += [*supplement.fidelity, *supplement.claims, *supplement.gaps]
    contents: dict[str, Content] = {}
    fingerprints = [*_fingerprints(supplement.sources), *_headline(report)]
    for sheet in added:
        contents |= _made_from(fingerprints, _latex_files(sheet))
    for pivot, sheet in (*report.results, *report.bootstraps):
        contents |= _made_from([pivot.source.fingerprint], _latex_files(sheet))
    return contents


def _latex_files(sheet: Sheet) -> dict[str, str]:
    texts = {f"tables/{sheet.name}.tex": tex.table(sheet)}
    if sheet.has_published:
        texts[f"tables/ours/{sheet.name}.tex"] = tex.table_of_ours(sheet)
    return texts


def _spreadsheets(report: Report) -> dict[str, str]:
    """They cover every suite, shown or not."""
    cells = list(spreadsheets.cell_lines(report.sources))
    tests = spreadsheets.t_test_lines(report.pivots)
    return {
        "cells.csv": as_csv(spreadsheets.cell_columns(cells), cells),
        "tests.csv": as_csv(spreadsheets.TEST_COLUMNS, tests),
        **report.supplement.spreadsheets,
    }
