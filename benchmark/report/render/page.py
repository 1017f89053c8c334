"""The whole report as one HTML file that needs nothing beside it."""

import struct
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass

from jinja2 import Environment, PackageLoader

from benchmark.report.render import latex
from benchmark.report.render.glossary import GLOSSARY, terms_in
from benchmark.report.render.markdown import markdown, markdown_rows
from benchmark.report.render.marks import meanings
from benchmark.report.render.sheet import Chapter, Sheet
from benchmark.report.render.sheet_csv import csv_lines, sheet_csv
from benchmark.report.supplement import CLAIMS_FIGURE

FORMS = {"tex": "LaTeX", "md": "Markdown", "csv": "CSV"}
TOPICS = {
    "The leaderboard, and TEXTOIR's methods": ("leaderboard", "sum_", "top_", "textoir_"),
    "UniNL": ("uninl_", "clinc_", "timing_"),
    "The GDA paper": ("gda_", "atis_"),
    "The default detector": ("behaviour", "budget", "hint3", "languages", "large_data", "traffic"),
    "Other studies": ("",),
}
"""The groups of a long chapter's links, each with how the names of its tables start."""
MOST_UNGROUPED = 20


@dataclass(frozen=True)
class Opening:
    """What a reader sees first."""

    heading: str
    sentences: Sequence[str]
    sheet: Sheet | None


@dataclass(frozen=True)
class Image:
    """A figure as a PNG file."""

    name: str
    caption: str
    png: bytes

    @property
    def size(self) -> tuple[int, ...]:
        """Its width and height in pixels, which stand in the file's header."""
        return struct.unpack(">II", self.png[16:24])

    @property
    def address(self) -> str:
        """The file itself, as a URL."""
        return f"data:image/png;base64,{b64encode(self.png).decode()}"


def page(opening: Opening, chapters: Sequence[Chapter], images: Sequence[Image]) -> str:
    """The opening, the contents, each chapter's sheets under its heading, and the figures."""
    templates = Environment(loader=PackageLoader(__package__), autoescape=True, trim_blocks=True)
    sheets = [sheet for chapter in chapters for sheet in chapter.sheets]
    words = [*opening.sentences, *(f"{_notes(sheet)} {sheet_csv(sheet)}" for sheet in sheets)]
    return templates.get_template("page.html").render(
        opening=opening,
        chapters=chapters,
        images=images,
        beside_verdicts=[image for image in images if image.name == CLAIMS_FIGURE],
        forms=FORMS,
        exports=_exports,
        meanings=meanings,
        terms=terms_in(" ".join(words)),
        notes=_notes,
        by_topic=_by_topic,
    )


def _notes(sheet: Sheet) -> str:
    """A sheet's caption, without the parts that the page shows elsewhere."""
    return sheet.caption.replace(sheet.summary, "").replace(GLOSSARY, "")


def _by_topic(sheets: Sequence[Sheet]) -> dict[str, list[Sheet]]:
    """A chapter's sheets under their topics. A short chapter is one group, with no name."""
    groups: dict[str, list[Sheet]] = {topic: [] for topic in TOPICS}
    for sheet in sheets:
        topic = next(topic for topic, starts in TOPICS.items() if sheet.name.startswith(starts))
        groups[topic].append(sheet)
    filled = {topic: members for topic, members in groups.items() if members}
    return filled if len(sheets) > MOST_UNGROUPED and len(filled) > 1 else {"": list(sheets)}


def _exports(sheet: Sheet) -> dict[str, dict[str, object]]:
    """What the buttons copy and save, by version and file ending."""
    found = {"all": _forms(sheet, range(len(sheet.rows)))}
    if sheet.has_published:
        kept = [place for place, row in enumerate(sheet.rows) if any(b.text for b in row.boxes)]
        found["ours"] = _forms(sheet.ours_alone(), kept)
    return found


def _forms(sheet: Sheet, kept: Sequence[int]) -> dict[str, object]:
    """`kept` has the places that this version's rows have in the page's table."""
    return {
        "tex": _in_pieces(latex.table(sheet), latex.rows_of(sheet)),
        "md": _in_pieces(markdown(sheet), markdown_rows(sheet)),
        "csv": _in_pieces(sheet_csv(sheet), csv_lines(sheet)[1:]),
        "kept": list(kept),
    }


def _in_pieces(text: str, rows: Sequence[str]) -> dict[str, Sequence[str]]:
    """A table's rows and what stands around them, so that the page can save them in any order."""
    around = []
    for row in reversed(rows):
        text, _, after = text.rpartition(row)
        around.append(after)
    return {"rows": rows, "around": [text, *reversed(around)]}
