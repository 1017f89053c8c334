"""Public rows, written as a user's file."""

import csv
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from benchmark.data.catalogue import catalogue
from benchmark.sources.corpus import Rows


def banking(seed: int) -> Rows:
    """Banking77's training rows, shuffled."""
    rows = catalogue()["banking"].load().train
    return rows.take(np.random.default_rng(seed).permutation(len(rows)))


def pairs(rows: Rows) -> list[tuple[str, str]]:
    """Each row's text and label."""
    return [(text, intent or "oos") for text, intent in zip(rows.texts, rows.intents, strict=True)]


def write_pairs(path: Path, rows: Iterable[tuple[str, str]]) -> Path:
    """Write texts and their intents as a CSV file with a header."""
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("text", "intent"), *rows])
    return path
