import json
from argparse import Namespace

from benchmark import api
from benchmark.core.terminal import one_line
from benchmark.data.dataset import Dataset

SHOWN = 20


def execute(arguments: Namespace) -> None:
    found = api.discover(
        arguments.detector,
        Dataset.described(arguments.data, **arguments.reading),
        out=arguments.out,
        min_size=arguments.min_size,
        plugins=arguments.plugin,
    )
    if arguments.json:
        print(json.dumps(found, indent=2))
        return
    clusters = found["clusters"]
    for cluster in clusters[:SHOWN]:
        words, nearest = ", ".join(cluster["key_words"]), one_line(cluster["nearest_intent"], 60)
        print(f"{cluster['name']}: {cluster['size']} queries, nearest to {nearest}")
        print(f"  key words: {one_line(words, 85)}")
        print(*(f"  - {one_line(text, 95)}" for text in cluster["examples"]), "", sep="\n")
    clustered = sum(cluster["size"] for cluster in clusters)
    print(
        f"Of {found['queries']} queries, {found['rejected']} are rejected, and {clustered} of "
        f"those form {len(clusters)} cluster(s)."
    )
    if clusters:
        print(f"All are in {arguments.out}. Rename those that you want, and delete the others.")
