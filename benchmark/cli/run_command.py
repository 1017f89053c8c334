import logging
import math
import time
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import dataclass

from benchmark import plan, runner
from benchmark.cells import Cell
from benchmark.cli.audit_command import dataset_argument
from benchmark.plugins import install_all
from benchmark.report.markdown import plain
from benchmark.report.pivot import pivots
from benchmark.report.recommendation import advice
from benchmark.report.results import results_sheet
from benchmark.report.sources import Source
from benchmark.store import Store
from benchmark.suite import Suite, load
from benchmark.worker import Settings

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Request:
    """What `run` and `export` are asked for, validated."""

    arguments: Namespace
    suite: Suite
    cells: list[Cell]
    settings: Settings

    @classmethod
    def of(cls, arguments: Namespace, time_limit: float | None = None) -> "Request":
        deadline = math.inf if time_limit is None else time.time() + time_limit
        plugins = install_all(arguments.plugin)
        suite = load(arguments.suite, dataset_argument(arguments), arguments.set, arguments.seeds)
        how = Settings(arguments.results, arguments.device, arguments.precision, deadline, plugins)
        return cls(arguments, suite, suite.only(arguments.only), how)

    def works(self, cells: Sequence[Cell]) -> list[plan.Work]:
        return plan.all_work(cells, self.suite.manifest.seeds[: self.arguments.seeds])

    def run(self, cells: Sequence[Cell]) -> tuple[Source, runner.Tally]:
        store, jobs, scheduler = (
            Store(self.settings.results),
            self.arguments.jobs,
            self.arguments.scheduler,
        )
        manifest = store.save_manifest(self.suite.manifest)
        tally = runner.run(self.works(cells), self.settings, jobs, scheduler)
        if tally.left:
            log.info("The time is up with %d training(s) left. Run again to resume.", tally.left)
        if tally.failed:
            log.warning(
                "%d training(s) failed. Their traces are in %s", tally.failed, store.failures
            )
        return Source(manifest, Store(store.root)), tally


def execute(arguments: Namespace) -> bool:
    request = Request.of(arguments, arguments.time_limit)
    if arguments.dry_run:
        print(*runner.describe(request.works(request.cells), Store(arguments.results)), sep="\n")
        return True
    source, tally = request.run(request.cells)
    for pivot in pivots([source]):
        if not pivot.equal_footing:
            print(plain(results_sheet(pivot)))
    for line in advice(source, [cell.entry for cell in request.cells]):
        print(line)
    return not tally.failed
