"""A classifier with one more class, for the out-of-scope rows of a labelled log."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp

from benchmark.core.arrayfile import Arrays
from benchmark.core.features import Array, Head, Outputs
from benchmark.core.prefixes import prefixed
from benchmark.estimator.calibration import HeldOut
from benchmark.methods.scorers.fitted import UNKNOWN_SCORE

FEWEST_ROWS = 20
"""With fewer different out-of-scope texts, the folds can't show whether the class helps."""


@dataclass(frozen=True)
class OodClass:
    """Its log-odds, times `weight`, are added to a text's score."""

    head: Head
    """The last of its classes is the out-of-scope one."""
    weight: float = 0.0

    def log_odds(self, rows: Outputs) -> Array:
        logits = np.asarray(self.head.logits(rows), np.float64)
        return np.asarray(logits[:, -1] - logsumexp(logits[:, :-1], axis=1))

    def arrays(self) -> Arrays:
        return prefixed("head", vars(self.head)) | {"weight": np.array([self.weight])}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "OodClass":
        return cls(Head(arrays["head.weight"], arrays["head.bias"]), float(arrays["weight"][0]))


def weight_from_folds(held_out: HeldOut) -> float:
    """The weight that gives the log-odds the scores' spread, or 0 if the folds show no gain.

    The sum must raise the AUROC by more than its standard error (DeLong et al., 1988).
    """
    is_scored = held_out.scores.for_calibration < UNKNOWN_SCORE
    scores, log_odds = held_out.scores.values[is_scored], held_out.scores.ood_odds[is_scored]
    is_ood = held_out.is_ood[is_scored]
    if is_ood.all() or not is_ood.any() or not log_odds.std():
        return 0.0
    weight = float(scores.std() / log_odds.std())
    before, after = _shares_won(scores, is_ood), _shares_won(scores + weight * log_odds, is_ood)
    gains = after - before
    variance = sum(gains[kind].var() / kind.sum() for kind in (is_ood, ~is_ood))
    return weight if gains[is_ood].mean() > np.sqrt(variance) else 0.0


def _shares_won(scores: Array, is_ood: Array) -> Array:
    """Each row's part in the AUROC: the share of its in-scope/OOD pairs that are in order."""
    inside, outside = np.sort(scores[~is_ood]), np.sort(scores[is_ood])
    above_inside = np.searchsorted(inside, scores) / len(inside)
    below_outside = 1 - np.searchsorted(outside, scores, "right") / len(outside)
    return np.where(is_ood, above_inside, below_outside)
