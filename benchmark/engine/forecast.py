"""What a run says before it starts: what it will train, for how long, and what is known already."""

from collections.abc import Iterator, Sequence

from benchmark.core import paths
from benchmark.core.progress import Course
from benchmark.data.folds import FOLDS
from benchmark.engine import plan
from benchmark.engine.plan import Work
from benchmark.engine.worker import RunOptions
from benchmark.methods.hardware import Hardware
from benchmark.results.store import Store

SECONDS_PER_COST = 3.5e-4
"""Seconds on one core for a unit of `plan.stage_costs`. A test compares it with the reference."""
SECONDS_PER_ROW_AND_SCORER = 1e-4
SECONDS_PER_ROW_AND_CLASS = {"dense": 4e-6, "sparse": 2e-5}
"""Seconds to fit a logistic regression, for each row and class."""
SECONDS_PER_TRAINING = 0.3
SECONDS_TO_LOAD_A_TRANSFORMER = 1.0


def opening(works: Sequence[Work], options: RunOptions, workers: int | None) -> Iterator[str]:
    """Yield what a run says first. `workers` is None for a scheduler's unknown machines."""
    cells = sum(work.cells for work in works)
    yield f"To do: {len(works)} training(s) for {cells} cell(s), starting with {works[0].training}."
    if workers and Hardware.choose(options.device).device == "cpu":
        workers = min(workers, len(plan.tasks(works)))
        estimate = f"That takes {_roughly(core_seconds(works) / workers)} with {workers} worker(s)"
        members = (member for work in works for member in work.training.recipe.encoder.members())
        encodes = any(member.has_layers for member in members)
        yield f"{estimate}, once the texts are encoded." if encodes else f"{estimate}."
    if not options.with_reference and (count := _in_the_reference(works)):
        yield (
            f"The reference already has {count} of these trainings: `report` prints their tables, "
            "and --with-reference trains only the rest."
        )


def core_seconds(works: Sequence[Work]) -> float:
    """Estimate the seconds on one core, from each training's rows, epochs and scorers."""
    total = 0.0
    for work, course in zip(works, courses(works).values(), strict=True):
        recipe = work.training.recipe
        rows, classes = recipe.task.expected_rows, recipe.task.n_known
        seconds = SECONDS_PER_TRAINING + SECONDS_PER_COST * course.cost
        seconds += SECONDS_PER_ROW_AND_SCORER * rows * len(work.scorings)
        transformers = sum(member.has_layers for member in recipe.encoder.members())
        seconds += SECONDS_TO_LOAD_A_TRANSFORMER * transformers
        if recipe.solver:
            kind = "sparse" if recipe.is_sparse else "dense"
            seconds += SECONDS_PER_ROW_AND_CLASS[kind] * rows * classes
        total += seconds * (FOLDS if recipe.task.is_cross_validated else 1)
    return total


def courses(works: Sequence[Work]) -> dict[str, Course]:
    """Each training's stages and their cost, for the progress bar. A shared stage counts once."""
    found, counted = {}, set()
    for training in (work.training for work in works):
        recipe, stages = training.recipe, []
        for place, cost in enumerate(plan.stage_costs(recipe)):
            stage, key = recipe.losses[place], training.key_after(place + 1)
            stages.append((stage.name, plan.expected_epochs(stage), 0 if key in counted else cost))
            counted.add(key)
        found[training.key] = Course(str(training), stages)
    return found


def _in_the_reference(works: Sequence[Work]) -> int:
    reference = Store(paths.REFERENCE)
    public = (work for work in works if work.training.recipe.task.dataset.is_public)
    return sum(work.left(reference) is None for work in public)


def _roughly(seconds: float) -> str:
    if seconds < 60:
        return "under a minute"
    if seconds < 90 * 60:
        return f"about {seconds / 60:.0f} minute(s)"
    return f"about {seconds / 3600:.1f} hours"
