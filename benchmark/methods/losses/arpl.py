from collections.abc import Sequence

import torch
from pydantic import NonNegativeFloat
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from benchmark.methods.losses.base import Loss
from benchmark.methods.losses.batch import Batch
from benchmark.methods.losses.distances import squared_distances


class _ReciprocalPoints(nn.Module):
    def __init__(self, width: int, n_classes: int) -> None:
        super().__init__()
        self.points = nn.Parameter(0.1 * torch.randn(n_classes, width))
        self.radius = nn.Parameter(torch.zeros(1))


class Arpl(Loss):
    """Reciprocal points, each standing for all that its class is not (Chen et al., 2022).

    With D_c = ‖h - P_c‖² / width, a logit is ½ (D_c - h·P_c). The loss is cross-entropy plus
    `weight` times max(0, D_y - R + 1), for a learned radius R. Use `msp`.

    It trains the encoder too, which TEXTOIR's code does not. Neither generates confusing samples.
    """

    name = "arpl"
    paper = "chen2022arpl"
    weight: NonNegativeFloat = 0.1

    def build(self, width: int, classes: Sequence[str]) -> _ReciprocalPoints:
        return _ReciprocalPoints(width, len(classes))

    def logits(self, module: _ReciprocalPoints, features: Tensor) -> Tensor:
        distances = squared_distances(features, module.points) / features.shape[1]
        return (distances - features @ module.points.T) / 2

    def compute(self, batch: Batch) -> Tensor:
        classification = cross_entropy(self.logits(batch.own, batch.features), batch.labels)
        to_own_point = (batch.features - batch.own.points[batch.labels]).square().mean(1)
        excess: Tensor = (to_own_point - batch.own.radius + 1).relu()
        return classification + self.weight * excess.mean()
