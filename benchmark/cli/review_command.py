from argparse import Namespace

from benchmark import api
from benchmark.data.dataset import Dataset


def execute(arguments: Namespace) -> None:
    rows = api.review(
        arguments.detector,
        Dataset.described(arguments.data, **arguments.reading),
        out=arguments.out,
        size=arguments.size,
        plugins=arguments.plugin,
    )
    print(
        f"{arguments.out} has {len(rows)} queries, drawn at random. Work from the top, and give "
        "each its `intent`, or oos if it fits none. Then give the file to `export --traffic`."
    )
