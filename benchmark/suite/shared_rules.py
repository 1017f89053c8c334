"""The threshold rules that a method gets when it joins a suite's tables."""

from collections.abc import Sequence

from benchmark.methods.thresholds import Fixed, IndQuantile, Native, Rule
from benchmark.results.tables import Table
from benchmark.suite.cells import Cell


def shared_rules(cells: Sequence[Cell], tables: Sequence[Table]) -> dict[str, list[Rule]]:
    """For each task's key, the rules that the tables show, or else the default rule.

    `native` and `fixed` are left out, since each suits only the scorer that it was written for.
    """
    entries = [cell.entry for cell in cells]
    twins = [table.on_equal_footing() for table in tables if table.equal_footing]
    by_table = [table.candidates(entries).values() for table in (*tables, *twins)]
    shown = {entry.rule for places in by_table for candidates in places for entry in candidates}
    found: dict[str, dict[str, Rule]] = {cell.recipe.task.key: {} for cell in cells}
    for cell in cells:
        if cell.entry.rule in shown and not isinstance(cell.rule, Native | Fixed):
            found[cell.recipe.task.key].setdefault(cell.entry.rule, cell.rule)
    return {task: list(rules.values()) or [IndQuantile()] for task, rules in found.items()}
