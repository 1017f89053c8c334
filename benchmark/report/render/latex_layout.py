"""Fitting a sheet to a page at full size: a wide table is cut between its columns.

LaTeX wraps each text in the width that it gets here. Scaling would be simpler, but it would set
the widest tables in 5-point type. All lengths are points. Those of the page are a little under an
11-point, two-column A4 article's.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from benchmark.report.render.latex_text import width
from benchmark.report.render.sheet import Box, Sheet

PAGE_WIDTH, COLUMN_WIDTH, PAGE_HEIGHT = 448.0, 217.0, 580.0
BOLD, SMALL = 1.15, 0.91
"""The widths of bold and of small type, as multiples of the plain one."""
MARGIN = 2.0
"""A word in a heading may be this much wider than its estimate."""
NARROWEST_TEXT = 84.0
"""A table is cut before its texts are wrapped narrower than this."""


@dataclass(frozen=True)
class Panel:
    """Some of a sheet's columns, which fit side by side. The first width is the row names'."""

    sheet: Sheet
    widths: Sequence[float]


def panels(sheet: Sheet) -> list[Panel]:
    """As few as fit the page's width. Spreads go below their figures if that saves a panel."""
    sheet = sheet.with_remarks_beside_names()
    return min(_panels(sheet), _panels(replace(sheet, stacked=True)), key=len)


def span(widths: Sequence[float], sheet: Sheet) -> float:
    """The width of neighbouring columns, with the gaps between them."""
    return sum(widths) + gap_in(sheet) * (len(widths) - 1)


def gap_in(sheet: Sheet) -> float:
    """The space between two columns."""
    return 4.0 if sheet.stacked else 6.0


def _panels(sheet: Sheet) -> list[Panel]:
    """A column group stays whole, unless it is too wide for a panel of its own."""

    def fits(places: Sequence[int]) -> bool:
        return span(_least_widths(sheet.with_columns(places)), sheet) <= PAGE_WIDTH

    cuts: list[list[int]] = []
    for group, run in groupby(range(len(sheet.columns)), lambda place: sheet.columns[place][0]):
        places = list(run)
        for block in [places] if group and fits(places) else [[place] for place in places]:
            if cuts and fits(cuts[-1] + block):
                cuts[-1] += block
            else:
                cuts.append(block)
    return [Panel(part, _widths(part)) for part in map(sheet.with_columns, cuts)]


def _widths(sheet: Sheet) -> list[float]:
    """What the page has to spare goes first to the texts in the rows, and then to the headings."""
    widths = _least_widths(sheet)
    of_rows = [_widest(boxes, sheet) for boxes in _columns(sheet)]
    of_headings = [width(sheet.corner), *(width(heading) for _, heading in sheet.columns)]
    for wishes in (of_rows, of_headings):
        lacking = [max(wish - given, 0) for wish, given in zip(wishes, widths, strict=True)]
        share = min(1, (PAGE_WIDTH - span(widths, sheet)) / (sum(lacking) or 1))
        widths = [given + share * lack for given, lack in zip(widths, lacking, strict=True)]
    return widths


def _least_widths(sheet: Sheet) -> list[float]:
    """A figure never wraps. A heading may take two lines, and a long text may take more."""
    headings, group_sizes = [("", sheet.corner), *sheet.columns], dict(sheet.groups)
    widths = []
    for (group, heading), boxes in zip(headings, _columns(sheet), strict=True):
        texts = [_widest(boxes, sheet), width(heading) / 2]
        texts += [width(word) + MARGIN for word in heading.split()]
        texts += [width(word) / group_sizes[group] for word in group.split()]
        figures = _widest([box for box in boxes if box.value is not None], sheet)
        widths.append(max(figures, min(max(texts), NARROWEST_TEXT)))
    return widths


def _columns(sheet: Sheet) -> list[list[Box]]:
    """The boxes of each column. The first has the rows' names and remarks."""
    names = [Box(text) for row in sheet.rows for text in (row.name + row.letters, *row.remarks)]
    places = range(len(sheet.columns))
    return [names, *([row.boxes[place] for row in sheet.rows] for place in places)]


def _widest(boxes: Sequence[Box], sheet: Sheet) -> float:
    """The width of the longest line in these boxes, if none is wrapped."""
    lines: list[float] = []
    for box in boxes:
        figure = width(box.text) * (BOLD if box.rank == 1 else 1) + width(box.mark)
        spread = SMALL * width(box.spread and f"\N{PLUS-MINUS SIGN}{box.spread}")
        seeds = SMALL * width(box.seeds and f" [{box.seeds}]")
        lines += [figure, spread, seeds] if sheet.stacked else [figure + spread + seeds]
        lines.append(SMALL * width(f"({box.marked_published})"))
    return max(lines, default=0)
