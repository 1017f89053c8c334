import numpy as np
from pydantic import PositiveInt
from scipy.special import softmax

from benchmark.core.features import Array, Examples, Outputs, class_means, unit_length
from benchmark.methods.scorers.base import State
from benchmark.methods.scorers.logits import ByLogits, precise_logits

# The least spread of a tail, such as that of a class with one training row.
LEAST_SPREAD = 1e-6
# Beyond this many spreads, a tail's distribution function is 1 to double precision.
FAR = 10.0


class OpenMax(ByLogits):
    """Minus the top known probability, once doubtful logits have fed an unknown class.

    Bendale and Boult (2016). w_c says how extreme the cosine distance from the logits v to class
    c's mean logits is, by a fit to that class's `tail` largest training distances. Of the top
    A = min(`ranks`, K) classes, the one ranked r gives up v_c w_c (A + 1 - r) / A to the unknown
    class. A softmax over all K + 1 follows.

    The authors' libMR adds 10,000 to the distances and fits a Weibull. So far from zero, that is
    a left-skewed Gumbel, which is fitted here directly. Queries are measured by the distance that
    the tails were fitted on, where TEXTOIR's code takes another.
    """

    name = "openmax"
    paper = "bendale2016openmax"
    tail: PositiveInt = 20
    ranks: PositiveInt = 10

    def fit(self, train: Examples, validation: Examples) -> State:
        logits = precise_logits(train)
        means = class_means(logits, train.labels)
        distances = _cosine_distances(logits, means)
        tails = (np.sort(distances[train.labels == k, k])[-self.tail :] for k in range(len(means)))
        locations, spreads = np.array([_fit(tail) for tail in tails]).T
        return {"means": means, "locations": locations.copy(), "spreads": spreads.copy()}

    def probabilities(self, state: State, rows: Outputs) -> Array:
        """Rows by K + 1 classes. The unknown class is the last."""
        logits = precise_logits(rows)
        beyond = (_cosine_distances(logits, state["means"]) - state["locations"]) / state["spreads"]
        extremeness = 1 - np.exp(-np.exp(np.minimum(beyond, FAR)))
        places = (-logits).argsort(1).argsort(1)  # 0 for the top class
        by_rank = np.maximum(1 - places / min(self.ranks, logits.shape[1]), 0)
        given_up = logits * extremeness * by_rank
        revised = np.column_stack([logits - given_up, given_up.sum(1)])
        return np.asarray(softmax(revised, axis=1))

    def score(self, state: State, rows: Outputs) -> Array:
        return np.asarray(-self.probabilities(state, rows)[:, :-1].max(1))

    def classify(self, state: State, rows: Outputs) -> Array:
        return np.asarray(self.probabilities(state, rows)[:, :-1].argmax(1))

    def native_threshold(self, state: State) -> float:
        return -0.5  # where the unknown class wins, no known one reaches a half either


def _cosine_distances(logits: Array, means: Array) -> Array:
    return np.asarray(1 - unit_length(logits) @ unit_length(means).T)


def _fit(tail: Array) -> tuple[float, float]:
    """The location and spread of the likeliest left-skewed Gumbel."""
    from scipy.stats import gumbel_l  # here, since it is slow to import and scoring needs none

    mean, deviation = tail.mean(), tail.std()
    if deviation < LEAST_SPREAD:
        return mean + FAR * LEAST_SPREAD, LEAST_SPREAD  # the tail itself is not extreme
    location, spread = gumbel_l.fit((tail - mean) / deviation)
    return mean + deviation * location, deviation * spread
