"""TF-IDF of character n-grams, kept sparse. It needs no torch, so a served detector has it too."""

import json
import unicodedata
from array import array
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from benchmark.core import files
from benchmark.core.features import Array, Outputs

FILE = "grams.json"
UNSEEN = -1


@dataclass(frozen=True)
class Grams:
    """A vocabulary of n-grams, with the number of training texts that hold each."""

    sizes: range
    counts: Mapping[str, int]
    texts: int

    @classmethod
    def fit(cls, texts: Sequence[str], sizes: range, most: int) -> "Grams":
        counts = Counter(chain.from_iterable(set(grams(text, sizes)) for text in texts))
        commonest = sorted(counts, key=lambda gram: (-counts[gram], gram))[:most]
        return cls(sizes, {gram: counts[gram] for gram in sorted(commonest)}, len(texts))

    @cached_property
    def columns(self) -> dict[str, int]:
        return {gram: column for column, gram in enumerate(self.counts)}

    @cached_property
    def rarities(self) -> Array:
        """Each column's inverse document frequency and, last, that of an unseen n-gram."""
        return np.asarray(1 + np.log((1 + self.texts) / (1 + np.r_[list(self.counts.values()), 0])))

    def read(self, texts: Sequence[str]) -> Outputs:
        """Return each text's weights, divided by their length.

        An unseen n-gram adds to that length, but has no column. So new wording lowers all cosines.
        """
        found_columns, found_counts, sizes = array("i"), array("i"), []
        for text in texts:
            counts = Counter(grams(text, self.sizes))
            found_columns.extend([self.columns.get(gram, UNSEEN) for gram in counts])
            found_counts.extend(counts.values())
            sizes.append(len(counts))
        columns = np.array(found_columns, np.int32)
        rows = np.repeat(np.arange(len(texts), dtype=np.int32), sizes)
        weights = (1 + np.log(found_counts)) * self.rarities[columns]
        weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
        seen = columns != UNSEEN
        starts = np.searchsorted(rows[seen], np.arange(len(texts) + 1)).astype(np.int32)
        pieces = weights[seen].astype(np.float32), columns[seen], starts
        sparse = csr_array(pieces, shape=(len(texts), len(self.counts)))
        sparse.sort_indices()
        return Outputs(np.empty((len(texts), 0), np.float32), sparse=sparse)

    def weights(self) -> dict[str, Array]:
        return {}

    def save(self, folder: Path) -> None:
        sizes = [self.sizes.start, self.sizes.stop]
        content = {"sizes": sizes, "texts": self.texts, "counts": self.counts}
        files.write(folder / FILE, json.dumps(content))

    @classmethod
    def load(cls, folder: Path) -> "Grams":
        saved = json.loads((folder / FILE).read_bytes())
        return cls(range(*saved["sizes"]), saved["counts"], saved["texts"])


def grams(text: str, sizes: range) -> list[str]:
    """The n-grams inside each word, which has a space on either side. Any script has them."""
    words = unicodedata.normalize("NFKC", text).casefold().split()
    return [gram for word in words for gram in _grams_of_word(word, sizes)]


def _grams_of_word(word: str, sizes: range) -> list[str]:
    padded = f" {word} "
    return [padded[start : start + n] for n in sizes for start in range(len(padded) - n + 1)]
