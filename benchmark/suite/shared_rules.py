"""The threshold rules that a method gets when it joins a suite's tables."""

from collections.abc import Sequence

from benchmark.methods.thresholds import Fixed, IndQuantile, Native, Rule
from benchmark.results.tables import Table
from benchmark.suite.cells import Cell


def shared_rules(cells: Sequence[Cell], tables: Sequence[Table]) -> dict[str, list[Rule]]:
    """By task key, the rules that the tables show and that suit any score, or else the default."""
    entries = [cell.entry for cell in cells]
    twins = [table.on_equal_footing() for table in tables if table.equal_footing]
    places = (own for table in (*tables, *twins) for own in table.candidates(entries).values())
    shown = {entry.rule for candidates in places for entry in candidates}
    found: dict[str, dict[str, Rule]] = {cell.recipe.task.key: {} for cell in cells}
    for cell in cells:
        if cell.entry.rule in shown and not isinstance(cell.rule, Native | Fixed):
            found[cell.recipe.task.key].setdefault(cell.entry.rule, cell.rule)
    return {task: list(rules.values()) or [IndQuantile()] for task, rules in found.items()}
