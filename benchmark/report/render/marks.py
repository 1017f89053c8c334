"""What the marks in a table mean. A table explains those that it shows, and no others."""

from collections.abc import Iterator
from typing import NamedTuple

from benchmark.report.render.sheet import BETTER, SHARED, WORSE, Sheet


class Meaning(NamedTuple):
    """One mark, explained."""

    kind: str
    """Its CSS class on the page."""
    mark: str
    """The mark in words, such as `Bold`."""
    text: str


def meanings(sheet: Sheet, with_ranks: bool = True) -> Iterator[Meaning]:
    """The marks that a sheet shows. Ranks count only in forms with bold and underlined type."""
    boxes = sheet.boxes
    ranks, marks = {box.rank for box in boxes}, {box.mark for box in boxes}
    for letter, note in sheet.notes.items():
        yield Meaning("note", f"Note {letter}", note.removesuffix("."))
    if sheet.has_published:
        yield Meaning("published", "In parentheses", "the published figure")
    for work in sorted({box.published_by for box in boxes if box.published_by}):
        yield Meaning("shared", f"Double dagger ({SHARED})", f"the same figure stands in {work}")
    if with_ranks and 1 in ranks:
        yield Meaning("best", "Bold", "our best in the column")
    if with_ranks and 2 in ranks:
        yield Meaning("second", "Underlined", "our second best")
    if BETTER in marks:
        yield Meaning("better", f"Star ({BETTER})", f"significantly better than {sheet.rivals}")
    if WORSE in marks:
        yield Meaning("worse", f"Dagger ({WORSE})", f"significantly worse than {sheet.rivals}")
    if any(box.seeds for box in boxes):
        yield Meaning("seeds", "In brackets", "the seeds that have finished")


def explanation(sheet: Sheet, with_ranks: bool = True) -> str:
    """All of a sheet's meanings, as sentences."""
    return " ".join(f"{mark}: {text}." for _, mark, text in meanings(sheet, with_ranks))
