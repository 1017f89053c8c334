"""Which intents are hardest to tell apart, by their wording alone."""

from collections import defaultdict
from typing import TypedDict

import numpy as np

from benchmark.core.features import Array
from benchmark.sources.corpus import OOD, Rows

PAIRS = 5
SAMPLED_ROWS = 10_000
LARGEST_INTENTS = 1_000
CHARACTERS = 200


class HardPair(TypedDict):
    """Two intents that are worded alike."""

    intents: list[str]
    confused: float
    """The percentage of their rows that lie nearer to the other intent than to their own."""
    similarity: float
    """The cosine between the two intents' mean vectors."""
    examples: list[str]
    """For each of the two, its text that is most like the other intent."""


def hardest_pairs(rows: Rows) -> list[HardPair]:
    """The pairs most often confused by the nearest mean of TF-IDF vectors of character n-grams."""
    samples = _samples(rows)
    if len(samples) < 2:
        return []
    intents = list(samples)
    texts = [text for sample in samples.values() for text in sample]
    sizes = np.array(list(map(len, samples.values())))
    classes = np.repeat(np.arange(len(intents)), sizes)
    to_intents, to_peers, between = _similarities(texts, classes)

    nearer = to_intents > to_peers[:, None]
    counts = np.array([nearer[classes == label].sum(axis=0) for label in range(len(intents))])
    confused = (counts + counts.T) / (sizes[:, None] + sizes)

    def most_like(label: int, other: int) -> str:
        return samples[intents[label]][int(to_intents[classes == label, other].argmax())]

    firsts, seconds = np.triu_indices(len(intents), 1)
    order = np.lexsort((-between[firsts, seconds], -confused[firsts, seconds]))[:PAIRS]
    return [
        HardPair(
            intents=[intents[first], intents[second]],
            confused=round(100 * float(confused[first, second]), 1),
            similarity=round(float(between[first, second]), 2),
            examples=[most_like(first, second), most_like(second, first)],
        )
        for first, second in zip(firsts[order], seconds[order], strict=True)
    ]


def _samples(rows: Rows) -> dict[str, list[str]]:
    """Each intent's different texts, evenly thinned out if the data is large."""
    texts = defaultdict(set)
    for text, intent in zip(rows.texts, rows.intents, strict=True):
        if intent != OOD:
            texts[intent].add(text)
    largest = sorted(texts, key=lambda intent: (-len(texts[intent]), intent))[:LARGEST_INTENTS]
    samples = {}
    for intent in sorted(largest):
        step = 1 + len(texts[intent]) * len(largest) // SAMPLED_ROWS
        samples[intent] = sorted(texts[intent])[::step]
    return samples


def _similarities(texts: list[str], classes: Array) -> tuple[Array, Array, Array]:
    """Cosines of each text to each intent, to the rest of its own intent, and between intents."""
    from scipy.sparse import csr_matrix
    from sklearn.feature_extraction.text import TfidfVectorizer

    vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 4), sublinear_tf=True)
    vectors = vectorizer.fit_transform(text[:CHARACTERS] for text in texts)
    rows = np.arange(len(texts))
    sums = csr_matrix((np.ones(len(texts)), (classes, rows))) @ vectors
    products, sum_products = (vectors @ sums.T).toarray(), (sums @ sums.T).toarray()
    lengths = np.sqrt(sum_products.diagonal())

    # A vector has length 1, so taking it out of its intent's sum needs no second product.
    with_sum = products[rows, classes]
    squared_rest = lengths[classes] ** 2 - 2 * with_sum + 1
    is_alone = np.bincount(classes)[classes] == 1
    to_peers = np.where(is_alone, 1, (with_sum - 1) / np.sqrt(np.maximum(squared_rest, 1e-9)))
    return products / lengths, to_peers, sum_products / np.outer(lengths, lengths)
