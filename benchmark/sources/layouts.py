"""How a table is laid out: where its rows start, and what each column holds."""

import re
import shlex
from collections.abc import Sequence
from itertools import takewhile

from benchmark.core.errors import InputError, unknown
from benchmark.core.spreadsheet import unguarded
from benchmark.sources import columns, label_column, part_column, speakers
from benchmark.sources.columns import Line, Table, cell_at, filled, label_columns, text_columns
from benchmark.sources.labels import is_declared_intent
from benchmark.sources.options import ReadOptions, folded, listed
from benchmark.sources.source import Reading, some

_NO_OPTIONS = ReadOptions()


def arrange(lines: list[Line], place: str, reading: Reading) -> Table:
    """Find the header and the columns of some rows, none of them empty, as the options say."""
    if not lines:
        raise InputError(f"{place} is empty")
    table = Table(place, reading, lines)
    if reading.options.column_per_intent:
        _column_per_intent(table)
    else:
        (_by_position if reading.options.no_header else _by_name)(table)
        table.body = speakers.users_rows(table)
    return table


def _by_name(table: Table) -> None:
    found = columns.find_header(table.body, table.reading)
    if found is None:
        raise _no_header_error(table)
    table.start_at(found)
    _drop_repeated_headers(table)
    header, options = table.header, table.options
    if table.reading.labelled:
        table.label = label_column.by_name(table)
        _keep_reviewed_rows(table, table.label)
    table.texts = [column for column in text_columns(header, options) if column != table.label]
    for name in listed(options.text_column):
        if folded(name) not in [folded(header[column]) for column in table.texts]:
            raise table.error(str(unknown("text column", name, header)))
    if table.reading.labelled:
        table.part = part_column.find(table, table.unread(range(len(header))))
    further = [] if options.text_column else table.named(columns.FURTHER_TEXT)
    if options.spread_texts:
        table.texts = _spread_texts(table, table.texts + further)
    else:
        rivals = table.texts + [column for column in further if any(table.values(column))]
        if len(rivals) > max(1, len(listed(options.text_column))):
            raise table.error(
                f"the columns {table.names(rivals)} could each be the text. Name one with "
                "--text-column, or read them all with --spread-texts"
            )
    if not table.texts:
        raise table.error("no column is left for the text. Name it with --text-column")


def _keep_reviewed_rows(table: Table, label: int) -> None:
    """Of `review`'s file, keep the rows that someone has filled in, without their suggestions."""
    names, name = list(map(folded, table.header)), table.header[label]
    if columns.SUGGESTED not in {*names} - {names[label]} or table.options.fill_down:
        return
    suggested, rows = names.index(columns.SUGGESTED), table.body
    table.body = [
        (number, ["" if at == suggested else unguarded(cell) for at, cell in enumerate(cells)])
        for number, cells in rows
        if cell_at(cells, label).strip()
    ]
    if not table.body:
        raise table.error(f"the column {name!r} is empty. Fill it in first")
    if skipped := len(rows) - len(table.body):
        table.notice(f"{skipped} row(s) have no {name}, and are left out")


def _drop_repeated_headers(table: Table) -> None:
    """Files that were pasted together each bring a header, which may be spelled otherwise."""
    if not table.reading.labelled:
        return
    expected = _texts_and_labels(table.header, table.options)
    label, rows = expected[1][0], []
    for number, cells in table.body:
        found = None
        if _is_usual_header(cells):
            found = _texts_and_labels(cells, _NO_OPTIONS)
        elif folded(cell_at(cells, label)) == folded(table.header[label]):
            found = _texts_and_labels(cells, table.options)
            found = found if all(found) else None
        if found is None:
            rows.append((number, cells))
        elif found != expected:
            raise table.error(
                "another header starts here, with another order of columns or separator. Keep "
                "the two tables in two files, and give each its own --data",
                number,
            )
    table.body = rows


def _texts_and_labels(header: Sequence[str], options: ReadOptions) -> tuple[list[int], list[int]]:
    return text_columns(header, options), label_columns(header, options)


def _is_usual_header(cells: Sequence[str]) -> bool:
    """Whether a row has the usual names of a text and a label, with whichever separator."""
    if len(filled(cells)) == 1:
        cells = re.split("[,;\t|]", "".join(cells))
    names = {cell.strip().casefold() for cell in cells}
    return not names.isdisjoint(columns.LABEL_NAMES) and bool(text_columns(cells, _NO_OPTIONS))


def _spread_texts(table: Table, named: list[int]) -> list[int]:
    """The columns named as texts and the nameless ones after them, or else all that could be."""
    used = {column for column in table.used() if column != table.label}
    if named:
        texts = {*named, *(c for c in used - {*filled(table.header)} if c > min(named))}
    else:
        texts = used - {*table.named(columns.ASIDE)}
    return sorted(column for column in texts if column != table.part)


def _by_position(table: Table) -> None:
    options, labelled = table.options, table.reading.labelled
    if columns.is_header(table.body[0][1], Reading(_NO_OPTIONS)):
        raise table.error("this is a header, so leave --no-header out", table.body[0][0])
    for number, cells in table.body:
        if _is_usual_header(cells):
            raise table.error("this is a header among the rows. Delete it", number)
    # A title fills one cell, and a labelled row at least two.
    title = list(takewhile(lambda line: len(filled(line[1])) < 2, table.body))
    if labelled and not options.fill_down and len(title) < len(table.body):
        table.title, table.body = title, table.body[len(title) :]
    used = table.used()
    positions = {str(column + 1): column for column in used}
    for name in listed(options.text_column) + listed(options.label_column if labelled else None):
        if name not in positions:
            raise table.error(
                f"with --no-header, give a position: {some([*positions])}, not {name!r}"
            )
    table.texts = [positions[name] for name in listed(options.text_column)]
    if labelled:
        table.part = part_column.find(table, used[2:])
        free = table.unread(used)[: 1 if options.spread_texts else None]
        given = options.label_column
        table.label = positions[given] if given else label_column.by_content(table, free)
    others = [column for column in used if column not in (table.label, table.part)]
    if options.spread_texts:
        table.texts = [column for column in others if column >= min(table.texts, default=0)]
    elif not table.texts and len(others) == 1:
        table.texts = others
    if not table.texts or table.label in table.texts or (labelled and table.label is None):
        raise table.error(
            "say which column is which, such as --text-column 1 --label-column 2. "
            f"Row {table.body[0][0]} has {some(table.body[0][1])}"
        )
    table.header = [f"column {column + 1}" for column in range(used[-1] + 1)]


def _column_per_intent(table: Table) -> None:
    """The header is the first of the widest rows, since a title is narrower."""
    start, header = max(table.body[: columns.HEADER_WITHIN], key=lambda line: len(filled(line[1])))
    table.start_at((start, header))
    table.texts = filled(header)
    if len(filled(dict(table.title).get(start - 1, []))) > 1:
        raise table.error(
            f"more cells are filled than in row {start - 1}. Give each column an intent, or leave "
            "an empty row under the title",
            start,
        )
    for number, cells in table.body:
        if nameless := table.unread(filled(cells)):
            raise table.error(f"column {nameless[0] + 1} has no intent", number)
    for column in table.texts:
        values = list(filter(None, table.values(column)))
        if len(values) > 5 and 2 * len(set(values)) <= len(values):
            raise table.error(
                f"the column {header[column]!r} repeats its values as labels do, so it is no "
                f"intent's texts. Leave --column-per-intent out, and give {_naming_flags(table)}"
            )
    for name in (header[column] for column in table.named(columns.ASIDE)):
        if not is_declared_intent(name, table.options):
            raise table.error(
                f"the column {name!r} would be read as an intent. Delete it or, if it is one, "
                f"give --intent-label {shlex.quote(name)}"
            )


def _no_header_error(table: Table) -> InputError:
    """The refusal of a table whose columns aren't named. It asks which layout the table has."""
    options = table.options

    def likeness_to_header(line: Line) -> tuple[bool, bool]:
        return any(_texts_and_labels(line[1], options)), len(filled(line[1])) > 1

    table.body = table.body[: columns.HEADER_WITHIN]
    number, cells = max(table.body, key=likeness_to_header)
    table.start_at((number, cells))
    wanted = f"a text column ({', '.join(listed(options.text_column) or columns.TEXT_NAMES)})"
    advice = "Name it with --text-column, or read by position with --no-header."
    if table.reading.labelled:
        label = options.label_column or ", ".join(columns.LABEL_NAMES)
        wanted = f"both {wanted} and a label column ({label})"
        advice = (
            f"If that is a header, name its columns: {_naming_flags(table)}. "
            "If there is no header, as in Watson's CSV, give --no-header. "
            "If each column holds one intent's texts, give --column-per-intent. "
            "If each row has an intent and several texts, give --spread-texts."
        )
    return table.error(f"no header row names {wanted}. Row {number} has {some(cells)}. {advice}")


def _naming_flags(table: Table) -> str:
    """The flags that name a header's columns, with their values where the rows tell them."""
    named = filled(table.header)
    if len(named) != 2 or (label := label_column.by_content(table, named)) is None:
        return "--text-column and --label-column"
    (text,) = {*named} - {label}
    text_name, label_name = (shlex.quote(table.name(column)) for column in (text, label))
    return f"--text-column {text_name} --label-column {label_name}"
