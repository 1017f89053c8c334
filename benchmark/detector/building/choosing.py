"""Which of a suite's methods becomes the detector."""

import logging
from dataclasses import replace

from benchmark.core.errors import InputError
from benchmark.data.split import STAND_IN_RATIO, Task
from benchmark.engine.job import Job
from benchmark.engine.legibility import legible
from benchmark.results.entries import TASK_AXES, group
from benchmark.results.recommendation import METHOD, NEEDS_OOD_ROWS, advice, ranking
from benchmark.suite.cells import Cell, Recipe
from benchmark.suite.loading import fitting_tables

log = logging.getLogger(__name__)


def candidates(job: Job) -> list[Cell]:
    """The cells that can become a detector. Raise if there is none."""
    cells = [
        cell for cell in job.cells if not any(loss.outside_rows for loss in cell.recipe.losses)
    ]
    if not cells:
        raise InputError("n_plus_one trains on held-out intents, and a detector keeps them all")
    entries = [cell.entry for cell in cells]
    for axis in TASK_AXES:
        if len(group(entries, [axis])) > 1:
            example = f"--only {axis}={entries[0].names[axis]}"
            raise InputError(f"the cells differ in {axis}: choose one, such as {example}")
    if cells[0].recipe.task.domain:
        raise InputError("`domain` leaves intents out, and a detector keeps them all")
    if cells[0].recipe.task.n_intents == 1:
        cells = [cell for cell in cells if not cell.scorer.reads_logits]
        if not cells:
            raise InputError("with one intent the logits say nothing: take a scorer such as knn")
    cells, problems = legible(cells)
    if not cells:
        raise InputError(problems[0])
    for problem in problems:
        log.warning("%s. Until then it is left out", problem)
    return cells


def choose(job: Job, cells: list[Cell]) -> tuple[Cell | None, list[str], int]:
    """Compare the methods on validation, and train those that the store lacks.

    Return the best cell, the lines that say why, and how many trainings failed. The cell is None
    if all of them did.
    """
    if len(group([cell.entry for cell in cells], METHOD)) == 1:
        return cells[0], [], 0
    trial = _trial(job, cells)
    source, tally = trial.run()
    entries = [cell.entry for cell in trial.cells]
    if not (ranked := ranking(source, entries)):
        return None, [], tally.failed
    best = next(cell for cell in cells if cell.entry.on(METHOD) == ranked[0].entry.on(METHOD))
    return best, advice(source, entries), tally.failed


def default_recipe(cells: list[Cell]) -> Cell:
    """The first cell whose scorer reads logits or, for one or two intents, the first other cell.

    Two logits tell only which side of a line a text is on. With more intents, the neighbours alone
    overrun the budget on real traffic: see `hint3`.
    """
    reads_logits = cells[0].recipe.task.n_intents > 2
    return next((cell for cell in cells if cell.scorer.reads_logits == reads_logits), cells[0])


def one_recipe_for_each_encoder(cells: list[Cell]) -> list[Cell]:
    """The default suite lists two scorers for some encoders, and the number of intents decides."""
    encoders = dict.fromkeys(cell.recipe.encoder for cell in cells)
    return [
        default_recipe([cell for cell in cells if cell.recipe.encoder == encoder])
        for encoder in encoders
    ]


def _trial(job: Job, cells: list[Cell]) -> Job:
    """The job that compares the cells. If validation has no OOD row, held-out intents stand in."""
    task = cells[0].recipe.task
    split = task.split(job.seeds[0])
    if split.ood_rows(split.validation):
        return replace(job, cells=cells)
    if task.n_known < task.n_intents or task.n_intents < 3:
        raise InputError(f"{NEEDS_OOD_ROWS}. Or name one method with --only")
    of_task = [cell for cell in job.suite.cells if cell.recipe.task.key == task.key]
    of_task = list(map(_with_intents_held_out, of_task))
    # It is stored as a suite of its own, so that it replaces no run of the user's.
    manifest = job.suite.manifest
    changes = {
        "changes": (*manifest.changes, "some intents held out"),
        "entries": tuple(cell.entry for cell in of_task),
        "tables": fitting_tables(manifest.tables, of_task, lenient=True),
    }
    suite = replace(job.suite, manifest=manifest.model_copy(update=changes), cells=tuple(of_task))
    return _trial(replace(job, suite=suite), list(map(_with_intents_held_out, cells)))


def _with_intents_held_out(cell: Cell) -> Cell:
    old = cell.recipe
    task = Task.model_validate(dict(old.task) | {"known_ratio": STAND_IN_RATIO})
    recipe = Recipe(task=task, encoder=old.encoder, stages=old.stages, timed=old.timed)
    return replace(cell, recipe=recipe)
