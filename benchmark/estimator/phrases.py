"""The rows that a detector was given. A copy of one gets that row's label, whatever its score."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from benchmark.core.arrayfile import Arrays
from benchmark.core.features import Array
from benchmark.core.identifiers import text_without_identifiers
from benchmark.core.text import copy_key

REJECTED = -1
"""The label of an out-of-scope row. An intent's label is its place among the intents."""
NEW = -2
"""What a text gets that is no copy of a row."""


@dataclass(frozen=True)
class Phrases:
    """Each row's label, by a hash of its text."""

    labels: Mapping[int, int]
    private: bool
    """Whether a text loses its addresses and numbers before it is hashed."""

    @classmethod
    def of(cls, texts: Sequence[str], labels: Sequence[int], private: bool) -> "Phrases":
        """A text that has several labels is left to the model."""
        given = defaultdict(set)
        for text, label in zip(texts, labels, strict=True):
            given[_hash(text, private)].add(label)
        given.pop(_hash("", private), None)
        return cls({key: found.pop() for key, found in given.items() if len(found) == 1}, private)

    def labels_of(self, texts: Sequence[str]) -> Array:
        return np.array([self.labels.get(_hash(text, self.private), NEW) for text in texts], int)

    def among(self, texts: Sequence[str]) -> "Phrases":
        """Only the rows that have one of these texts."""
        keys = {_hash(text, self.private) for text in texts} & self.labels.keys()
        return Phrases({key: self.labels[key] for key in keys}, self.private)

    def arrays(self) -> Arrays:
        return {"rows": np.array(sorted(self.labels.items()), np.int64).reshape(-1, 2)}

    @classmethod
    def from_arrays(cls, arrays: Arrays, private: bool) -> "Phrases":
        return cls(dict(arrays["rows"].tolist()), private)


def _hash(text: str, private: bool) -> int:
    key = copy_key(text_without_identifiers(text) if private else text)
    return int.from_bytes(hashlib.sha256(key.encode()).digest()[:8], signed=True)
