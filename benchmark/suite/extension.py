"""`extends`: a suite's cells join another suite's tables, and take what they leave out from it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from benchmark.results.entries import TASK_AXES, group, method_name
from benchmark.results.recommendation import METHOD
from benchmark.results.tables import Table
from benchmark.suite.cells import Cell, one_cell_of_each_task
from benchmark.suite.grids import CellGrid
from benchmark.suite.shared_rules import shared_rules


def inherited(
    given: Mapping[str, Any], first: CellGrid, cells: Sequence[Cell], tables: Sequence[Table]
) -> list[CellGrid]:
    """A grid as it is written, once for each task of the other suite's cells.

    It takes that task's settings and rules. Without an encoder, it takes the training of `first`.
    """
    training = {} if "encoder" in given else {"encoder": first.encoder, "loss": first.loss}
    rules, grids = shared_rules(cells, tables), []
    for key, cell in one_cell_of_each_task(cells).items():
        settings = {axis: getattr(cell.recipe.task, axis) for axis in TASK_AXES}
        thresholds = [rule.model_dump() | {"label": rule.label} for rule in rules[key]]
        grid = settings | training | {"threshold": thresholds} | dict(given)
        grids.append(CellGrid.model_validate(grid))
    return grids


def as_added(cells: Sequence[Cell], base: Sequence[Cell]) -> list[Cell]:
    """The cells that the base lacks, each with the name of its row.

    Where all share one of the base's trainings, the scorer is name enough.
    """
    taken, trainings = {cell.key for cell in base}, {cell.recipe.key for cell in base}
    cells = [cell for cell in cells if cell.key not in taken]
    has_one_training = len(group([cell.entry for cell in cells], ["encoder", "loss"])) == 1
    is_inherited = has_one_training and all(cell.recipe.key in trainings for cell in cells)
    axes = ["scorer"] if is_inherited else METHOD
    return [replace(cell, added_as=method_name(cell.entry.on(axes))) for cell in cells]


def renamed(tables: Sequence[Table], base: str, name: str) -> tuple[Table, ...]:
    """The base's tables, under names that do not clash with the base's."""
    first, *others = tables
    names = [name, *(f"{name}_{(table.name or '').removeprefix(f'{base}_')}" for table in others)]
    return tuple(
        table.model_copy(update={"name": new_name.removesuffix("_")[:100]})
        for table, new_name in zip([first, *others], names, strict=True)
    )


def completed(table: Table, base: Sequence[Table]) -> Table:
    """An extension's own table. Without `rows`, it is the base's first with some keys changed.

    The base's notes on its rows go with those rows into any table.
    """
    given = {key: getattr(table, key) for key in sorted(table.model_fields_set)}
    notes = tuple(note for other in (*base, table) for note in other.row_notes)
    changes: dict[str, Any] = {"set_by_extension": tuple(given), "row_notes": notes}
    if "rows" in given:
        return table.model_copy(update=changes)
    changes |= {"name": table.name, "where": base[0].where | table.where}
    return base[0].model_copy(update=given | changes)


def under_extensions_title(table: Table) -> Table:
    """A table with no title of its own takes the extension's, just as that is written."""
    keys = table.set_by_extension if table.title else (*table.set_by_extension, "title")
    return table.model_copy(update={"set_by_extension": keys})
