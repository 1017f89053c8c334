"""Losses that compare the rows of a batch, and their adversarial views, with one another."""

import torch
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt
from torch import Tensor
from torch.nn.functional import normalize

from benchmark.losses.base import Batch, Loss

# Added to a logit to leave it out of a softmax. Unlike -inf, it keeps an empty row finite.
LEFT_OUT = -1e9


class _Contrastive(Loss):
    classifies = False
    cost = 2.5
    epochs: PositiveInt = 100
    temperature: PositiveFloat = 0.1
    adversarial: NonNegativeFloat = 0.1

    def compute(self, batch: Batch) -> Tensor:
        second = batch.adversarial_features(self.adversarial)
        views = [batch.features] if second is None else [batch.features, second]
        return self.contrast(normalize(torch.stack(views), dim=2), batch.labels)

    def contrast(self, views: Tensor, labels: Tensor) -> Tensor:
        """The loss of unit-length features, views by rows by width. The clean view is first."""
        raise NotImplementedError

    def _log_probabilities(self, similarities: Tensor, members: Tensor) -> Tensor:
        return (similarities / self.temperature).masked_fill(~members, LEFT_OUT).log_softmax(1)


class Scl(_Contrastive):
    """Supervised contrastive loss (Khosla et al., 2020; Zeng et al., 2021).

    Each view's loss is the mean over its positives, and views without any are left out.
    """

    name = "scl"

    def contrast(self, views: Tensor, labels: Tensor) -> Tensor:
        rows, labels = views.flatten(0, 1), labels.repeat(len(views))
        others = ~torch.eye(len(rows), dtype=torch.bool, device=rows.device)
        positives = others & (labels[:, None] == labels)
        counts = positives.sum(1)
        losses = -(self._log_probabilities(rows @ rows.T, others) * positives).sum(1)
        return (losses / counts.clamp(min=1)).sum() / counts.count_nonzero().clamp(min=1)


class Kncl(_Contrastive):
    """K-nearest-neighbour contrastive loss: Eq. 1 of Mou et al. (2022).

    An anchor's set is its k nearest clean rows, their adversarial views and its own. Positives and
    the denominator come from that set alone, and the sum is divided by the set's size.
    """

    name = "kncl"
    k: PositiveInt = 5

    def contrast(self, views: Tensor, labels: Tensor) -> Tensor:
        size = len(labels)
        similarities = views[0] @ views.flatten(0, 1).T
        itself = torch.eye(size, dtype=torch.bool, device=labels.device)
        clean = similarities[:, :size].masked_fill(itself, -torch.inf)
        near = torch.zeros_like(itself).scatter(1, clean.topk(min(self.k, size - 1)).indices, True)
        members = torch.cat([near, near | itself][: len(views)], dim=1)
        positives = members & (labels[:, None] == labels.repeat(len(views)))
        losses = -(self._log_probabilities(similarities, members) * positives).sum(1)
        return (losses / members.sum(1).clamp(min=1)).mean()
