from argparse import Namespace

from benchmark import api
from benchmark.cli.arguments import suite_options
from benchmark.engine import runner
from benchmark.report.ending import ending
from benchmark.results.recommendation import advice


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
    entries = [cell.entry for cell in job.cells]
    added = {entry.added_as for entry in entries if entry.added_as}
    print(*ending(source, added, advice(source, entries)), sep="\n")
    return not tally.failed
