from collections.abc import Sequence

import torch
from pydantic import Field, PositiveFloat
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from benchmark.methods.losses.base import Loss
from benchmark.methods.losses.batch import Batch


class KPlusOne(Loss):
    """(K+1)-way: one more class, made of mixed rows (Zhan et al., 2021). Use `n_plus_one`.

    A batch gains as many rows again, each s z_i + (1 - s) z_j for rows i and j of different
    classes and s uniform on [0, 1]. The head is ReLU, dropout and a linear layer, and the loss is
    cross-entropy on its outputs over `temperature`. A batch of one class gains no rows, where
    TEXTOIR's code never returns.

    Turn the encoder's own dropout off: its zeros would tell real rows from mixed ones.
    """

    name = "k_plus_one"
    paper = "zhan2021outofscope"
    open_class = True
    temperature: PositiveFloat = 0.1
    dropout: float = Field(0.1, ge=0, lt=1)

    def build(self, width: int, classes: Sequence[str]) -> nn.Module:
        linear = nn.Linear(width, len(classes) + 1)
        return nn.Sequential(nn.ReLU(), nn.Dropout(self.dropout), linear)

    def logits(self, module: nn.Module, features: Tensor) -> Tensor:
        outputs: Tensor = module(features)
        return outputs / self.temperature

    def compute(self, batch: Batch) -> Tensor:
        mixed = mixtures(batch.features, batch.labels)
        unknown = batch.labels.new_full((len(mixed),), len(batch.train.classes))
        logits = self.logits(batch.own, torch.cat([batch.features, mixed]))
        return cross_entropy(logits, torch.cat([batch.labels, unknown]))


def mixtures(features: Tensor, labels: Tensor) -> Tensor:
    """A made-up OOD point for each row, between two random rows of different classes."""
    pairs = (labels[:, None] != labels).nonzero()
    if not len(pairs):
        return features[:0]
    first, second = pairs[torch.randint(len(pairs), (len(features),))].T
    shares = torch.rand(len(features), 1).to(features)
    return shares * features[first] + (1 - shares) * features[second]
