"""What a suite's tables must cite, and say about their data and encoders."""

from collections.abc import Sequence

from benchmark.core.references import TEXTOIR
from benchmark.data.catalogue import catalogue
from benchmark.data.dataset import DEMO
from benchmark.results.tables import Table
from benchmark.suite.cells import Cell


def references(cells: Sequence[Cell], tables: Sequence[Table]) -> tuple[str, ...]:
    """The papers behind these cells' data and methods."""
    compared = {table.published.paper for table in tables if table.published}
    papers: list[str | None] = [TEXTOIR] if "textoir" in compared else []
    for recipe in {cell.recipe.key: cell.recipe for cell in cells}.values():
        if recipe.task.dataset.is_public:
            papers.append(catalogue()[str(recipe.task.dataset)].paper)
        papers += [member.paper for loss in recipe.losses for member in loss.members()]
    for scorer in {cell.entry.scorer: cell.scorer for cell in cells}.values():
        papers += [member.paper for member in scorer.members()]
    return tuple(sorted(set(filter(None, papers))))


def notes(cells: Sequence[Cell]) -> tuple[str, ...]:
    """What a reader must know about the data and encoders, whoever wrote the suite."""
    found: list[str | None] = []
    for recipe in {cell.recipe.key: cell.recipe for cell in cells}.values():
        task = recipe.task
        if task.dataset.name == DEMO:
            found.append("The demo set is model-written and model-labelled.")
        if task.stands_in:
            summary = task.dataset.summary()
            count = "too few" if summary.ood_rows else "no"
            found.append(
                f"{task.dataset} has {count} out-of-scope rows, so each seed "
                f"keeps {task.n_known} of its {task.n_intents} intents and holds the rest out to "
                "stand in for them: the OOD figures measure the rejection of those unseen intents."
            )
        found.append(recipe.encoder.note)
    return tuple(dict.fromkeys(filter(None, found)))
