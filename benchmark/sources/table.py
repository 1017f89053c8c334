"""From a table's rows to examples, whichever format the table came in."""

import re
from collections.abc import Iterable, Iterator, Mapping
from statistics import mode
from typing import Any

from benchmark.core.errors import InputError
from benchmark.sources import layouts, limits
from benchmark.sources.columns import HEADER_WITHIN, Line, Table, cell_at, filled, without_empty
from benchmark.sources.labels import label_key
from benchmark.sources.options import NO_SEPARATOR
from benchmark.sources.part_column import part_in
from benchmark.sources.source import Example, Reading, some
from benchmark.sources.values import Unreadable, as_cell

_LINE_BREAKS = ("newline", "\\n", "\n")
_BULLET = re.compile(r"^\s*(?:[-*•]|\d+[.)])\s+")


def from_lines(
    lines: Iterable[Line], place: str, reading: Reading, *, delimited: bool = False
) -> Iterator[Example]:
    """The examples of a table. In a `delimited` one, a stray separator can widen a row."""
    rows = list(without_empty(lines))
    table = layouts.arrange(rows, place, reading)
    if delimited and not reading.options.spread_texts:
        _refuse_uneven_rows(table, mode(len(cells) for _, cells in rows[:HEADER_WITHIN]))
    _check_title(table)
    return examples_in(table)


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


def examples_in(table: Table) -> Iterator[Example]:
    """The examples of a table whose layout is known."""
    options, label, beside = table.options, "", []
    inside = {*filled(table.header), *table.texts}
    has_texts: dict[str, bool] = {}
    _report_columns(table)
    for number, cells in table.body:
        if inside.isdisjoint(filled(cells)):
            beside.append(number)
            continue
        written = "" if table.label is None else cell_at(cells, table.label)
        if written.strip() or not options.fill_down:
            label = written
        part = None if table.part is None else part_in(cell_at(cells, table.part))
        row = Example(table.place, number, "", label, part=part or "train")
        found = [
            row._replace(text=text, label=table.header[c] if options.column_per_intent else label)
            for c in table.texts
            for text in _texts_in(cell_at(cells, c), options.split_cells)
        ]
        has_texts[label] = has_texts.get(label, False) or bool(found)
        # A row with no text is refused later, unless an intent may have a row to itself.
        yield from found if found or options.fill_down else [row]
    if beside:
        table.notice(f"row(s) {some(beside)} lie beside the table, and are not read")
    empty = [label for label in has_texts if label and not has_texts[label]]
    if empty and options.fill_down:
        table.notice(f"the intent(s) {some(empty)} have no texts")


def _texts_in(cell: str, separator: str | None) -> list[str]:
    if not separator or separator == NO_SEPARATOR or isinstance(cell, Unreadable):
        texts = [cell]
    elif separator in _LINE_BREAKS:
        texts = [_BULLET.sub("", line) for line in cell.splitlines()]
    else:
        texts = cell.split(separator)
    return [text for text in texts if text.strip()]


def _refuse_uneven_rows(table: Table, usual_width: int) -> None:
    width, labelled = len(table.header), table.reading.labelled
    last_read = max(*table.texts, table.label or 0)
    other_way = "if each line is one query, give the file the suffix .txt"
    if labelled:
        other_way = "if each field is a text, give --spread-texts"
    for number, cells in table.body:
        # In a row that is too wide, part of the text may have moved into an unused column.
        end = width if len(cells) <= max(width, usual_width) else last_read + 1
        if filled(cells[end:]) or (not labelled and len(cells) <= last_read):
            raise table.error(
                f"{len(cells)} fields, where the table has {width}. Put quotes around a text "
                f"that holds the separator or, {other_way}",
                number,
            )


def _check_title(table: Table) -> None:
    """A title is passed over in silence, unless it could be an example."""
    needed = {table.texts[0]}
    if table.label is not None and not table.options.no_header:
        needed.add(table.label)
    doubtful = {number: cells for number, cells in table.title if needed <= {*filled(cells)}}
    if doubtful and table.label is not None:
        labels = set(map(label_key, set(table.values(table.label)))) - {""}
        for number, cells in doubtful.items():
            if label_key(cell_at(cells, table.label)) in labels:
                problem = "this row has a label, but stands above the header"
                raise table.error(f"{problem}. Move the header to the top", number)
    if doubtful:
        table.notice(f"row(s) {some([*doubtful])} are taken for a title, and not read")


def _report_columns(table: Table) -> None:
    """Say which columns are read and which are not. A nameless one full of texts is asked about."""
    reading, options = table.reading, table.options
    if not options.split_cells:
        reading.unsplit_tables.append(table.place)
    reading.text_columns += map(table.name, table.texts)
    if table.label is not None:
        reading.label_columns.append(table.name(table.label))
    unread, beside_text, advice = table.unread(table.used()), table.texts[-1] + 1, ""
    if beside_text in unread and beside_text not in filled(table.header):
        is_mostly_filled = 2 * sum(map(bool, table.values(beside_text))) > len(table.body)
        if is_mostly_filled and not (reading.is_log or options.text_column):
            raise table.error(
                f"{table.name(beside_text)} has no name. If it holds more texts of the row's "
                "intent, give --spread-texts. If not, give it a name"
            )
        advice = ". If they hold more texts of the row's intent, give --spread-texts"
    if unread:
        table.notice(f"the column(s) {some(list(map(table.name, unread)))} are not read{advice}")
