"""The out-of-scope rows of a detector's data. A text that lies near one of them is rejected."""

import copy
from dataclasses import dataclass, replace

import numpy as np

from benchmark.core.arrayfile import Arrays
from benchmark.core.features import Array, Outputs
from benchmark.core.prefixes import prefixed, unprefixed
from benchmark.methods.bank import Bank

NEAR = 0.3
"""The lowest `nearness_limit`: a counterexample is about a quarter closer than any training row."""
BEYOND_BUDGET = 0.01
"""The counterexamples may take the false rejects this far past the budget."""
SAME = 0.01
"""The least distance that counts. Rounding alone can put this much between a text and its copy."""
APPROXIMATE_ABOVE = 20_000


@dataclass(frozen=True)
class Counterexamples:
    """The features of the out-of-scope rows, and those of the training rows to compare with."""

    bank: Bank
    training: Bank
    weight: float = 0.0
    """A detector of format 3 adds this times the square of a positive nearness to the score."""

    @classmethod
    def of(cls, rows: Outputs, training: Bank) -> "Counterexamples":
        return cls(Bank.of(_on_seen_terms(rows), APPROXIMATE_ABOVE), training)

    def distances(self, rows: Outputs, k: int = 1) -> Array:
        """From each row to its `k`th nearest counterexample."""
        return np.asarray(self.bank.distances(_on_seen_terms(rows), k).max(1))

    def nearness(self, rows: Outputs, k: int = 1) -> Array:
        """log(t / c), for the distances t to a training row and c to a counterexample."""
        to_training = np.maximum(self.training.distances(rows, 1)[:, 0], SAME)
        to_counterexample = np.maximum(self.distances(rows, k), SAME)
        return np.asarray(np.log(to_training / to_counterexample))

    def arrays(self) -> Arrays:
        banks = prefixed("bank", self.bank.arrays()) | prefixed("training", self.training.arrays())
        return banks | {"weight": np.array([self.weight])}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Counterexamples":
        bank = Bank.from_arrays(unprefixed("bank", arrays))
        training = Bank.from_arrays(unprefixed("training", arrays))
        return cls(bank, training, float(arrays["weight"][0]))


def _on_seen_terms(rows: Outputs) -> Outputs:
    """With the sparse columns at unit length. Or unseen n-grams would part a text from its copy."""
    if rows.sparse is None:
        return rows
    sparse = copy.copy(rows.sparse)
    lengths = np.sqrt(sparse.power(2).sum(1))
    sparse.data = sparse.data / np.repeat(lengths, np.diff(sparse.indptr))
    return replace(rows, sparse=sparse)
