"""The out-of-scope rows of a detector's data. A text that lies near one of them is rejected."""

import copy
from dataclasses import dataclass, replace

import numpy as np

from benchmark.core.arrayfile import Arrays
from benchmark.core.features import Array, Outputs
from benchmark.core.prefixes import prefixed, unprefixed
from benchmark.methods.bank import Bank, as_distances

NEAR = 0.3
"""The lowest `nearness_limit`: a counterexample is about a quarter closer than any training row."""
BEYOND_BUDGET = 0.01
"""The counterexamples may take the false rejects this far past the budget."""
LEAST_DISTANCE = 0.01
"""Smaller distances count as this one, since rounding can put it between a text and its copy."""
APPROXIMATE_ABOVE = 20_000


@dataclass(frozen=True)
class Counterexamples:
    """The features of the out-of-scope rows."""

    bank: Bank
    weight: float = 0.0
    """What `penalty` multiplies by. It is 0, except in a detector of format 3."""

    @classmethod
    def of(cls, rows: Outputs) -> "Counterexamples":
        return cls(Bank.of(_on_seen_terms(rows), APPROXIMATE_ABOVE))

    def distances(self, rows: Outputs) -> Array:
        """The distance from each row to its nearest counterexample."""
        return np.asarray(self.bank.distances(_on_seen_terms(rows), 1)[:, 0])

    def nearness(self, rows: Outputs, cosines: Array) -> Array:
        """Return log(t / c), for the distances t to a training row and c to a counterexample.

        `cosines` are those to each row's nearest training rows.
        """
        to_training = np.maximum(as_distances(cosines[:, 0]), LEAST_DISTANCE)
        to_counterexample = np.maximum(self.distances(rows), LEAST_DISTANCE)
        return np.asarray(np.log(to_training / to_counterexample))

    def penalty(self, nearness: Array) -> Array:
        """What is added to each text's score."""
        return np.asarray(self.weight * np.maximum(nearness, 0) ** 2)

    def arrays(self) -> Arrays:
        return prefixed("bank", self.bank.arrays()) | {"weight": np.array([self.weight])}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Counterexamples":
        return cls(Bank.from_arrays(unprefixed("bank", arrays)), float(arrays["weight"][0]))


def _on_seen_terms(rows: Outputs) -> Outputs:
    """Give the sparse columns length 1, or unseen n-grams would part a text from its copy."""
    if rows.sparse is None:
        return rows
    sparse = copy.copy(rows.sparse)
    lengths = np.sqrt(sparse.power(2).sum(1))
    sparse.data = sparse.data / np.repeat(lengths, np.diff(sparse.indptr))
    return replace(rows, sparse=sparse)
