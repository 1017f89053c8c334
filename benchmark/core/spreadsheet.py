"""Writing CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from benchmark.core import stamps
from benchmark.core.errors import InputError


def check_replaceable(path: Path) -> None:
    """Raise unless the path ends in `.csv`, and is free or holds an unchanged file of ours."""
    if path.suffix.lower() != ".csv":
        raise InputError(f"the list is CSV, which Excel opens: give --out {path.stem}.csv")
    stamps.check_replaceable(path)


def write(path: Path, columns: Sequence[str], lines: Iterable[Mapping[str, object]]) -> None:
    """Write a list for a person to edit, with the byte-order mark that Excel takes for UTF-8."""
    stamps.write(path.parent, {path.name: as_csv(columns, lines).encode("utf-8-sig")})


def as_csv(columns: Sequence[str], lines: Iterable[Mapping[str, object]]) -> str:
    """A header, and each line's values in its order."""
    return rows_as_csv([columns, *([line.get(column) for column in columns] for line in lines)])


def rows_as_csv(rows: Iterable[Iterable[object]]) -> str:
    """Rows of cells as CSV text."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_guarded, row) for row in rows)
    return text.getvalue()


def opens_a_formula(value: object) -> bool:
    """Whether a spreadsheet would run this value."""
    return isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r"))


def unguarded(cell: str) -> str:
    """A cell without the apostrophe that kept it from being run."""
    return cell[1:] if cell.startswith("'") and opens_a_formula(cell[1:]) else cell


def _guarded(value: object) -> object:
    """Put an apostrophe before a text that a spreadsheet would run as a formula."""
    return f"'{value}" if opens_a_formula(value) else value
