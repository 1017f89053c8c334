from argparse import Namespace

from benchmark.cells import Cell
from benchmark.cli.run_command import Request
from benchmark.errors import InputError
from benchmark.export import Export
from benchmark.hardware import Hardware
from benchmark.layout import TASK_AXES, group
from benchmark.report.recommendation import METHOD, advice, ranking


def execute(arguments: Namespace) -> bool:
    request = Request.of(arguments)
    cells = _exportable(request.cells)
    export = Export(
        arguments.out,
        arguments.max_false_rejects,
        sentences=not arguments.no_sentences,
        plugins=request.settings.plugins,
    )
    export.check(cells[0].recipe.task.dataset.load())
    hardware = Hardware.choose(arguments.device, arguments.precision)
    chosen, failed = _choose(request, cells)
    print(export.write(chosen, request.suite.manifest.seeds[0], hardware))
    print(f"\nSaved in {arguments.out}")
    return not failed


def _exportable(cells: list[Cell]) -> list[Cell]:
    cells = [cell for cell in cells if not any(stage.outside_rows for stage in cell.recipe.stages)]
    if not cells:
        raise InputError("n_plus_one trains on held-out intents, and a detector keeps them all")
    entries = [cell.entry for cell in cells]
    for axis in TASK_AXES:
        if len(group(entries, [axis])) > 1:
            example = f"--only {axis}={entries[0].names[axis]}"
            raise InputError(f"the cells differ in {axis}: choose one, such as {example}")
    return cells


def _choose(request: Request, cells: list[Cell]) -> tuple[Cell, int]:
    """The one method left, or else the recommended one, and how many trainings failed."""
    entries = [cell.entry for cell in cells]
    if len(group(entries, METHOD)) == 1:
        return cells[0], 0
    source, tally = request.run(cells)
    if not (ranked := ranking(source, entries)):
        raise InputError(
            "no cell has a validation AUROC, which takes OOD validation rows: add some, hold "
            "intents out with --set known_ratio=0.75, or name a method with --only"
        )
    print(*advice(source, entries), "", sep="\n")
    return cells[entries.index(ranked[0].entry)], tally.failed
