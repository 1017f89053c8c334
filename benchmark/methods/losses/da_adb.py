from collections.abc import Sequence

import torch
from pydantic import PositiveFloat
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, normalize, one_hot

from benchmark.methods.losses.base import Loss
from benchmark.methods.losses.batch import Batch, TrainingSet
from benchmark.methods.losses.distances import squared_distances


class _CosineHead(nn.Module):
    def __init__(self, width: int, n_classes: int) -> None:
        super().__init__()
        self.directions = nn.Linear(width, n_classes, bias=False).weight
        self.centroids = nn.Buffer(torch.zeros(n_classes, width))


class DaAdb(Loss):
    """A cosine classifier that is surer far from a second class (Zhang et al., 2023). Use `adb`.

    With d₁ and d₂ the distances to the two nearest class centroids, x = h exp(d₂ - d₁). A logit is
    `scale` ‖x‖ / (1 + ‖x‖) cos(x, w_c), and the loss is cross-entropy. The centroids are taken
    anew before each epoch.

    `adb` then takes its own centroids from the kept weights. TEXTOIR's are an epoch older.
    """

    name = "da_adb"
    paper = "zhang2023daadb"
    cost = 1.4
    scale: PositiveFloat = 4.0

    def build(self, width: int, classes: Sequence[str]) -> _CosineHead:
        return _CosineHead(width, len(classes))

    def before_epoch(self, module: _CosineHead, train: TrainingSet) -> None:
        members = one_hot(train.labels, len(train.classes)).T.float()
        module.centroids.copy_(
            members @ train.features() / members.sum(1, keepdim=True).clamp(min=1)
        )

    def logits(self, module: _CosineHead, features: Tensor) -> Tensor:
        nearest = squared_distances(features, module.centroids).topk(2, largest=False).values.sqrt()
        lead = nearest[:, 1:] - nearest[:, :1]
        log_length = features.norm(dim=1, keepdim=True).clamp(min=1e-12).log() + lead
        squashed: Tensor = log_length.sigmoid()  # ‖x‖ / (1 + ‖x‖), where exp(lead) can't overflow
        return self.scale * squashed * (normalize(features) @ normalize(module.directions).T)

    def compute(self, batch: Batch) -> Tensor:
        return cross_entropy(self.logits(batch.own, batch.features), batch.labels)
