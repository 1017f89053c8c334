"""The bound that keeps a small bot from accepting texts that are like none of its rows."""

import numpy as np

from benchmark.core.features import Examples
from benchmark.methods.scorers import FittedScorer
from benchmark.methods.scorers.knn import Knn, NnGuide

SMALL_BOT = 100
"""With fewer different phrases, a few that resemble no other would set the threshold."""
LEAST_SUPPORT = 0.08
"""What a small bot asks of any text, as a share of a typical training row's `nnguide` score."""


def highest_threshold(fitted: FittedScorer, train: Examples) -> float | None:
    """Return None for a scorer that gives an unrelated text no known score.

    Under `nnguide` such a text scores 0. That score is a similarity times a confidence, so `knn`,
    which reads the similarity alone, asks for the square root of the same share.
    """
    if not isinstance(fitted.scorer, NnGuide | Knn):
        return None
    typical = float(np.median(fitted.scores(train)))
    if isinstance(fitted.scorer, NnGuide):
        return LEAST_SUPPORT * typical
    least_cosine = LEAST_SUPPORT**0.5 * (1 - typical**2 / 2)
    return float(np.sqrt(2 - 2 * least_cosine))
