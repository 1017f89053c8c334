"""GDA and LOF as the code of Zeng et al. (2021) computes them, for UniNL's table of seconds.

They rank rows as `gda(input=probabilities)` and `lof` do, and take far longer.
"""

import numpy as np

from benchmark.core.features import Array, Examples, Outputs
from benchmark.methods.scorers.base import Scorer, State
from benchmark.methods.scorers.lof import Lof
from benchmark.methods.scorers.logits import probabilities

ROWS_AT_ONCE = 256
"""The lab's code takes all rows together, which needs over 3 GB for CLINC's test set."""


class GdaLoop(Scorer):
    """The least Mahalanobis distance of a row's softmax, by one product for each row and class."""

    name = "gda_loop"
    paper = "zeng2021scl"
    needs_logits = True

    def fit(self, train: Examples, validation: Examples) -> State:
        from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

        model = LinearDiscriminantAnalysis(solver="lsqr")
        model.fit(probabilities(train), train.labels)
        # Probabilities add up to one, so their covariance has no true inverse.
        inverse = np.linalg.pinv(model.covariance_, 1e-12, hermitian=True)
        return {"means": model.means_, "inverse": inverse}

    def score(self, state: State, rows: Outputs) -> Array:
        shares, least = probabilities(rows), np.empty(len(rows))
        for start in range(0, len(rows), ROWS_AT_ONCE):
            span = slice(start, start + ROWS_AT_ONCE)
            offsets = shares[span, None, :] - state["means"]
            squares = offsets[:, :, None, :] @ state["inverse"] @ offsets[:, :, :, None]
            least[span] = squares.min(axis=(1, 2, 3))
        return np.asarray(np.sqrt(np.maximum(least, 0)))


class LofKdTree(Lof):
    """`lof`, with its neighbours from a k-d tree.

    The lab's code calls scikit-learn 0.21, which takes that tree however wide the features are.
    """

    name = "lof_kd_tree"

    def neighbours(self, queries: Array, rows: Array, k: int) -> tuple[Array, Array]:
        from sklearn.neighbors import KDTree

        if not len(queries):
            return super().neighbours(queries, rows, k)
        distances, indexes = KDTree(rows, leaf_size=30).query(queries, min(k, len(rows)))
        return distances, indexes
