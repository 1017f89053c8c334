"""A table's column that says which rows train, validate and test."""

from collections.abc import Iterable

from benchmark.sources.columns import SPLIT, Table
from benchmark.sources.source import PART_NAMES, some


def find(table: Table, candidates: Iterable[int]) -> int | None:
    """Find the column whose values all name a part.

    One called `split` or the like may have empty cells, and must have no other values. Any other
    must be full and say `train` somewhere, or a `test` among some notes would split the rows.
    """
    for column in candidates:
        values = set(table.values(column))
        strange = sorted(value for value in values if not part_in(value))
        parts = {part_in(value) for value in values if value} - {None}
        if column in table.named(SPLIT) and parts:
            if strange:
                raise table.error(
                    f"the column {table.names([column])} splits the rows, but holds "
                    f"{some(strange)}. Write train, validation or test there"
                )
            return column
        if "train" in parts and not strange and "" not in values:
            return column
    return None


def part_in(cell: str) -> str | None:
    """The part that a cell names. A row with an empty one trains."""
    name = cell.strip().casefold().removeprefix("oos_")
    return PART_NAMES.get(name or "train")
