"""From a table's rows to examples, whichever format the table came in."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import mode
from typing import Any

from benchmark.core.errors import InputError
from benchmark.sources import layouts, limits
from benchmark.sources.columns import (
    HEADER_WITHIN,
    Line,
    Unreadable,
    as_cell,
    cell_at,
    filled,
    without_empty,
)
from benchmark.sources.labels import label_key
from benchmark.sources.layouts import Columns
from benchmark.sources.options import NO_SEPARATOR
from benchmark.sources.part_column import part_in
from benchmark.sources.source import Example, Reading, some

_LINE_BREAKS = ("newline", "\\n", "\n")
_BULLET = re.compile(r"^\s*(?:[-*•]|\d+[.)])\s+")


def from_lines(
    lines: Iterable[Line], place: str, reading: Reading, *, delimited: bool = False
) -> Iterator[Example]:
    """The examples of a table. In a `delimited` one, a stray separator can widen a row."""
    rows = list(without_empty(lines))
    columns = layouts.arrange(rows, place, reading)
    if delimited and not reading.options.spread_texts:
        _refuse_uneven_rows(columns, rows, place, reading)
    _note_title(columns, rows, place, reading)
    return from_columns(columns, place, reading)


def from_objects(
    objects: Iterable[tuple[int, Any]], place: str, reading: Reading
) -> Iterator[Example]:
    """The examples of numbered JSON objects, whose keys are the header."""
    rows = []
    for number, found in objects:
        if isinstance(found, str) and not reading.labelled:
            found = {"text": found}
        if not isinstance(found, dict):
            raise InputError(f"{place}, row {number}: expected an object with a text and a label")
        rows.append((number, found))
    header = list({key: None for _, found in rows for key in found})
    limits.check_cells(len(header) * len(rows), place)
    lines = [(number, [as_cell(found.get(key)) for key in header]) for number, found in rows]
    return from_lines([(0, header), *lines], place, reading)


def from_lists(lists: Mapping[str, list[Any]], place: str, reading: Reading) -> Iterator[Example]:
    """The examples of a table that is stored as a list for each column."""
    if len({len(values) for values in lists.values()}) > 1:
        raise InputError(f"{place}: the columns {some([*lists])} differ in length")
    limits.check_rows(max(map(len, lists.values()), default=0), place)
    rows = enumerate(zip(*lists.values(), strict=True), 1)
    lines = [(number, list(map(as_cell, row))) for number, row in rows]
    return from_lines([(0, list(lists)), *lines], place, reading)


def from_columns(columns: Columns, place: str, reading: Reading) -> Iterator[Example]:
    """The examples of a table whose layout is known."""
    options, label, last_label = reading.options, "", ""
    has_texts: dict[str, bool] = {}
    _note_columns(columns, place, reading)
    for number, cells in _without_remarks(columns, place, reading):
        if columns.label is not None:
            label = cell_at(cells, columns.label)
        if options.fill_down:
            label = last_label = label if label.strip() else last_label
        row = Example(place, number, "", label, part=_part(cells, columns))
        found = [
            row._replace(text=text, label=columns.header[c] if options.column_per_intent else label)
            for c in columns.texts
            for text in _texts_in(cell_at(cells, c), options.split_cells)
        ]
        has_texts[label] = has_texts.get(label, False) or bool(found)
        if found or options.fill_down:  # which lets an intent have a row to itself
            yield from found
        else:
            yield row
    empty = [label for label in has_texts if label and not has_texts[label]]
    if empty and options.fill_down:
        reading.notice(f"{place}: the intent(s) {some(empty)} have no texts")


def _part(cells: Sequence[str], columns: Columns) -> str:
    named = None if columns.part is None else part_in(cell_at(cells, columns.part))
    return named or "train"


def _texts_in(cell: str, separator: str | None) -> list[str]:
    if not separator or separator == NO_SEPARATOR or isinstance(cell, Unreadable):
        texts = [cell]
    elif separator in _LINE_BREAKS:
        texts = [_BULLET.sub("", line) for line in cell.splitlines()]
    else:
        texts = cell.split(separator)
    return [text for text in texts if text.strip()]


def _without_remarks(columns: Columns, place: str, reading: Reading) -> Iterator[Line]:
    """Pass over the rows that have nothing under the header, only something beside the table."""
    inside, remarks = {*filled(columns.header), *columns.texts}, []
    for number, cells in columns.body:
        if inside.isdisjoint(filled(cells)):
            remarks.append(number)
        else:
            yield number, cells
    if remarks:
        reading.notice(f"{place}: row(s) {some(remarks)} lie beside the table, and are not read")


def _refuse_uneven_rows(columns: Columns, rows: list[Line], place: str, reading: Reading) -> None:
    width = len(columns.header)
    usual_width = max(width, mode(len(cells) for _, cells in rows[:HEADER_WITHIN]))
    last_read = max(*columns.texts, columns.label or 0)
    for number, cells in columns.body:
        # In a row that is too wide, part of the text may have moved into an unused column.
        end = width if len(cells) <= usual_width else last_read + 1
        is_short = not reading.labelled and len(cells) <= last_read
        if filled(cells[end:]) or is_short:
            other_way = (
                "if each field is a text, give --spread-texts"
                if reading.labelled
                else "if each line is one query, give the file the suffix .txt"
            )
            raise InputError(
                f"{place}, row {number}: {len(cells)} fields, where the table has {width}. Put "
                f"quotes around a text that holds the separator or, {other_way}"
            )


def _note_title(columns: Columns, rows: list[Line], place: str, reading: Reading) -> None:
    """A title is passed over in silence, unless it could be an example."""
    above = [line for line in rows[:HEADER_WITHIN] if line[0] < columns.first_row]
    needed = {columns.texts[0]}
    if columns.label is not None and not reading.options.no_header:
        needed.add(columns.label)
    doubtful = {
        n: cells for n, cells in above if cells != columns.header and needed <= {*filled(cells)}
    }
    if not doubtful:
        return
    if columns.label is not None:
        labels = set(map(label_key, {cell_at(cells, columns.label) for _, cells in columns.body}))
        for number, cells in doubtful.items():
            if label_key(cell_at(cells, columns.label)) in labels - {""}:
                raise InputError(
                    f"{place}, row {number}: this row has a label, but stands above the header. "
                    "Move the header to the top"
                )
    reading.notice(f"{place}: row(s) {some([*doubtful])} are taken for a title, and not read")


def _note_columns(columns: Columns, place: str, reading: Reading) -> None:
    def name(column: int) -> str:
        return cell_at(columns.header, column).strip() or f"column {column + 1}"

    if not reading.options.split_cells:
        reading.unsplit_tables.append(place)
    reading.text_columns += map(name, columns.texts)
    if columns.label is not None:
        reading.label_columns.append(name(columns.label))
    used = {column for _, cells in columns.body for column in filled(cells)}
    unread = sorted(used - {*columns.texts, columns.label, columns.part})
    if not unread:
        return
    notice = f"{place}: the column(s) {some(list(map(name, unread)))} are not read"
    beside_text = columns.texts[-1] + 1
    if beside_text in unread and not cell_at(columns.header, beside_text).strip():
        count = sum(bool(cell_at(cells, beside_text).strip()) for _, cells in columns.body)
        if 2 * count > len(columns.body) and not (reading.is_log or reading.options.text_column):
            raise InputError(
                f"{place}: {name(beside_text)} has no name. If it holds more texts of the row's "
                "intent, give --spread-texts. If not, give it a name"
            )
        notice += ". If they hold more texts of the row's intent, give --spread-texts"
    reading.notice(notice)
