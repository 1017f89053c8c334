"""A table's column that says which rows train, validate and test."""

from collections.abc import Sequence

from benchmark.core.errors import InputError
from benchmark.data.columns import Line, cell_at, split_columns
from benchmark.data.source import PART_NAMES, some


def find(header: Sequence[str], body: list[Line], unread: Sequence[int], place: str) -> int | None:
    """The one whose values all name a part. One called `split` or the like must have no others."""
    for column in unread:
        values = {cell_at(cells, column) for _, cells in body}
        strange = sorted(value for value in values if not part_in(value))
        if not any(value.strip() and part_in(value) for value in values):
            continue
        if not strange:
            return column
        if column in split_columns(header):
            raise InputError(
                f"{place}: the column {header[column]!r} parts the rows, but holds "
                f"{some(strange)}. Write train, validation or test there"
            )
    return None


def part_in(cell: str) -> str | None:
    """The part that a cell names. A row with an empty one trains."""
    name = cell.strip().casefold().removeprefix("oos_")
    return PART_NAMES.get(name or "train")
