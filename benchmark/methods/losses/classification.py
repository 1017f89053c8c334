"""Losses that train the classifier."""

from collections.abc import Mapping
from typing import ClassVar, Literal

import torch
from pydantic import PositiveFloat, PositiveInt
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, one_hot

from benchmark.methods.losses.base import Loss
from benchmark.methods.losses.batch import Batch
from benchmark.methods.network import Model


class CrossEntropy(Loss):
    """Softmax cross-entropy: minus the log of the true class's probability."""

    name = "ce"
    added_options: ClassVar[Mapping[str, object]] = {"reduction": "mean"}
    reduction: Literal["mean", "sum"] = "mean"
    """How a batch's losses combine. It matters with weight decay, clipping or a carried Adam."""

    def compute(self, batch: Batch) -> Tensor:
        return cross_entropy(batch.logits, batch.labels, reduction=self.reduction)


class EarlyStopped(Loss):
    """A loss whose default schedule is that of Xu et al. (2020), which stops early."""

    epochs: PositiveInt = 200
    lr: PositiveFloat | None = 3e-3
    batch_size: PositiveInt | None = 256
    patience: PositiveInt | None = 20
    clip: PositiveFloat | None = 5.0


class Sigmoid(EarlyStopped):
    """One binary cross-entropy per class, for DOC (Shu et al., 2017)."""

    name = "sigmoid"
    paper = "shu2017doc"

    def compute(self, batch: Batch) -> Tensor:
        targets = one_hot(batch.labels, batch.logits.shape[1]).float()
        return binary_cross_entropy_with_logits(batch.logits, targets)


class NPlusOne(EarlyStopped):
    """Cross-entropy with one more class, made of `ood_rows` training rows of held-out classes."""

    name = "n_plus_one"
    paper = "xu2020gda"
    open_class = True
    ood_rows: PositiveInt = 2000

    def compute(self, batch: Batch) -> Tensor:
        logits = torch.cat([batch.logits, batch.model.open_head(batch.features)], dim=1)
        return cross_entropy(logits, batch.labels)

    def read(self, model: Model, features: Tensor) -> dict[str, Tensor]:
        return super().read(model, features) | {"open_logits": model.open_head(features)[:, 0]}

    @property
    def outside_rows(self) -> int:
        return self.ood_rows
