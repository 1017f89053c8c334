"""Real traffic: queries to find new intents in, or labelled ones to measure a detector on."""

import logging
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from benchmark.data.dataset import Dataset, names
from benchmark.sources import frames
from benchmark.sources.corpus import Rows
from benchmark.sources.examples import PARTS, as_corpus, as_texts
from benchmark.sources.readers import announce
from benchmark.sources.source import Example, Reading

log = logging.getLogger(__name__)

_SOURCE_NAME = re.compile(r"hf://\S+|\S+\.[a-z]{2,7}")


def unlabelled(data: Any, **reading: Any) -> Dataset:
    """The log that `data` names. A list holds the queries themselves, unless half name sources."""
    if isinstance(data, Dataset):
        return data
    if not isinstance(data, str | Path | Mapping) and not frames.is_frame(data):
        data = list(data)
        if 2 * sum(map(_names_data, data)) < len(data):
            data = frames.frame_of_texts(data)
    return Dataset.described(data, **reading)


def _names_data(item: object) -> bool:
    if isinstance(item, str):
        return os.path.exists(item) or item in names() or bool(_SOURCE_NAME.fullmatch(item))
    return isinstance(item, Path | Mapping) or frames.is_frame(item)


def queries(dataset: Dataset) -> list[str]:
    """The texts in order and with repeats: plain lines, or any format, with labels or without."""
    reading = Reading(dataset.options, labelled=False)
    texts = as_texts(dataset.examples(reading), dataset.where, reading)
    announce(reading, dataset.where)
    return texts


def labelled_rows(dataset: Dataset, intents: Sequence[str]) -> Rows:
    """Each source's last part, or all of it if it has one, with labels spelled as `intents` are."""
    reading = Reading(dataset.options, known_intents=intents)
    read = Dataset.examples_among_others if dataset.joined else Dataset.examples
    examples = chain.from_iterable(
        _last_part(source, list(read(source, reading))) for source in dataset.members
    )
    rows = as_corpus(examples, dataset.where, reading).corpus.train
    announce(reading, dataset.where)
    return rows


def _last_part(source: Dataset, examples: list[Example]) -> Iterator[Example]:
    parts = sorted({example.part for example in examples}, key=PARTS.index)
    if len(parts) > 1:
        log.info("Of the parts of %s, the one that is used is %s.", source.where, parts[-1])
    return (example._replace(part="train") for example in examples if example.part == parts[-1])
