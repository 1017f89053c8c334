import numpy as np
from pydantic import Field, NonNegativeFloat

from benchmark.core.features import Array, Examples, Outputs
from benchmark.core.prefixes import prefixed, unprefixed
from benchmark.methods.scorers.base import Scorer, State
from benchmark.methods.scorers.gda import Gda
from benchmark.methods.scorers.relative_mahalanobis import one_class


class Mdf(Scorer):
    """A one-class SVM on a row's Mahalanobis distance at each layer (Xu et al., 2021).

    Each layer has one Gaussian, whatever the class. A row becomes one value a layer, minus half
    its squared distance. The score is minus the decision function of an RBF one-class SVM on
    those values, which leaves about a share `nu` of the training rows outside.

    The layers are those of the trained model. TEXTOIR's code reads untrained ones by mistake.
    """

    name = "mdf"
    paper = "xu2021mdf"
    needs_layers = True
    nu: float = Field(0.1, gt=0, lt=1)
    ridge: NonNegativeFloat = 1e-6

    def fit(self, train: Examples, validation: Examples) -> State:
        from sklearn.svm import OneClassSVM  # here, since a served detector scores without it

        state: State = {}
        for number, layer in enumerate(_by_layer(train)):
            state |= prefixed(str(number), Gda(ridge=self.ridge).fit(one_class(layer), validation))
        values = self._values(state, train)
        gamma = 1 / (values.shape[1] * values.var() or 1.0)  # scikit-learn's default
        svm = OneClassSVM(nu=self.nu, gamma=gamma).fit(values)
        return state | {
            "gamma": np.array([gamma]),
            "support": svm.support_vectors_,
            "weights": svm.dual_coef_[0],
            "offset": svm.offset_,
        }

    def score(self, state: State, rows: Outputs) -> Array:
        from scipy.spatial.distance import cdist  # here, since it is slow to import

        squared = cdist(self._values(state, rows), state["support"], "sqeuclidean")
        return np.asarray(state["offset"] - np.exp(-state["gamma"] * squared) @ state["weights"])

    def native_threshold(self, state: State) -> float:
        return 0.0

    def _values(self, state: State, rows: Outputs) -> Array:
        squared = [
            Gda(ridge=self.ridge).score(unprefixed(str(number), state), Outputs(layer))
            for number, layer in enumerate(_by_layer(rows))
        ]
        return np.asarray(np.column_stack(squared) / -2)


def _by_layer(rows: Outputs) -> Array:
    return np.asarray(rows.layers).swapaxes(0, 1)
