import numpy as np

from benchmark.core.features import Array, Examples, Outputs
from benchmark.methods.scorers.base import Scorer, State
from benchmark.methods.scorers.logits import precise_logits

LEAST_DISTANCE = 1e-8


class Fdbd(Scorer):
    """Minus the mean distance to the classifier's decision boundaries (Liu and Qin, 2024).

    From the predicted class y, the boundary with c lies (z_y - z_c) / ‖w_y - w_c‖ away. The mean
    over the other classes is divided by the row's distance to the mean of the training rows.
    """

    name = "fdbd"
    paper = "liu2024fdbd"
    needs_head = True

    def fit(self, train: Examples, validation: Examples) -> State:
        from scipy.spatial.distance import cdist  # here, since it is slow to import

        assert train.head is not None
        gaps = np.maximum(cdist(train.head.weight, train.head.weight), LEAST_DISTANCE)
        return {"mean": train.embeddings.mean(0, dtype=np.float64), "weight_gaps": gaps}

    def score(self, state: State, rows: Outputs) -> Array:
        logits = precise_logits(rows)
        leads = logits.max(1, keepdims=True) - logits  # zero at the predicted class
        to_boundaries = leads / state["weight_gaps"][logits.argmax(1)]
        mean = to_boundaries.sum(1) / (logits.shape[1] - 1)
        to_centre = np.linalg.norm(rows.embeddings - state["mean"], axis=1)
        return np.asarray(-mean / np.maximum(to_centre, LEAST_DISTANCE))
