import numpy as np
from scipy.special import entr

from benchmark.core.features import Array, Examples, Outputs
from benchmark.methods.scorers.base import State
from benchmark.methods.scorers.logits import ByLogits, probabilities

LEAST_PROBABILITY = 1e-300


class KlMatching(ByLogits):
    """How far the softmax lies from any class's usual one (Hendrycks et al., 2022).

    It is the least KL(p ‖ t_c), where the template t_c is the mean p of the validation rows that
    are predicted as c. A class that is never predicted has no template. With no validation rows,
    the training rows stand in.
    """

    name = "kl_matching"
    paper = "hendrycks2022scaling"
    needs_validation = True

    def fit(self, train: Examples, validation: Examples) -> State:
        seen = probabilities(validation if len(validation) else train)
        predicted = seen.argmax(1)
        templates = np.stack([seen[predicted == label].mean(0) for label in np.unique(predicted)])
        return {"log_templates": np.log(np.maximum(templates, LEAST_PROBABILITY))}

    def score(self, state: State, rows: Outputs) -> Array:
        shares = probabilities(rows)
        cross_entropies = -shares @ state["log_templates"].T
        return np.asarray(cross_entropies.min(1) - entr(shares).sum(1))
