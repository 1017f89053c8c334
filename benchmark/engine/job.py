"""A suite and a command's options, validated and ready to run."""

import logging
import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from benchmark.core import paths
from benchmark.core.errors import InputError
from benchmark.data.dataset import Dataset
from benchmark.engine import plan, runner
from benchmark.engine.legibility import legible
from benchmark.engine.worker import RunOptions
from benchmark.methods.hardware import Precision, settings_restored
from benchmark.methods.plugins import install_all
from benchmark.results.source import Source
from benchmark.results.store import Store
from benchmark.suite.cells import Cell
from benchmark.suite.loading import Suite, load

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Request:
    """The arguments that `run` and `export` share."""

    suite: str | Path
    data: Dataset | None = None
    seeds: int | None = None
    only: Sequence[str] = ()
    settings: Sequence[str] = ()
    plugins: Sequence[str | Path] = ()
    jobs: int = 1
    scheduler: str | None = None
    device: str = "auto"
    precision: Precision = "auto"
    results: str | Path = paths.RESULTS
    time_limit: float | None = None
    with_reference: bool = False


@dataclass(frozen=True)
class Job:
    """A request, with its loaded suite and the cells that it selects."""

    request: Request
    suite: Suite
    cells: list[Cell]
    options: RunOptions

    @classmethod
    def of(cls, request: Request, needs_ood_rows: bool = True) -> "Job":
        if request.jobs < 1 or (request.seeds is not None and request.seeds < 1):
            raise InputError("seeds and jobs must be 1 or more")
        deadline = math.inf if request.time_limit is None else time.time() + request.time_limit
        plugins = install_all(request.plugins)
        suite = load(request.suite, request.data, request.settings, request.seeds, needs_ood_rows)
        options = RunOptions(
            Path(request.results),
            request.device,
            request.precision,
            deadline,
            plugins,
            request.with_reference or suite.manifest.with_reference,
        )
        return cls(request, suite, suite.only(request.only), options)

    @property
    def seeds(self) -> tuple[int, ...]:
        return self.suite.manifest.seeds[: self.request.seeds]

    @property
    def works(self) -> list[plan.Work]:
        return plan.all_work(self.cells, self.seeds, self._headline_recipes())

    def _headline_recipes(self) -> list[str]:
        """The recipes of a paper's table, last row first, since the paper's method stands last."""
        table, entries = self.suite.manifest.tables[0], self.suite.manifest.entries
        if not table.published or table.published_rows:
            return []
        return [entry.recipe for entry in reversed(table.arrange(entries).cells.values())]

    def run(self) -> tuple[Source, runner.Tally]:
        """Run what the store lacks, and return the suite as it is then stored."""
        readable, problems = legible(self.cells)
        for problem in problems:
            log.warning("%s", problem)
        unread = {cell.recipe.key for cell in self.cells} - {cell.recipe.key for cell in readable}
        changes = {
            "illegible": tuple(sorted(unread)),
            "with_reference": self.options.with_reference,
        }
        store = Store(self.options.results)
        manifest = store.add_suite(
            self.suite.manifest.model_copy(update=changes), self.suite.task_keys
        )
        with settings_restored():
            tally = runner.run(self.works, self.options, self.request.jobs, self.request.scheduler)
        if tally.left:
            log.info("The time is up with %d training(s) left. Run again to resume.", tally.left)
        if tally.failed:
            log.warning(
                "%d training(s) failed. Their traces are in %s", tally.failed, store.failures
            )
        # A suite with submissions shows the reference's rows, whatever this run took from it.
        shown = replace(self.options, with_reference=manifest.with_reference)
        return Source(manifest, shown.store()), tally
