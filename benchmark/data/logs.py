"""Real traffic: queries to find new intents in, or labelled ones to measure a detector on."""

import logging
from collections.abc import Iterator, Sequence

from benchmark.data.corpus import Rows
from benchmark.data.dataset import Dataset
from benchmark.data.examples import PARTS, as_corpus, as_texts
from benchmark.data.readers import announce
from benchmark.data.source import Example, Reading

log = logging.getLogger(__name__)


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
    examples = (own for one in dataset.members for own in _last_part(one, [*read(one, reading)]))
    rows = as_corpus(examples, dataset.where, reading).corpus.train
    announce(reading, dataset.where)
    return rows


def _last_part(source: Dataset, examples: list[Example]) -> Iterator[Example]:
    parts = sorted({example.part for example in examples}, key=PARTS.index)
    if len(parts) > 1:
        log.info("Of the parts of %s, the one that is used is %s.", source.where, parts[-1])
    return (own._replace(part="train") for own in examples if own.part == parts[-1])
