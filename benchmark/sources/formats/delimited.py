"""CSV and TSV."""

import csv
import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from statistics import mode
from typing import Any

from benchmark.core.errors import InputError
from benchmark.sources import limits, table
from benchmark.sources.columns import HEADER_WITHIN, Line, find_header, label_columns, without_empty
from benchmark.sources.source import DataFile, Example

SEPARATORS = ",;\t|"


@contextmanager
def _long_cells_allowed() -> Iterator[None]:
    """Lift the csv module's limit on a cell, which holds for the whole process, for a while."""
    before = csv.field_size_limit(limits.MAX_BYTES)
    try:
        yield
    finally:
        csv.field_size_limit(before)


@_long_cells_allowed()
def lines(source: DataFile) -> list[Line]:
    """Every row, cut into cells."""
    separator = _separator(source)
    limits.check_rows(source.most_rows, source)
    limits.check_cells(source.text.count(separator), source)
    if separator != "\t":
        quoted = list(_lines(source, delimiter=separator, strict=True))
        _refuse_swallowed_rows(quoted, separator, source)
        return quoted
    # Some TSV files use CSV's quoting. In the rest a quote is a character like any other, which
    # shows as broken quoting, or as whole rows swallowed by one cell.
    with suppress(InputError):
        quoted = list(_lines(source, delimiter="\t", strict=True))
        if not any("\t" in cell and "\n" in cell for _, cells in quoted for cell in cells):
            return quoted
    return list(_lines(source, delimiter="\t", quoting=csv.QUOTE_NONE))


def header(source: DataFile) -> Line | None:
    """The row that names the columns, found without reading the rest."""
    return find_header(top_rows(source), source.reading)


def top_rows(source: DataFile) -> list[Line]:
    """The first rows, cut into cells."""
    return _top(source, _separator(source))


def read(source: DataFile) -> Iterator[Example]:
    return table.from_lines(lines(source), str(source), source.reading, delimited=True)


def _separator(source: DataFile) -> str:
    """The one under which there is a header, or else the one that cuts the rows most evenly."""
    tops = {separator: _top(source, separator) for separator in SEPARATORS}
    if not (source.options.no_header or source.options.column_per_intent):
        header_rows = {
            separator: found[0]
            for separator, top in tops.items()
            if (found := find_header(top, source.reading)) and len(found[1]) > 1
        }
        if header_rows:
            return min(header_rows, key=header_rows.__getitem__)
        if find_header(tops[","], source.reading):  # a log of one column
            return "\t" if source.suffix == ".tsv" else ","

    def evenness(separator: str) -> tuple[int, int]:
        widths = [len(cells) for _, cells in tops[separator] if len(cells) > 1]
        return len(widths), widths.count(mode(widths)) if widths else 0

    # On a tie, take the one that is rarer within texts.
    candidates = [separator for separator in "\t;,|" if separator != source.options.split_cells]
    return max(candidates, key=evenness)


@_long_cells_allowed()
def _top(source: DataFile, separator: str) -> list[Line]:
    """The first rows. Broken quoting is let through, since the separator may be the wrong one."""
    start = io.StringIO(source.text[:1_000_000], newline="")
    rows = enumerate(csv.reader(start, delimiter=separator, skipinitialspace=True), 1)
    return list(islice(without_empty(rows), HEADER_WITHIN))


def _refuse_swallowed_rows(rows: list[Line], separator: str, source: DataFile) -> None:
    """Two stray quotes are valid CSV, and make one cell of all the rows between them."""
    if source.options.no_header and rows:
        width = mode(len(cells) for _, cells in rows)
        columns = [*range(width)] if width == 2 else []
    elif found := find_header(rows, source.reading):
        width, columns = len(found[1]), label_columns(found[1], source.options)[:1]
    else:
        return
    for column in columns:
        labels = {cells[column].strip() for _, cells in rows if len(cells) == width} - {""}
        for number, cells in rows:
            inner = [line.split(separator) for line in separator.join(cells).splitlines()]
            if sum(len(row) == width and row[column].strip() in labels for row in inner) > 1:
                raise InputError(
                    f"{source}, row {number}: a quote opens here and closes {len(inner) - 1} "
                    "line(s) down, with labelled rows inside it. Remove the stray quotes or, if "
                    "this is one text, save the data as JSON Lines"
                )


def _lines(source: DataFile, **dialect: Any) -> Iterator[Line]:
    reader = csv.reader(io.StringIO(source.text, newline=""), skipinitialspace=True, **dialect)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            yield number, cells
    except csv.Error:
        problem = "a quote is out of place or never closed"
        raise InputError(f"{source}, row {number + 1}: {problem}") from None
