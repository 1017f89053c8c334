"""Losses that compare the rows of a batch, and their adversarial views, with one another."""

from collections.abc import Mapping
from typing import ClassVar, Literal

import torch
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt
from torch import Tensor
from torch.nn.functional import normalize

from benchmark.methods.losses.base import Loss
from benchmark.methods.losses.batch import Batch

# Added to a logit to leave it out of a softmax. Unlike -inf, it keeps an empty row finite.
LEFT_OUT = -1e9


class _Contrastive(Loss):
    classifies = False
    cost = 2.5
    added_options: ClassVar[Mapping[str, object]] = {"form": "paper"}
    epochs: PositiveInt = 100
    temperature: PositiveFloat = 0.1
    adversarial: NonNegativeFloat = 0.1
    form: Literal["paper", "lab", "nt_xent"] = "paper"
    """`paper` is the paper's equation. `nt_xent` is the function of that name in the code of
    Zeng et al. (2021), from UniNL's lab. `lab` takes only one thing from that function: it adds
    the two views' losses."""

    def compute(self, batch: Batch) -> Tensor:
        second = batch.adversarial_features(self.adversarial)
        views = [batch.features] if second is None else [batch.features, second]
        return self.contrast(normalize(torch.stack(views), dim=2), batch.labels)

    def contrast(self, views: Tensor, labels: Tensor) -> Tensor:
        """The loss of unit-length features, views by rows by width. The clean view is first."""
        raise NotImplementedError

    def _over_sets(self, views: Tensor, labels: Tensor, members: Tensor) -> Tensor:
        """The loss in this `form`, where `members` marks the rows in each anchor's set."""
        if self.form == "nt_xent":
            return self._nt_xent(views, labels, members)
        mean = self._mean_over_positives(views, labels, members)
        return len(views) * mean if self.form == "lab" else mean

    def _log_probabilities(self, similarities: Tensor, members: Tensor) -> Tensor:
        return (similarities / self.temperature).masked_fill(~members, LEFT_OUT).log_softmax(1)

    def _mean_over_positives(self, views: Tensor, labels: Tensor, members: Tensor) -> Tensor:
        """Every view of every row is an anchor. Those without a positive are left out."""
        rows, labels = views.flatten(0, 1), labels.repeat(len(views))
        positives = members & (labels[:, None] == labels)
        counts = positives.sum(1)
        losses = -(self._log_probabilities(rows @ rows.T, members) * positives).sum(1)
        return (losses / counts.clamp(min=1)).sum() / counts.count_nonzero().clamp(min=1)

    def _nt_xent(self, views: Tensor, labels: Tensor, members: Tensor) -> Tensor:
        """A positive is a row, whose views' probabilities are added inside the logarithm.

        An anchor's own row is one of its positives, through the other view.
        """
        anchors, size = views.flatten(0, 1), len(labels)
        by_view = self._log_probabilities(anchors @ anchors.T, members).view(-1, len(views), size)
        in_set = members.view(-1, len(views), size).any(1)
        positives = in_set & (labels.repeat(len(views))[:, None] == labels)
        losses = -(by_view.logsumexp(1) * positives).sum(1)
        return (losses / positives.sum(1).clamp(min=1)).sum() / size


class Scl(_Contrastive):
    """Supervised contrastive loss (Khosla et al., 2020; Zeng et al., 2021).

    An anchor's set is the whole batch in both views, and its loss is the mean over its positives.
    A positive p costs -log(exp(z·z_p / τ) / Σ_a exp(z·z_a / τ)), where a runs over the set.
    The form `paper` averages the two views' losses, and `lab` adds them. `nt_xent` adds them too,
    and counts the two views of a row as one positive.
    """

    name = "scl"
    paper = "zeng2021scl"

    def contrast(self, views: Tensor, labels: Tensor) -> Tensor:
        others = ~torch.eye(len(views) * len(labels), dtype=torch.bool, device=labels.device)
        return self._over_sets(views, labels, others)


class Kncl(_Contrastive):
    """K-nearest-neighbour contrastive loss (Mou et al., 2022).

    An anchor's set is its k nearest clean rows, their adversarial views and its own other view.
    Positives and the denominator come from that set alone.

    In the form `paper`, Eq. 1, the clean rows are the anchors, and each sum is divided by the
    set's size. `lab` and `nt_xent` are those forms of SCL, over this set.
    """

    name = "kncl"
    paper = "mou2022uninl"
    k: PositiveInt = 5

    def contrast(self, views: Tensor, labels: Tensor) -> Tensor:
        size = len(labels)
        similarities = views[0] @ views.flatten(0, 1).T
        itself = torch.eye(size, dtype=torch.bool, device=labels.device)
        clean = similarities[:, :size].masked_fill(itself, -torch.inf)
        near = torch.zeros_like(itself).scatter(1, clean.topk(min(self.k, size - 1)).indices, True)
        # Anchors by members, each in all views. No anchor is a member of its own set.
        members = (near | itself).repeat(len(views), len(views)).fill_diagonal_(False)
        if self.form != "paper":
            return self._over_sets(views, labels, members)
        members = members[:size]
        positives = members & (labels[:, None] == labels.repeat(len(views)))
        losses = -(self._log_probabilities(similarities, members) * positives).sum(1)
        return (losses / members.sum(1).clamp(min=1)).mean()
