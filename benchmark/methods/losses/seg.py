import math
import re
from collections.abc import Sequence

import torch
from pydantic import NonNegativeFloat
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, one_hot

from benchmark.methods.losses.base import Loss
from benchmark.methods.losses.batch import Batch, TrainingSet
from benchmark.methods.losses.distances import squared_distances


class _Mixture(nn.Module):
    def __init__(self, width: int, n_classes: int) -> None:
        super().__init__()
        self.means = nn.Parameter(torch.empty(n_classes, width))
        nn.init.xavier_uniform_(self.means, gain=math.sqrt(2))
        self.log_priors = nn.Buffer(torch.zeros(n_classes))


class Seg(Loss):
    """A Gaussian mixture with a margin, drawn to the class names (Yan et al., 2020). Use `lof`.

    With d_c = ½ ‖h - μ_c‖² and π_c the class's frequency, a logit is log π_c - d_c. The loss is
    cross-entropy with the true class's d times 1 + `margin`, plus `weight` times ½ ‖h - e_y‖²,
    where e_y is the encoded name of the true class.

    Both terms shrink long features, and can collapse them: give a transformer `normalize`.
    TEXTOIR's code sums the first term over all classes, and has its priors in another order.
    """

    name = "seg"
    paper = "yan2020seg"
    margin: NonNegativeFloat = 1.0
    weight: NonNegativeFloat = 0.5

    def build(self, width: int, classes: Sequence[str]) -> _Mixture:
        return _Mixture(width, len(classes))

    def before_epoch(self, module: _Mixture, train: TrainingSet) -> None:
        counts = train.labels.bincount(minlength=len(train.classes)).clamp(min=1)
        module.log_priors.copy_((counts / counts.sum()).log())

    def logits(self, module: _Mixture, features: Tensor) -> Tensor:
        return module.log_priors - squared_distances(features, module.means) / 2

    def compute(self, batch: Batch) -> Tensor:
        distances = squared_distances(batch.features, batch.own.means) / 2
        stretch = 1 + self.margin * one_hot(batch.labels, distances.shape[1])
        classification = cross_entropy(batch.own.log_priors - stretch * distances, batch.labels)
        names = batch.train.encode([re.sub("[-_./]", " ", name) for name in batch.train.classes])
        to_name = (batch.features - names[batch.labels]).square().sum(1) / 2
        return classification + self.weight * to_name.mean()
