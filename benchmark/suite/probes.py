"""Extra views of a trained model, for figures. They describe test rows and decide nothing."""

from typing import Annotated, Any

import numpy as np
from pydantic import BeforeValidator, NonNegativeInt, PositiveInt

from benchmark.core.features import Array, Features, unit_length
from benchmark.core.neighbours import nearest
from benchmark.core.spec import Part, Registry
from benchmark.data.split import Split
from benchmark.methods.scorers import SCORERS, Gda, Scorer
from benchmark.methods.scorers.logits import Msp

BINS = 50


class Probe(Part):
    """Describes a trained model for a figure."""

    seeds: tuple[NonNegativeInt, ...] | None = None
    """The seeds to probe. None means all of them."""

    def identity(self) -> dict[str, Any]:
        return {name: value for name, value in super().identity().items() if name != "seeds"}

    def scorers(self) -> tuple[Scorer, ...]:
        """The scorers that it uses. A cell must be able to supply what they read."""
        return (Gda(),)

    def measure(self, features: Features, split: Split) -> dict[str, Any]:
        raise NotImplementedError


class Similarity(Probe):
    """A histogram of each test row's mean cosine similarity to its k nearest training rows."""

    name = "similarity"
    k: PositiveInt = 5

    def measure(self, features: Features, split: Split) -> dict[str, Any]:
        test, train = (unit_length(rows.embeddings) for rows in (features.test, features.train))
        similarities = (1 - nearest(test, train, self.k)[0] ** 2 / 2).mean(1)
        is_ood = features.is_ood(features.test)
        mean = float(similarities[is_ood].mean()) if is_ood.any() else None
        return histogram(similarities, is_ood) | {"ood_mean": mean}


class Tsne(Probe):
    """t-SNE coordinates of some classes' test rows and of OOD rows, in a GDA scorer's space."""

    name = "tsne"
    space: Annotated[Gda, BeforeValidator(SCORERS.build)] = Gda(distance="euclidean")
    include: tuple[str, ...] = ()
    classes: PositiveInt = 10
    rows: PositiveInt = 200
    """How many rows are drawn of each class, and of the OOD rows, at most."""

    def scorers(self) -> tuple[Scorer, ...]:
        return (self.space,)

    def measure(self, features: Features, split: Split) -> dict[str, Any]:
        from sklearn.manifold import TSNE

        names = sorted(features.classes, key=lambda name: name not in self.include)[: self.classes]
        labels = [*map(features.classes.index, names), len(features.classes)]
        random = np.random.RandomState(0)
        groups = [np.flatnonzero(features.test.labels == label) for label in labels]
        groups = [random.permutation(group)[: self.rows] for group in groups]
        state = self.space.fit(features.train, features.known_validation)
        vectors = self.space.project(state, features.test.take(np.concatenate(groups)))
        tsne = TSNE(perplexity=min(30, (len(vectors) - 1) / 3), random_state=0)
        points = tsne.fit_transform(vectors).astype(float).round(2)
        *known, ood = np.split(points, np.cumsum([len(group) for group in groups])[:-1])
        classes = {name: group.tolist() for name, group in zip(names, known, strict=True)}
        return {"classes": classes, "ood": ood.tolist()}


class Overconfident(Probe):
    """The OOD test rows that the softmax is surest of: their row numbers, never their text."""

    name = "overconfident"
    rows: PositiveInt = 5

    def scorers(self) -> tuple[Scorer, ...]:
        return (Msp(), Gda())

    def measure(self, features: Features, split: Split) -> dict[str, Any]:
        test, gda = features.test, Gda()
        confidence = -Msp().score({}, test)
        distances = gda.score(gda.fit(features.train, features.known_validation), test)
        is_ood = features.is_ood(test)
        surest = np.flatnonzero(is_ood)[np.argsort(-confidence[is_ood], kind="stable")]
        cases = [
            {
                "row": int(split.test.numbers[row]),
                "intent": split.test.intents[row],
                "predicted": features.classes[np.asarray(test.logits)[row].argmax()],
                "confidence": float(confidence[row]),
                "mahalanobis": float(distances[row]),
                "ind_rows_nearer": float(100 * np.mean(distances[~is_ood] < distances[row])),
            }
            for row in surest[: self.rows]
        ]
        return {"cases": cases}


def histogram(values: Array, is_ood: Array) -> dict[str, Any]:
    """Count IND and OOD rows in bins that hold equally many, as long tails and ROC curves need."""
    edges = np.quantile(values if len(values) else [0.0], np.linspace(0, 1, BINS + 1))
    ind, ood = (np.histogram(values[rows], edges)[0].tolist() for rows in (~is_ood, is_ood))
    return {"edges": [float(f"{edge:.6g}") for edge in edges], "ind": ind, "ood": ood}


PROBES = Registry[Probe]("probe", Similarity, Tsne, Overconfident)
