"""`extends`: a suite's cells join another suite's tables, and take what they leave out from it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from benchmark.results.entries import TASK_AXES, group, method_name
from benchmark.results.manifest import Manifest
from benchmark.results.recommendation import METHOD
from benchmark.results.tables import Table
from benchmark.suite.cells import Cell, one_cell_of_each_task
from benchmark.suite.grids import CellGrid
from benchmark.suite.shared_rules import shared_rules


def inherited(
    given: Mapping[str, Any], first: CellGrid, cells: Sequence[Cell], tables: Sequence[Table]
) -> list[CellGrid]:
    """An extension's grid, once for each task among the base suite's cells.

    What the grid leaves out comes from that task, and from the rules that the base's tables show.
    Without an encoder, it takes the encoder and loss of `first`, the base's first grid.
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

    If all share one of the base's trainings, a row is named after its scorer alone.
    """
    taken, trainings = {cell.key for cell in base}, {cell.recipe.key for cell in base}
    cells = [cell for cell in cells if cell.key not in taken]
    has_one_training = len(group([cell.entry for cell in cells], ["encoder", "loss"])) == 1
    is_inherited = has_one_training and all(cell.recipe.key in trainings for cell in cells)
    axes = ["scorer"] if is_inherited else METHOD
    return [replace(cell, added_as=method_name(cell.entry.on(axes))) for cell in cells]


def extended_tables(
    given: Sequence[Table], base: Manifest, name: str, has_title: bool
) -> list[Table]:
    """The tables that an extension gives, or else the base's under the extension's name."""
    tables = [_completed(table, base.tables) for table in given] or _renamed(base, name)
    for number, table in enumerate(tables):
        if has_title and not table.title:  # it shows the extension's title, just as that is written
            keys = (*table.set_by_extension, "title")
            tables[number] = table.model_copy(update={"set_by_extension": keys})
    return tables


def _renamed(base: Manifest, name: str) -> list[Table]:
    """The base's tables, under names that do not clash with the base's."""
    endings = [(table.name or "").removeprefix(f"{base.name}_") for table in base.tables[1:]]
    return [
        table.model_copy(update={"name": f"{name}_{ending}".removesuffix("_")[:100]})
        for table, ending in zip(base.tables, ["", *endings], strict=True)
    ]


def _completed(table: Table, base: Sequence[Table]) -> Table:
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
