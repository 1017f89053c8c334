from argparse import Namespace

from benchmark.data.audit import audit
from benchmark.data.dataset import Dataset


def execute(arguments: Namespace) -> None:
    dataset = Dataset.named_by(arguments.data, **arguments.reading)
    print(*audit(dataset.load()), sep="\n")
