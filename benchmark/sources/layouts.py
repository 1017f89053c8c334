"""How a table is laid out: where its rows start, and what each column holds."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile

from benchmark.core.errors import InputError, unknown
from benchmark.core.spreadsheet import unguarded
from benchmark.sources import label_column, part_column, speakers
from benchmark.sources.columns import (
    HEADER_WITHIN,
    LABEL_NAMES,
    SUGGESTED,
    Line,
    aside_columns,
    cell_at,
    filled,
    find_header,
    further_text_columns,
    label_columns,
    text_columns,
)
from benchmark.sources.labels import is_declared_intent
from benchmark.sources.layout_advice import naming_flags, no_header_error
from benchmark.sources.options import ReadOptions, folded, listed
from benchmark.sources.source import Reading, some


@dataclass(frozen=True)
class Columns:
    """What a table's columns hold, and the rows under its header."""

    header: Sequence[str]
    """Each column's name. Without a header, that is its position."""
    body: list[Line]
    texts: list[int]
    label: int | None
    part: int | None = None
    """The column that says which rows train, validate and test."""
    first_row: int = 0
    """The number of the first row under the header, even if that is a bot's turn."""


def arrange(lines: list[Line], place: str, reading: Reading) -> Columns:
    """The columns of a table with no empty rows, as the options describe it."""
    if not lines:
        raise InputError(f"{place} is empty")
    if reading.options.column_per_intent:
        return _column_per_intent(lines, place, reading)
    columns = (_by_position if reading.options.no_header else _by_name)(lines, place, reading)
    read = (*columns.texts, columns.label, columns.part)
    unread = [column for column in range(len(columns.header)) if column not in read]
    body = speakers.users_rows(columns.header, columns.body, unread, place, reading)
    return replace(columns, body=body, first_row=columns.body[0][0] if columns.body else 0)


def _by_name(lines: list[Line], place: str, reading: Reading) -> Columns:
    options, found = reading.options, find_header(lines, reading)
    if found is None:
        raise no_header_error(lines[:HEADER_WITHIN], place, reading)
    start, header = found
    body = list(
        _without_headers([line for line in lines if line[0] > start], header, place, reading)
    )
    labels = [label_column.by_name(header, body, place, reading)] if reading.labelled else []
    is_a_review = SUGGESTED in map(folded, header) and not options.fill_down
    if labels and is_a_review and folded(header[labels[0]]) != SUGGESTED:
        body = _reviewed(header, body, labels[0], place, reading)
    texts = [column for column in text_columns(header, options) if column not in labels]
    for name in listed(options.text_column):
        if folded(name) not in [folded(header[column]) for column in texts]:
            raise InputError(f"{place}: {unknown('text column', name, header)}")
    others = [column for column in range(len(header)) if column not in (*texts, *labels)]
    part = part_column.find(header, body, others, place) if reading.labelled else None
    if options.spread_texts:
        texts = [own for own in _spread(header, body, texts, labels, options) if own != part]
    else:
        _refuse_further_texts(header, body, texts, place, options)
    if not texts:
        raise InputError(f"{place}: no column is left for the text. Name it with --text-column")
    return Columns(header, body, texts, labels[0] if labels else None, part)


def _reviewed(
    header: Sequence[str], body: list[Line], label: int, place: str, reading: Reading
) -> list[Line]:
    """The rows of `review`'s file that someone has filled in, without their suggestions."""
    suggested = list(map(folded, header)).index(SUGGESTED)
    reviewed: list[Line] = [
        (number, ["" if at == suggested else unguarded(cell) for at, cell in enumerate(cells)])
        for number, cells in body
        if cell_at(cells, label).strip()
    ]
    if not reviewed:
        raise InputError(f"{place}: the column {header[label]!r} is empty. Fill it in first")
    if skipped := len(body) - len(reviewed):
        reading.notice(f"{place}: {skipped} row(s) have no {header[label]}, and are left out")
    return reviewed


def _without_headers(
    body: list[Line], header: Sequence[str], place: str, reading: Reading
) -> Iterator[Line]:
    """Files that were pasted together each bring a header, which is no row."""
    if not reading.labelled:
        return (line for line in body if line[1] != header)

    def roles(cells: Sequence[str], options: ReadOptions) -> tuple[list[int], list[int]]:
        return text_columns(cells, options), label_columns(cells, options)

    def is_header(number: int, cells: Sequence[str]) -> bool:
        if cells == header:
            return True
        if _is_usual_header(cells):
            found = roles(cells, ReadOptions())
        elif folded(cell_at(cells, expected[1][0])) == folded(header[expected[1][0]]):
            found = roles(cells, reading.options)
            if not all(found):
                return False
        else:
            return False
        if found != expected:
            raise InputError(
                f"{place}, row {number}: another header starts here, with another order of columns "
                "or separator. Keep the two tables in two files, and give each its own --data"
            )
        return True

    expected = roles(header, reading.options)
    return (line for line in body if not is_header(*line))


def _is_usual_header(cells: Sequence[str]) -> bool:
    """Whether a row has the usual names of a text and a label, with whichever separator."""
    if len(filled(cells)) == 1:
        cells = re.split("[,;\t|]", "".join(cells))
    names = {cell.strip().casefold() for cell in cells}
    return not names.isdisjoint(LABEL_NAMES) and bool(text_columns(cells, ReadOptions()))


def _refuse_further_texts(
    header: Sequence[str], body: list[Line], texts: list[int], place: str, options: ReadOptions
) -> None:
    """Unless the user has named the text's column, no other may look like one."""
    if not options.text_column:
        further = further_text_columns(header)
        texts = texts + [own for own in further if any(cell_at(row, own) for _, row in body)]
    if len(texts) > max(1, len(listed(options.text_column))):
        names = " and ".join(repr(header[column]) for column in texts[:12])
        raise InputError(
            f"{place}: the columns {names} could each be the text. Name one with --text-column, "
            "or read them all with --spread-texts"
        )


def _spread(
    header: Sequence[str],
    body: list[Line],
    texts: list[int],
    labels: list[int],
    options: ReadOptions,
) -> list[int]:
    """The columns named as texts and the nameless ones after them, or else all that could be."""
    used = sorted({column for _, cells in body for column in filled(cells)} - {*labels})
    named = texts if options.text_column else [*texts, *further_text_columns(header)]
    if not named:
        return sorted({*used} - {*aside_columns(header)})
    titled = set(filled(header))
    return sorted({*named, *(c for c in used if c > min(named) and c not in titled)})


def _by_position(lines: list[Line], place: str, reading: Reading) -> Columns:
    options = reading.options
    if found := find_header(lines[:1], Reading(ReadOptions())):
        raise InputError(f"{place}, row {found[0]}: this is a header, so leave --no-header out")
    for number, cells in lines:
        if _is_usual_header(cells):
            raise InputError(f"{place}, row {number}: this is a header among the rows. Delete it")
    # A title fills one cell, and a labelled row at least two.
    has_title = reading.labelled and not options.fill_down
    body = list(dropwhile(lambda line: len(filled(line[1])) < 2, lines)) if has_title else lines
    body = body or lines
    used = sorted({column for _, cells in body for column in filled(cells)})
    texts = [_position(name, used, place) for name in listed(options.text_column)]
    part = part_column.find([], body, used[2:], place) if reading.labelled else None
    label = None
    if reading.labelled and options.label_column:
        label = _position(options.label_column, used, place)
    elif reading.labelled:
        free = [column for column in used if column not in (*texts, part)]
        label = label_column.by_content(body, free[:1] if options.spread_texts else free)
    others = [column for column in used if column not in (label, part)]
    if options.spread_texts:
        texts = [column for column in others if column >= min(texts, default=0)]
    elif not texts and len(others) == 1:
        texts = others
    if not texts or label in texts or (reading.labelled and label is None):
        raise InputError(
            f"{place}: say which column is which, such as --text-column 1 --label-column 2. "
            f"Row {body[0][0]} has {some(body[0][1])}"
        )
    header = [f"column {column + 1}" for column in range(used[-1] + 1)]
    return Columns(header, body, texts, label, part)


def _position(name: str, used: list[int], place: str) -> int:
    positions = {str(column + 1): column for column in used}
    if name not in positions:
        raise InputError(
            f"{place}: with --no-header, a column is one of the positions {some([*positions])}, "
            f"not {name!r}"
        )
    return positions[name]


def _column_per_intent(lines: list[Line], place: str, reading: Reading) -> Columns:
    """The header is the first of the widest rows, since a title is narrower."""
    start, header = max(lines[:HEADER_WITHIN], key=lambda line: len(filled(line[1])))
    for number, cells in lines[:HEADER_WITHIN]:
        if number == start - 1 and len(filled(cells)) > 1:
            raise InputError(
                f"{place}, row {start}: more cells are filled than in row {number}. Give each "
                "column an intent, or leave an empty row under the title"
            )
    body = [line for line in lines if line[0] > start and line[1] != header]
    named = filled(header)
    for number, cells in body:
        if nameless := sorted({*filled(cells)} - {*named}):
            raise InputError(f"{place}, row {number}: column {nameless[0] + 1} has no intent")
    if repeating := [column for column in named if label_column.mostly_repeats(body, column)]:
        raise InputError(
            f"{place}: the column {header[repeating[0]]!r} repeats its values as labels do, so it "
            f"is no intent's texts. Leave --column-per-intent out, and give "
            f"{naming_flags(header, body)}"
        )
    for name in (header[column] for column in aside_columns(header)):
        if not is_declared_intent(name, reading.options):
            raise InputError(
                f"{place}: the column {name!r} would be read as an intent. Delete it or, if it is "
                f"one, give --intent-label {shlex.quote(name)}"
            )
    return Columns(header, body, named, None, first_row=start + 1)
