"""Sheets as Markdown, for a git host, and as plain text, for a terminal."""

import re
import textwrap

from tabulate import tabulate

from benchmark.core.terminal import inert, one_line
from benchmark.report.render.marks import explanation
from benchmark.report.render.sheet import Box, Row, Sheet

LONGEST_TEXT = 1000
# An underscore within a word starts no emphasis, so `rent_a_bike` can stay as it is.
_SPECIAL = re.compile(r"[\\`*\[\]<>|~&$]|(?<![^\W_])_|_(?![^\W_])")


def escape(text: str) -> str:
    """Markdown that shows the text, on one line."""
    return _SPECIAL.sub(r"\\\g<0>", re.sub(r"\s+", " ", text))


def markdown(sheet: Sheet) -> str:
    """A section: the title, the table, what its marks mean, and the caption."""
    headings = [escape(sheet.corner), *(escape(" ".join(column)) for column in sheet.columns)]
    rows = [[_markdown_name(row), *map(_markdown_box, row.boxes)] for row in sheet.rows]
    table = tabulate(rows, headings, "pipe", disable_numparse=True)
    parts = [f"## {escape(sheet.title)}", table, escape(explanation(sheet)), escape(sheet.caption)]
    return "\n\n".join(filter(None, parts)) + "\n"


def markdown_rows(sheet: Sheet) -> list[str]:
    """Each row's line, as `markdown` has it."""
    return [line for line in markdown(sheet).split("\n") if line.startswith("|")][2:]


def plain(sheet: Sheet, short: bool = False) -> str:
    """The same for a terminal, which has no bold or underlined type. `short` cuts the caption."""
    caption = sheet.short_caption if short else sheet.caption
    words = inert(f"{caption} {explanation(sheet, with_ranks=False)}")
    return f"{plain_title(sheet)}\n\n{plain_table(sheet)}\n\n{textwrap.fill(words, 100)}\n"


def plain_title(sheet: Sheet) -> str:
    """With the name of the column group, if all columns are in one."""
    lone = sheet.groups[0][0] if len(sheet.groups) == 1 else ""
    return _harmless(sheet.title if lone in sheet.title else f"{sheet.title}: {lone}")


def plain_table(sheet: Sheet, heading_width: int = LONGEST_TEXT) -> str:
    """The table alone. A heading wraps between words where it is wider than `heading_width`."""
    headings = []
    for group, heading in sheet.columns:
        lines = textwrap.wrap(_harmless(heading), heading_width, break_long_words=False)
        headings.append("\n".join([_harmless(group), *lines] if len(sheet.groups) > 1 else lines))
    rows = [
        [_harmless(row.name), *(_harmless(box.text + _trimmings(box)) for box in row.boxes)]
        for row in sheet.rows
    ]
    widest = 40 if sheet.prose else None
    return tabulate(rows, [sheet.corner, *headings], disable_numparse=True, maxcolwidths=widest)


def _harmless(text: str) -> str:
    return one_line(text, LONGEST_TEXT)


def link_to(title: str, text: str = "", file: str = "") -> str:
    """A link to the section of that title, under the anchor that a git host gives it."""
    anchor = re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
    return f"[{escape(text or title)}]({file}#{anchor})"


def _markdown_name(row: Row) -> str:
    return link_to(row.link.title, row.name, row.link.file) if row.link else escape(row.name)


def _markdown_box(box: Box) -> str:
    text = escape(box.text)
    if box.rank == 1:
        text = f"**{text}**"
    if box.rank == 2:
        text = f"<ins>{text}</ins>"
    return text + escape(_trimmings(box))


def _trimmings(box: Box) -> str:
    spread = f" \N{PLUS-MINUS SIGN} {box.spread}" if box.spread else ""
    seeds = f" [{box.seeds} seeds]" if box.seeds else ""
    published = f" ({box.marked_published})" if box.published else ""
    return spread + box.mark + seeds + published
