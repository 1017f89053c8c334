"""The bound that keeps a small bot from accepting texts that are like none of its rows."""

import numpy as np

from benchmark.core.features import Examples
from benchmark.methods.bank import as_distances
from benchmark.methods.scorers import FittedScorer
from benchmark.methods.scorers.knn import Knn, NnGuide

SMALL_BOT = 100
"""With fewer different phrases, a few that resemble no other would set the threshold."""
LEAST_SUPPORT = 0.08
"""Under `nnguide`, a small bot asks of any text this share of a typical training row's score."""
LEAST_SIMILARITY = 0.2
"""Under `knn`, it asks for this share of a typical training row's cosine to its neighbours."""


def highest_threshold(fitted: FittedScorer, train: Examples) -> float | None:
    """Return None unless the scorer is one under which an unrelated text has a known score."""
    if not isinstance(fitted.scorer, NnGuide | Knn):
        return None
    typical = float(np.median(fitted.scores(train)))
    if isinstance(fitted.scorer, NnGuide):
        return LEAST_SUPPORT * typical
    typical_cosine = 1 - typical**2 / 2
    return float(as_distances(np.array(LEAST_SIMILARITY * typical_cosine)))
