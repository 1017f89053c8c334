from argparse import Namespace

from benchmark import api
from benchmark.cli.arguments import suite_options
from benchmark.engine import runner
from benchmark.report.pivot import pivots
from benchmark.report.render.markdown import plain
from benchmark.report.results import results_sheet
from benchmark.results.recommendation import advice
from benchmark.results.source import Source


def execute(arguments: Namespace) -> bool:
    job = api.plan(
        arguments.suite,
        time_limit=arguments.time_limit,
        with_reference=arguments.with_reference,
        **suite_options(arguments),
    )
    if arguments.dry_run:
        print(*runner.describe(job.works, job.options.store()), sep="\n")
        return True
    source, tally = job.run()
    print_tables(source)
    for line in advice(source, [cell.entry for cell in job.cells]):
        print(line)
    return not tally.failed


def print_tables(source: Source) -> None:
    for pivot in pivots([source]):
        if not pivot.equal_footing:
            print(plain(results_sheet(pivot)))
