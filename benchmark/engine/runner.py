"""Running a suite: find what the store lacks, check that it can start, and do it."""

import logging
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from benchmark.core.progress import Progress
from benchmark.data.split import THIN, warn_of_thin_intents
from benchmark.engine import forecast, plan
from benchmark.engine.plan import Work
from benchmark.engine.redeciding import decide_from_rows
from benchmark.engine.worker import Outcome, RunOptions, one_thread, perform
from benchmark.methods.hardware import Hardware
from benchmark.results.store import Store

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Tally:
    """How many of a run's trainings failed, and how many it had no time for."""

    failed: int = 0
    left: int = 0


def describe(works: Sequence[Work], store: Store) -> Iterator[str]:
    """Yield the lines of a dry run: every training, its cells, and what is already done."""
    lacking = [work.left(store) for work in works]
    for work, left in zip(works, lacking, strict=True):
        done = work.cells - (left.cells if left else 0)
        yield f"{'to do' if left else 'done '}  {work.training}: {done} of {work.cells} cells done"
        if work.training.seed == works[0].training.seed:
            for scoring in work.scorings:
                yield f"         {scoring.scorer}: {', '.join(map(str, scoring.rules))}"
    cells, to_do = sum(work.cells for work in works), list(filter(None, lacking))
    yield (
        f"{cells} cells from {len(works)} trainings. Already done: "
        f"{cells - sum(work.cells for work in to_do)} cells, {len(works) - len(to_do)} trainings."
    )


def run(
    works: Sequence[Work], options: RunOptions, jobs: int = 1, scheduler: str | None = None
) -> Tally:
    """Do the work that the store lacks, here or on dask's workers."""
    store = options.store()
    for work in _left(works, store):
        decide_from_rows(work, store)
    to_do = _left(works, store)
    if not to_do or time.time() > options.deadline:
        return Tally(left=len(to_do))
    if not scheduler:
        Hardware.choose(options.device, options.precision)
    is_timed = any(work.training.recipe.timed for work in to_do)
    if jobs > 1 and is_timed:
        log.warning("timings need a quiet machine, so this suite runs with one worker")
        jobs = 1
    for sentence in forecast.opening(to_do, options, None if scheduler else jobs):
        log.info("%s", sentence)
    _fetch(to_do)
    failed = left = 0
    with Progress(forecast.courses(to_do)) as progress:
        for outcome in _outcomes(plan.tasks(to_do), options, jobs, scheduler):
            if outcome.out_of_time:
                left += 1
                continue
            for record, rows in outcome.records:  # a remote worker may have a store of its own
                store.add(record, rows)
            store.note_failure(outcome.training, "\n".join(outcome.traces) or None)
            failed += bool(outcome.errors)
            failure = f"FAILED in {'; '.join(outcome.errors)}"
            progress.finish(outcome.training, failure if outcome.errors else "done")
    return Tally(failed, left)


def _left(works: Sequence[Work], store: Store) -> list[Work]:
    return list(filter(None, (work.left(store) for work in works)))


def _fetch(works: Sequence[Work]) -> None:
    """Get all data and models first, so that a missing one is an error before any training."""
    recipes = [work.training.recipe for work in works]
    for task in dict.fromkeys(recipe.task for recipe in recipes):
        split = task.split(works[0].training.seed)
        if (count := split.ood_rows(split.test)) < THIN:
            log.warning("the OOD figures of %s rest on %d test row(s)", task.dataset, count)
    for dataset in dict.fromkeys(recipe.task.dataset for recipe in recipes):
        warn_of_thin_intents(dataset.load())
    with one_thread():
        for encoder in dict.fromkeys(recipe.encoder for recipe in recipes):
            encoder.fetch()


def _outcomes(
    tasks: list[list[Work]], options: RunOptions, jobs: int, scheduler: str | None
) -> Iterator[Outcome]:
    if jobs == 1 and not scheduler:
        return (outcome for task in tasks for outcome in perform(task, options))
    from benchmark.engine.cluster import perform_all

    return perform_all(tasks, options, jobs, scheduler)
