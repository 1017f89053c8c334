"""All that passes from training to scoring."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Sparse: TypeAlias = Any
"""A `scipy.sparse.csr_array`."""

PARTS = ("train", "validation", "test")
_SHARED = ("head", "class_names")
"""The fields that have one value for all rows, and not one for each."""


@dataclass(frozen=True)
class Head:
    """A linear classifier: the logits are `features @ weight.T + bias`."""

    weight: Array
    bias: Array

    def __post_init__(self) -> None:
        # Column by column, so that a sparse row reads only the weights of its own terms.
        object.__setattr__(self, "weight", np.asfortranarray(self.weight))
        _make_read_only(self)

    @classmethod
    def stored_in(cls, arrays: Mapping[str, Array]) -> Self | None:
        """The classifier that a file's arrays hold under `head`, if any."""
        return cls(arrays["head.weight"], arrays["head.bias"]) if "head.weight" in arrays else None

    def logits(self, rows: "Outputs") -> Array:
        width = rows.embeddings.shape[1]
        logits = rows.embeddings @ self.weight[:, :width].T + self.bias
        if rows.sparse is not None:
            logits += rows.sparse @ self.weight.T[width:]
        return np.asarray(logits)


@dataclass(frozen=True)
class Outputs:
    """What a model says about some texts, one row each. A field is None where there is none."""

    embeddings: Array
    logits: Array | None = None
    """One column for each known class, if a classifier was trained."""
    open_logits: Array | None = None
    """The extra class's logit, if the classifier was trained with one."""
    head: Head | None = None
    """What gives the logits, if the classifier is linear."""
    layers: Array | None = None
    """Rows by layers by width: the mean over the tokens of each layer's output."""
    texts: Array | None = None
    sparse: Sparse | None = None
    """More columns of the features, after those of `embeddings`, which are mostly zeros."""
    unknown: Array | None = None
    """Whether the encoder knows no word of a text."""
    has_no_tokens: Array | None = None
    """Like `unknown`, but it asks only the members with a vocabulary, and not the n-grams."""

    def __post_init__(self) -> None:
        _make_read_only(self)

    def __len__(self) -> int:
        return len(self.embeddings)

    def take(self, rows: Array | slice) -> Self:
        by_row = {k: v[rows] for k, v in vars(self).items() if v is not None and k not in _SHARED}
        return replace(self, **by_row)

    def classified_by(self, head: Head) -> Self:
        """These rows with the logits of another classifier."""
        return replace(self, logits=head.logits(self), open_logits=None, head=head)


@dataclass(frozen=True, kw_only=True)
class Examples(Outputs):
    """Outputs with their classes: 0 to K - 1 are the known ones, and K is out of domain."""

    labels: Array
    class_names: tuple[str, ...] = ()
    """The known intents' names, in the order of the labels."""
    noisy: Array | None = None
    """The embeddings once more, with dropout on. Only training rows have them."""

    def unlabelled(self) -> Outputs:
        return Outputs(**{field.name: getattr(self, field.name) for field in fields(Outputs)})


@dataclass(frozen=True)
class Features:
    """A model's outputs on each part of a split."""

    classes: tuple[str, ...]
    train: Examples
    validation: Examples
    test: Examples
    out_of_scope: Outputs | None = None
    """The outputs on the out-of-scope rows that correct the model, if the split has any."""

    @property
    def parts(self) -> tuple[Examples, Examples, Examples]:
        return self.train, self.validation, self.test

    def is_ood(self, examples: Examples) -> Array:
        return np.asarray(examples.labels == len(self.classes))

    @property
    def known_validation(self) -> Examples:
        return self.validation.take(~self.is_ood(self.validation))


def joined(blocks: Sequence[Outputs]) -> Outputs:
    """Several encoders' features side by side, each at unit length. One may be sparse."""
    sparse = next((block.sparse for block in blocks if block.sparse is not None), None)
    unknown = [block.unknown for block in blocks if block.unknown is not None]
    return Outputs(
        np.hstack([unit_length(block.embeddings) for block in blocks]),
        sparse=sparse,
        unknown=np.all(unknown, axis=0) if len(unknown) == len(blocks) else None,
    )


def text_array(texts: Sequence[str]) -> Array:
    """Texts in an array, so that they can be indexed like the other fields."""
    return np.array(texts, object)


def unit_length(vectors: Array) -> Array:
    """Each row divided by its length. A row of zeros stays one."""
    norms = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(vectors / np.maximum(norms, 1e-12))


def class_means(vectors: Array | Sparse, labels: Array) -> Array:
    """One row for each class, in double precision."""
    means = [vectors[labels == k].mean(0, dtype=np.float64) for k in range(labels.max() + 1)]
    return np.stack(means)


def nearest_centre(vectors: Array, centres: Array) -> tuple[Array, Array]:
    """Each vector's nearest centre, and the squared distance to it."""
    nearest = ((centres**2).sum(1) - 2 * vectors @ centres.T).argmin(1)
    return nearest, ((vectors - centres[nearest]) ** 2).sum(1)


def _make_read_only(holder: object) -> None:
    """All scorers of a training share these arrays, so none may change them."""
    for value in vars(holder).values():
        if isinstance(value, np.ndarray):
            value.flags.writeable = False
