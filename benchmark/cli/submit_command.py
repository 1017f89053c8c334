from argparse import Namespace

from benchmark import api
from benchmark.cli.arguments import cell_options
from benchmark.report.ending import ending
from benchmark.submissions.storing import submit


def execute(arguments: Namespace) -> None:
    job = api.plan(arguments.suite, results=arguments.results, **cell_options(arguments))
    source = submit(job, arguments.file, arguments.name, arguments.higher_is, arguments.decimal)
    print(*ending(source, {arguments.name.strip()}), sep="\n")
