"""An Excel workbook: one sheet, or several that each hold a topic or an intent."""

import io
import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from benchmark.core.errors import InputError, first_line, unknown
from benchmark.sources import archive, limits, table
from benchmark.sources.columns import HEADER_WITHIN, Line, Table, filled, find_header
from benchmark.sources.formats import dialogflow_cx_csv
from benchmark.sources.labels import label_key
from benchmark.sources.options import listed
from benchmark.sources.source import DataFile, Example, part_of, some
from benchmark.sources.values import Unreadable, as_cell

_CONTROL_CHARACTER = re.compile(r"_x(00[01][0-9A-Fa-f])_")
_ERROR_VALUES = ("#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A")

Sheets = dict[str, list[Line]]


def read(source: DataFile) -> Iterator[Example]:
    sheets, options = _sheets(source), source.options
    chosen = _choose(sheets, source)
    source.reading.sheets += chosen
    if not options.sheet and (others := [n for n in sheets if sheets[n] and n not in chosen]):
        advice = (
            "" if options.all_sheets else ". --sheet names another, and --all-sheets joins them"
        )
        source.notice(f"only the sheet(s) {some(chosen)} are read, and not {others}{advice}")
    if len(chosen) == 1 and not options.all_sheets:
        yield from _table(sheets[chosen[0]], str(source), source)
        return
    are_parts = all(map(part_of, chosen)) and "train" in map(part_of, chosen)
    for name in chosen:
        lines, place = sheets[name], f"{source} ({name})"
        if _has_labels(lines, source):
            examples = _table(lines, place, source)
        else:
            examples = (row._replace(label=name) for row in _texts(name, sheets, place, source))
        part = part_of(name) if are_parts else None
        yield from (example._replace(part=part or example.part) for example in examples)


def _choose(sheets: Sheets, source: DataFile) -> list[str]:
    options, reading = source.options, source.reading
    for name in listed(options.sheet):
        if name not in sheets:
            raise InputError(f"{source}: {unknown('sheet', name, sheets)}")
    if options.sheet:
        return list(dict.fromkeys(listed(options.sheet)))
    with_data = [name for name, lines in sheets.items() if lines]
    if not with_data:
        raise InputError(f"{source} is empty")
    with_texts = [n for n in with_data if find_header(sheets[n], replace(reading, labelled=False))]
    with_labels = [name for name in with_data if _has_labels(sheets[name], source)]
    if options.all_sheets:
        return [name for name in with_data if name in with_texts + with_labels] or with_data
    usable = with_labels or with_texts or with_data
    if len(usable) > 1:
        raise InputError(
            f"{source}: the sheets {some(usable)} all hold data. Read them together with "
            "--all-sheets, where one with no label column is an intent, or name one with --sheet"
        )
    return usable


def _has_labels(lines: list[Line], source: DataFile) -> bool:
    if source.options.column_per_intent or source.options.no_header:
        return any(len(filled(cells)) > 1 for _, cells in lines[:HEADER_WITHIN])
    return find_header(lines, source.reading) is not None


def _table(lines: list[Line], place: str, source: DataFile) -> Iterator[Example]:
    cells = (cell for _, row in lines for cell in row)
    if dialogflow_cx_csv.is_export(find_header(lines, source.reading), cells):
        return dialogflow_cx_csv.examples_in(lines, place, source.reading)
    return table.from_lines(lines, place, source.reading)


def _texts(name: str, sheets: Sheets, place: str, source: DataFile) -> Iterator[Example]:
    """The texts of a sheet that is one intent."""
    lines = sheets[name]
    unlabelled = replace(source.reading, labelled=False)  # its notices still reach the original
    if not lines or (not source.options.no_header and find_header(lines, unlabelled)):
        return table.from_lines(lines, place, unlabelled)
    sheet = Table(place, unlabelled, lines)
    sheet.texts = sheet.used()
    if len(sheet.texts) > 1:
        raise sheet.error("no header names a text column. Name it with --text-column")
    first = lines[0][1][sheet.texts[0]]
    tops = [rows[0][1] for rows in sheets.values() if rows]
    starts_every_sheet = len(tops) > 1 and all(first in top for top in tops)
    if not source.options.no_header:
        if starts_every_sheet or label_key(first) == label_key(name):
            sheet.notice(f"{first!r} is taken for a header. --no-header reads it")
            sheet.body = lines[1:]
        else:
            sheet.notice(f"there is no header, so {first!r} is read as a text")
    return table.examples_in(sheet)


def _sheets(source: DataFile) -> Sheets:
    archive.checked_zip(source.data, source, "a workbook")
    try:
        # openpyxl warns of styles and extensions, which are not read here.
        with warnings.catch_warnings(action="ignore"):
            return _filled_rows(source)
    except InputError:
        raise
    except Exception as error:  # a workbook is a zip of XML, and each layer has its own errors
        raise InputError(f"{source} can't be read as a workbook: {first_line(error)}") from None


def _filled_rows(source: DataFile) -> Sheets:
    import openpyxl

    # A workbook gives either the formulas or their stored results, so it is opened for each.
    book, formulas = (
        openpyxl.load_workbook(io.BytesIO(source.data), read_only=True, data_only=results)
        for results in (True, False)
    )
    sheets: Sheets = {sheet.title: [] for sheet in book.worksheets}
    cell_count = size = 0
    for sheet, twin in zip(book.worksheets, formulas.worksheets, strict=True):
        sheet.reset_dimensions()  # or one far cell would pad every row out to its column
        twin.reset_dimensions()
        for number, (row, written) in enumerate(zip(sheet.rows, twin.rows, strict=True), 1):
            limits.check_rows(number, source)
            if not row:
                continue
            cell_count += len(row)
            cells = [_cell(*pair, source) for pair in zip(row, written, strict=True)]
            size += sum(map(len, cells))
            limits.check_cells(cell_count, source)
            limits.check_bytes(size, source)
            while cells and not cells[-1].strip():
                cells.pop()
            if cells:
                sheets[sheet.title].append((number, cells))
    return sheets


def _cell(result: Any, written: Any, source: DataFile) -> str:
    if result.value is None:
        # A formula whose result is the empty text has a text's type.
        if written.data_type == "f" and result.data_type == "n":
            return Unreadable(
                f"the formula in cell {written.coordinate} has never been computed. Open the "
                "workbook in a spreadsheet program, and save it"
            )
        return ""
    if written.data_type == "f" and result.value == 0 and result.data_type == "n":
        return Unreadable(
            f"the formula in cell {written.coordinate} gives 0, as one does that was never "
            "computed or reads an empty cell. Replace the formulas by their values"
        )
    if result.value in _ERROR_VALUES:
        problem = f"cell {result.coordinate} holds the error {result.value}"
        return Unreadable(problem) if source.reading.labelled else ""
    return _CONTROL_CHARACTER.sub(lambda escape: chr(int(escape[1], 16)), as_cell(result.value))
