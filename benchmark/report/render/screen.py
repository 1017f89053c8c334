"""The opening of a report on one screen of a terminal."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace

from benchmark.core.terminal import one_line
from benchmark.report.render.markdown import LONGEST_TEXT, plain_table, plain_title
from benchmark.report.render.marks import explanation
from benchmark.report.render.sheet import Row, Sheet

MOST_ROWS = 10
NAME_WIDTH, HEADING_WIDTH = 36, 4


def screen(sheet: Sheet | None, sentences: Sequence[str], width: int) -> str:
    """A table cut down to the terminal's width, if there is one, and some sentences below it."""
    parts = [_table(sheet, width)] if sheet else []
    return "\n\n".join([*parts, "\n".join(_fill(sentence, width) for sentence in sentences)])


def _table(sheet: Sheet, width: int) -> str:
    """A table that is too wide loses its standard deviations first, and then its last columns."""
    rows = [Row(one_line(row.name, NAME_WIDTH), row.boxes) for row in sheet.rows[:MOST_ROWS]]
    shown = replace(sheet, rows=rows)
    left_out = [f"{len(sheet.rows) - len(rows)} row(s)"] if len(sheet.rows) > len(rows) else []
    if not _fits(shown, width) and any(box.spread for box in shown.boxes):
        rows = [Row(row.name, [replace(box, spread="") for box in row.boxes]) for row in rows]
        shown = replace(shown, rows=rows)
        left_out.append("the SDs")
    while not _fits(shown, width) and len(shown.columns) > 1:
        shown = shown.with_columns(range(len(shown.columns) - 1))
    if len(shown.columns) < len(sheet.columns):
        left_out.append(f"{len(sheet.columns) - len(shown.columns)} column(s)")
    words = [shown.short_caption, explanation(shown, with_ranks=False)]
    if left_out:
        words.append(f"The files also have {' and '.join(left_out)}.")
    title = _fill(plain_title(shown), width)
    return "\n".join([title, plain_table(shown, HEADING_WIDTH), _fill(" ".join(words), width)])


def _fits(sheet: Sheet, width: int) -> bool:
    return max(map(len, plain_table(sheet, HEADING_WIDTH).splitlines())) <= width


def _fill(text: str, width: int) -> str:
    """A path stays whole, so that it can be copied."""
    text = one_line(text, LONGEST_TEXT)
    return textwrap.fill(text, width, break_long_words=False, break_on_hyphens=False)
