"""The out-of-scope rows of a detector's data. A text that is like one of them scores higher."""

import copy
from dataclasses import dataclass, replace

import numpy as np

from benchmark.core.arrayfile import Arrays
from benchmark.core.features import Array, Outputs
from benchmark.core.prefixes import prefixed, unprefixed
from benchmark.methods.bank import Bank

DEVIATIONS = 16
"""A closeness of 1 adds this many standard deviations of the held-out in-domain scores."""
SAME = 0.01
"""The least distance that counts. Rounding alone can put this much between a text and its copy."""
APPROXIMATE_ABOVE = 20_000


@dataclass(frozen=True)
class Counterexamples:
    """A score rises by `weight` times the text's closeness to them."""

    bank: Bank
    training: Bank
    weight: float = 0.0

    @classmethod
    def of(cls, rows: Outputs, training: Bank) -> "Counterexamples":
        return cls(Bank.of(_on_seen_terms(rows), APPROXIMATE_ABOVE), training)

    def distances(self, rows: Outputs, k: int = 1) -> Array:
        """From each row to its `k`th nearest counterexample."""
        return np.asarray(self.bank.distances(_on_seen_terms(rows), k).max(1))

    def closeness(self, rows: Outputs, k: int = 1) -> Array:
        """max(0, log(t / c))², for the distances t to a training row and c to a counterexample.

        The square spares the in-domain texts that lie about as near to both.
        """
        to_training = np.maximum(self.training.distances(rows, 1)[:, 0], SAME)
        to_counterexample = np.maximum(self.distances(rows, k), SAME)
        return np.asarray(np.maximum(np.log(to_training / to_counterexample), 0) ** 2)

    def arrays(self) -> Arrays:
        banks = prefixed("bank", self.bank.arrays()) | prefixed("training", self.training.arrays())
        return banks | {"weight": np.array([self.weight])}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Counterexamples":
        bank, training = (Bank.from_arrays(unprefixed(own, arrays)) for own in ("bank", "training"))
        return cls(bank, training, float(arrays["weight"][0]))


def _on_seen_terms(rows: Outputs) -> Outputs:
    """With the sparse columns at unit length. Or unseen n-grams would part a text from its copy."""
    if rows.sparse is None:
        return rows
    sparse = copy.copy(rows.sparse)
    lengths = np.sqrt(sparse.power(2).sum(1))
    sparse.data = sparse.data / np.repeat(lengths, np.diff(sparse.indptr))
    return replace(rows, sparse=sparse)
