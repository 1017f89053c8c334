"""What a loss sees: a batch, and the training set that it comes from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize

from benchmark.methods.network import ROWS_AT_ONCE, Model, Prepared, Tokens


@dataclass
class TrainingSet:
    """A stage's rows and classes. Its features have dropout off and carry no gradient."""

    model: Model
    rows: Prepared
    classes: tuple[str, ...]
    out_of_scope: Prepared | None = None
    """The data's own out-of-scope training rows, for a loss with `takes_out_of_scope`."""
    _prepared: dict[tuple[str, ...], Tokens] = field(default_factory=dict)

    @property
    def labels(self) -> Tensor:
        return self.rows.labels.to(self.model.hardware.device)

    def features(self) -> Tensor:
        """The features of every training row, under the weights as they are now."""
        return self._features(self.rows.tokens, self.rows.index)

    def encode(self, texts: Sequence[str]) -> Tensor:
        """The features of other texts, such as the class names."""
        if (key := tuple(texts)) not in self._prepared:
            self._prepared[key] = self.model.network.prepare(key)
        return self._features(self._prepared[key], torch.arange(len(key)))

    @torch.no_grad()
    def _features(self, tokens: Tokens, index: Tensor) -> Tensor:
        model, was_training = self.model, self.model.training
        model.eval()
        batches = (tokens.take(rows, model.hardware.device) for rows in index.split(ROWS_AT_ONCE))
        features = torch.cat([model.encode(model.network.embed(batch)) for batch in batches])
        model.train(was_training)
        return features


@dataclass
class Batch:
    """Some rows on their way through a model. All losses of a stage share one forward pass."""

    model: Model
    tokens: Tokens
    labels: Tensor
    train: TrainingSet
    own: Any = None
    """The module from `build` of the loss that is being computed."""

    @cached_property
    def vectors(self) -> Tokens:
        vectors = self.model.network.embed(self.tokens)
        return vectors.with_values(vectors.values.requires_grad_(self.model.training))

    @cached_property
    def features(self) -> Tensor:
        return self.model.encode(self.vectors)

    @cached_property
    def logits(self) -> Tensor:
        """The logits of the model's linear classifier."""
        return self.model.head.forward(self.features)

    def adversarial_features(self, step: float) -> Tensor | None:
        """The features after each token's vector moves `step` up the cross-entropy's gradient."""
        if not step or not self.model.training:
            return None
        loss = cross_entropy(self.logits, self.labels, reduction="sum")
        (gradient,) = torch.autograd.grad(loss, self.vectors.values, retain_graph=True)
        moved = self.vectors.values.add(normalize(gradient, dim=1, eps=1e-20), alpha=step)
        return self.model.encode(self.vectors.with_values(moved))
