from argparse import Namespace

from benchmark.cli.arguments import READ_OPTIONS
from benchmark.data.audit import audit
from benchmark.data.dataset import Dataset
from benchmark.errors import InputError


def dataset_argument(arguments: Namespace) -> Dataset | None:
    options = {name: value for name in READ_OPTIONS if (value := getattr(arguments, name))}
    if arguments.data is not None:
        return Dataset.named_by(arguments.data, **options)
    if options:
        raise InputError(f"--{next(iter(options)).replace('_', '-')} goes with --data")
    return None


def execute(arguments: Namespace) -> None:
    dataset = dataset_argument(arguments)
    assert dataset, "the argument is required"
    print(*audit(dataset.load()), sep="\n")
