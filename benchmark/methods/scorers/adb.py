import numpy as np
from pydantic import PositiveFloat, PositiveInt

from benchmark.core.features import Array, Examples, Outputs, class_means, nearest_centre
from benchmark.methods.metrics import decision_metrics
from benchmark.methods.scorers.base import Scorer, State


class Adb(Scorer):
    """The distance to the nearest centroid, minus that class's radius (Zhang et al., 2021).

    Radii are fitted to the mean of |distance - radius|, whose optimum is the median distance. As
    in the original, that is done on features with dropout on, which lie further out than clean
    ones, and the epoch with the best F1 on known-class validation rows is kept. The centroids come
    from those features too, where TEXTOIR's come from clean ones.
    """

    name = "adb"
    paper = "zhang2021adb"
    version = 2
    needs_validation = True
    by_centroid = True
    lr: PositiveFloat = 0.05
    epochs: PositiveInt = 100
    patience: PositiveInt = 10
    batch_size: PositiveInt = 128

    def fit(self, train: Examples, validation: Examples) -> State:
        import torch  # here, since a served detector scores without it
        from torch.nn.functional import softplus

        vectors = train.embeddings if train.noisy is None else train.noisy
        centroids = class_means(vectors, train.labels)
        distances = torch.tensor(np.linalg.norm(vectors - centroids[train.labels], axis=1))
        labels = torch.tensor(train.labels)
        nearest, squared = nearest_centre(validation.embeddings, centroids)

        generator = torch.Generator().manual_seed(0)
        raw = torch.randn(len(centroids), generator=generator, requires_grad=True)
        optimiser = torch.optim.Adam([raw], self.lr)
        best_f1, stale = 0.0, 0
        for _ in range(self.epochs):
            for rows in torch.randperm(len(labels), generator=generator).split(self.batch_size):
                optimiser.zero_grad()
                (distances[rows] - softplus(raw)[labels[rows]]).abs().mean().backward()
                optimiser.step()
            radii = softplus(raw).detach().numpy()
            decided = np.where(np.sqrt(squared) > radii[nearest], len(centroids), nearest)
            f1 = decision_metrics(validation.labels, decided, len(centroids))["ind_f1"]
            if f1 > best_f1 or not best_f1:  # radii start too small to accept any row
                best_f1, best_radii, stale = f1, radii, 0
            else:
                stale += 1
            if stale == self.patience:
                break
        return {"centroids": centroids, "radii": best_radii, "version": np.array([self.version])}

    def score(self, state: State, rows: Outputs) -> Array:
        nearest, squared = nearest_centre(rows.embeddings, state["centroids"])
        return np.asarray(np.sqrt(squared) - state["radii"][nearest])

    def classify(self, state: State, rows: Outputs) -> Array | None:
        if "version" not in state:  # a detector of version 1 goes by the clean features' centroids
            return None
        return nearest_centre(rows.embeddings, state["centroids"])[0]

    def native_threshold(self, state: State) -> float:
        return 0.0
