from argparse import Namespace

from benchmark import api
from benchmark.cli.arguments import cell_options
from benchmark.cli.run_command import print_tables
from benchmark.submissions.storing import submit


def execute(arguments: Namespace) -> None:
    job = api.plan(arguments.suite, results=arguments.results, **cell_options(arguments))
    source = submit(job, arguments.file, arguments.name, arguments.higher_is, arguments.decimal)
    print_tables(source)
