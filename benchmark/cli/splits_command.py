from argparse import Namespace

from benchmark import api
from benchmark.cli.arguments import cell_options


def execute(arguments: Namespace) -> None:
    path = api.splits(arguments.suite, arguments.out, **cell_options(arguments))
    print(f"Saved in {path}")
