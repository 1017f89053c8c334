"""Fitting a sheet to a page at full size: texts wrap, and a wide table is cut between columns.

All lengths are points. Those of the page are a little under an 11-point, two-column A4 article's.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from benchmark.report.render.latex_text import BOLD_FOOTNOTE_SIZE, FOOTNOTE_SIZE, SCRIPT_SIZE, width
from benchmark.report.render.sheet import Box, Sheet

PAGE_WIDTH, COLUMN_WIDTH, PAGE_HEIGHT = 450.0, 219.0, 570.0
NARROWEST_TEXT = 84.0
"""A table is cut before its texts are wrapped narrower than this."""


@dataclass(frozen=True)
class Panel:
    """Some of a sheet's columns, which fit side by side. The first width is the row names'."""

    sheet: Sheet
    widths: Sequence[float]

    @property
    def width(self) -> float:
        """Of the whole panel."""
        return span(self.widths, gap_in(self.sheet))


@dataclass(frozen=True)
class _Need:
    """The widths that one column asks for, from the least to the most."""

    least: float
    unwrapped_body: float
    unwrapped_heading: float


def panels(sheet: Sheet) -> list[Panel]:
    """As few as fit the page's width. They are of like size, and keep groups whole if they can."""
    sheet = sheet.with_remarks_below_names()
    texts = [text for row in sheet.rows for text in (row.name, *row.remarks)]
    names = _need(list(map(Box, texts)), sheet.corner, "", 1)
    group_sizes = dict(sheet.groups)
    needs = [
        _need(_lines_in(sheet, place), heading, group, group_sizes.get(group, 1))
        for place, (group, heading) in enumerate(sheet.columns)
    ]
    return [
        Panel(
            sheet.with_columns(places), _widths(sheet, [names, *(needs[place] for place in places)])
        )
        for places in _cuts(sheet, needs, room=PAGE_WIDTH - names.least - gap_in(sheet))
    ]


def lines_of(box: Box, stacked: bool) -> list[Box]:
    """A box as it is set: whole, or with its spread and its seeds on lines of their own."""
    if not stacked:
        return [box]
    below = [Box("", 0, spread=box.spread), Box("", 0, seeds=box.seeds)]
    return [replace(box, spread="", seeds=""), *(own for own in below if own.spread or own.seeds)]


def _lines_in(sheet: Sheet, place: int) -> list[Box]:
    return [line for row in sheet.rows for line in lines_of(row.boxes[place], sheet.stacked)]


def gap_in(sheet: Sheet) -> float:
    """The space between two columns."""
    return 4.0 if sheet.stacked and len(sheet.columns) > 10 else 6.0


def span(widths: Sequence[float], gap: float) -> float:
    """The width of neighbouring columns, with the gaps between them."""
    return sum(widths) + gap * (len(widths) - 1)


def _need(boxes: Sequence[Box], heading: str, group: str, group_size: int) -> _Need:
    body = max(map(_box_width, boxes), default=0)
    figures = max((_box_width(box) for box in boxes if box.value is not None), default=0)
    words = [width(word) for word in heading.split()]
    words += [width(word) / group_size for word in group.split()]
    least = max(figures, min(max([body, *words]), NARROWEST_TEXT))
    return _Need(least, body, max(width(heading), width(group) / group_size))


def _box_width(box: Box) -> float:
    ours = width(box.text, BOLD_FOOTNOTE_SIZE if box.rank == 1 else FOOTNOTE_SIZE) + width(box.mark)
    if box.spread:
        ours += width(f"\N{PLUS-MINUS SIGN}{box.spread}", SCRIPT_SIZE)
    if box.seeds:
        ours += width(f" [{box.seeds}]", SCRIPT_SIZE)
    return max(ours, width(f"({box.marked_published})", SCRIPT_SIZE))


def _cuts(sheet: Sheet, needs: Sequence[_Need], room: float) -> list[list[int]]:
    """The places of each panel's columns."""

    def fits(places: Sequence[int]) -> bool:
        return span([needs[place].least for place in places], gap_in(sheet)) <= room

    def packed(blocks: Sequence[list[int]], most_blocks: int) -> list[list[int]]:
        cuts: list[list[int]] = []
        taken = 0
        for block in blocks:
            if cuts and taken < most_blocks and fits(cuts[-1] + block):
                cuts[-1], taken = cuts[-1] + block, taken + 1
            else:
                cuts, taken = [*cuts, block], 1
        return cuts

    blocks: list[list[int]] = []
    for group, run in groupby(range(len(needs)), lambda place: sheet.columns[place][0]):
        places = list(run)
        blocks += [places] if group and fits(places) else [[place] for place in places]
    fewest = packed(blocks, len(blocks))
    even = packed(blocks, math.ceil(len(blocks) / len(fewest)))
    return even if len(even) == len(fewest) else fewest


def _widths(sheet: Sheet, needs: Sequence[_Need]) -> list[float]:
    """What is left over goes first to the texts in the rows, and then to the headings."""
    widths, wishes = [need.least for need in needs], [need.unwrapped_body for need in needs]
    room = PAGE_WIDTH - gap_in(sheet) * (len(needs) - 1)
    if sheet.prose and sum(wishes) > room:  # the longer a column's sentences, the wider it is
        lacking = [max(wish - own, 0) for own, wish in zip(widths, wishes, strict=True)]
        share = (room - sum(widths)) / sum(lacking)
        return [own + share * lack for own, lack in zip(widths, lacking, strict=True)]
    widths = _widened(widths, wishes, room)
    return _widened(widths, [need.unwrapped_heading for need in needs], room)


def _widened(widths: Sequence[float], wishes: Sequence[float], room: float) -> list[float]:
    """Each column gets an equal share of the spare width, and passes on what it does not need."""
    widened = list(widths)
    modest_first = sorted(range(len(widths)), key=lambda place: wishes[place] - widths[place])
    for served, place in enumerate(modest_first):
        share = (room - sum(widened)) / (len(widths) - served)
        widened[place] += max(0, min(share, wishes[place] - widths[place]))
    return widened
