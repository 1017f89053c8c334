"""A detector's mistakes, in the order in which `evaluate` lists them."""

from dataclasses import dataclass

import numpy as np

from benchmark.core.features import Array


@dataclass(frozen=True)
class GradedRows:
    """Each row's score, whether it was rejected, and whether the answer was right."""

    scores: Array
    is_rejected: Array
    is_right: Array

    def wrongly_accepted(self) -> Array:
        """The OOD rows that got an intent and the others that got a wrong one, surest first."""
        return self._wrong_by_score(~self.is_rejected)

    def wrongly_rejected(self) -> Array:
        """The in-domain rows that were rejected, surest first."""
        return self._wrong_by_score(self.is_rejected)[::-1]

    def right_unlike(self, other: "GradedRows") -> Array:
        """The rows that this method gets right and the other wrong."""
        return np.flatnonzero(self.is_right & ~other.is_right)

    def _wrong_by_score(self, among: Array) -> Array:
        rows = np.flatnonzero(among & ~self.is_right)
        return rows[np.argsort(self.scores[rows], kind="stable")]
