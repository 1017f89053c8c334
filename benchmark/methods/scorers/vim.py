import numpy as np
from pydantic import PositiveInt
from scipy.special import logsumexp

from benchmark.core.errors import InputError
from benchmark.core.features import Array, Examples, Outputs
from benchmark.methods.scorers.base import Scorer, State
from benchmark.methods.scorers.logits import precise_logits

# A direction with less than this share of the largest second moment holds only rounding errors.
LEAST_MOMENT = 1e-12
# The same share for the classifier's singular values. Under `logistic`, one is only rounding error.
LEAST_SINGULAR_VALUE = 1e-4


class Vim(Scorer):
    """Virtual-logit matching: what lies outside the training rows' subspace (Wang et al., 2022).

    The score is a r - logsumexp(logits). r is the length of h - o outside the top `dimensions`
    eigenvectors of the training rows' second moment about o = -W⁺b. The scale a is the training
    rows' mean top logit over their mean r.
    """

    name = "vim"
    paper = "wang2022vim"
    needs_head = True
    dimensions: PositiveInt | None = None
    """By default two thirds of those that the training rows span: 512 of 768."""

    def fit(self, train: Examples, validation: Examples) -> State:
        assert train.head is not None
        inverse = np.linalg.pinv(train.head.weight.astype(np.float64), LEAST_SINGULAR_VALUE)
        origin = -inverse @ train.head.bias
        offsets = train.embeddings - origin
        moments, axes = np.linalg.eigh(offsets.T @ offsets)  # the smallest come first
        spanned = int((moments > LEAST_MOMENT * moments[-1]).sum())
        kept = self.dimensions or 2 * spanned // 3
        if kept >= spanned:
            raise InputError(f"vim needs `dimensions` below the {spanned} that training rows span")
        state = {"origin": origin, "minor_axes": axes[:, : len(axes) - kept].copy()}
        scale = precise_logits(train).max(1).mean() / _residuals(state, train).mean()
        return state | {"scale": np.array([scale])}

    def score(self, state: State, rows: Outputs) -> Array:
        virtual_logits = state["scale"] * _residuals(state, rows)
        return np.asarray(virtual_logits - logsumexp(precise_logits(rows), axis=1))


def _residuals(state: State, rows: Outputs) -> Array:
    outside = (rows.embeddings - state["origin"]) @ state["minor_axes"]
    return np.asarray(np.linalg.norm(outside, axis=1))
