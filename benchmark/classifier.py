"""The detector as a scikit-learn classifier of texts."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from benchmark import api
from benchmark.core.errors import InputError
from benchmark.core.features import Array
from benchmark.core.keywords import for_python
from benchmark.detector.card import Label
from benchmark.detector.detector import Prediction
from benchmark.sources import frames


class IntentClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Predicts a text's intent, or `ood_label` if it fits none.

    `ood_label` also marks the out-of-scope rows in `y`, and every other label is an intent. The
    other parameters are those of `benchmark.fit`. After `fit`, `detector_` is the `Detector`, and
    `classes_` has all that `predict` can return.
    """

    def __init__(
        self,
        max_false_rejects: float = 0.05,
        ood_label: Label = "oos",
        *,
        suite: str | Path | None = None,
        only: Sequence[str] = (),
        settings: Sequence[str] = (),
        sentences: bool = True,
    ) -> None:
        self.max_false_rejects = max_false_rejects
        self.ood_label = ood_label
        self.suite = suite
        self.only = only
        self.settings = settings
        self.sentences = sentences

    def fit(self, X: Iterable[str], y: Iterable[Any]) -> Self:  # noqa: N803
        """Train on the texts `X` and their labels `y`."""
        labels = frames.as_list(y, "y")
        if any(isinstance(label, str) != isinstance(self.ood_label, str) for label in labels):
            raise InputError(
                f"the labels and ood_label={self.ood_label!r} must be all strings or all numbers. "
                "With numbers, give one such as ood_label=-1"
            )
        intents = [frames.name_of(label) for label in labels if label != self.ood_label]
        self.detector_ = for_python(api.fit)(
            X,
            labels,
            max_false_rejects=self.max_false_rejects,
            suite=self.suite,
            only=self.only,
            settings=self.settings,
            sentences=self.sentences,
            intent_label=sorted(set(intents)),
            ood_label=frames.name_of(self.ood_label) if self.ood_label in labels else None,
        )
        self.classes_ = np.unique([*self.detector_.intents, self.ood_label])
        return self

    def predict(self, X: Iterable[str]) -> Array:  # noqa: N803
        """Each text's intent, or `ood_label`."""
        answers = self._answers(X)
        labels = [self.ood_label if answer["ood"] else answer["intent"] for answer in answers]
        return np.array(labels, self.classes_.dtype)

    def score_samples(self, X: Iterable[str]) -> Array:  # noqa: N803
        """Higher is more in scope, as in scikit-learn: this is minus the detector's score."""
        return -np.array([answer["score"] for answer in self._answers(X)])

    def _answers(self, texts: Iterable[str]) -> list[Prediction]:
        check_is_fitted(self)
        return list(self.detector_.predict(frames.as_list(texts, "X")))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags
