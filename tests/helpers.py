import csv
import json
from pathlib import Path

import numpy as np
import pytest

from benchmark.core import paths
from benchmark.core.features import Examples, Outputs
from benchmark.data.catalogue import catalogue
from benchmark.methods.scorers import SCORERS, FittedScorer
from benchmark.results.store import Store

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "docs" / "examples"
PLUGINS = sorted(set(EXAMPLES.glob("*.py")) - {EXAMPLES / "llm_baseline.py"})
TINY = {"name": "bilstm", "vectors": "random", "hidden": 8}


def write(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def suite_file(name="mine", seeds=(0,), tables=(), **grid):
    """A small suite on the demo set. JSON is YAML too."""
    cell = {"dataset": "demo", "encoder": TINY, "loss": "ce(epochs=2)", "scorer": "knn"} | grid
    content = {"seeds": list(seeds), "cells": [cell], "tables": list(tables)}
    return write(f"{name}.yaml", json.dumps(content))


def public_data(name):
    if not catalogue()[name].is_at_hand():
        pytest.skip("the data is not in $BENCHMARK_DATA")
    return catalogue()[name].load()


def demo_rows(ood=True):
    with (paths.DATA / "demo.csv").open() as file:
        return [tuple(row) for row in list(csv.reader(file))[1:] if ood or row[1] != "oos"]


def write_rows(name, rows):
    write(name, "")
    with Path(name).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("text", "intent"), *rows])
    return Path(name)


def read_csv(path):
    with Path(path).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def records(results="runs/results"):
    return [record.content() for record in Store(Path(results)).records().values()]


def outcomes(results="runs/results"):
    """Every stored threshold and metric, by training, scorer and rule."""
    return {
        (record["key"], evaluation["key"], decision["key"]): (evaluation["test"], decision)
        for record in records(results)
        for evaluation in record["evaluations"]
        for decision in evaluation["decisions"]
    }


def zero_a_part(path):
    content = Path(path).read_bytes()
    start = len(content) * 3 // 4
    write(path, content[:start] + bytes(len(content) - start))


def examples(vectors, labels=None, **more):
    vectors = np.array(vectors, np.float32).reshape(len(vectors), -1)
    return Examples(vectors, labels=np.array(labels or [0] * len(vectors)), **more)


def scores(scorer, train, queries):
    fitted = FittedScorer.fit(SCORERS.build(scorer), train, train)
    return fitted.scores(Outputs(examples(queries).embeddings))


def uninstalled(*libraries):
    """Code after which a fresh interpreter can't find these libraries."""
    return f"""from importlib.machinery import PathFinder
find = PathFinder.find_spec
PathFinder.find_spec = lambda name, *more: None if name in {libraries} else find(name, *more)"""
