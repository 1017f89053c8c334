"""KNN-contrastive learning (Zhou et al., 2022)."""

import copy

import torch
from pydantic import Field, PositiveFloat, PositiveInt
from torch import Tensor, nn
from torch.func import functional_call
from torch.nn.functional import cross_entropy, normalize, softplus

from benchmark.methods.losses.base import Loss
from benchmark.methods.losses.batch import Batch
from benchmark.methods.losses.contrastive import LEFT_OUT
from benchmark.methods.network import Model, Prepared, trainable

EMPTY = -1


class KnnCl(Loss):
    """Cross-entropy plus a contrast with a queue of keys that a momentum encoder fills.

    An anchor's positives are the k most similar keys of its class. Each is set against all keys
    of other classes: log(1 + Σ_n exp((z·z_n - z·z_p) / τ)).
    """

    name = "knn_cl"
    paper = "zhou2022knn"
    cost = 2.5
    k: PositiveInt = 25
    queue: PositiveInt = 7500
    temperature: PositiveFloat = 0.3
    weight: float = Field(0.1, ge=0, le=1)
    momentum: float = Field(0.999, ge=0, le=1)
    keys: PositiveInt = 3

    def criterion(self, model: Model, train: Prepared) -> nn.Module:
        return _Queue(self, model, train)

    def contrast(self, anchors: Tensor, labels: Tensor, keys: Tensor, owners: Tensor) -> Tensor:
        logits = anchors @ keys.T / self.temperature
        same = labels[:, None] == owners
        negatives = logits.masked_fill(same | (owners == EMPTY), LEFT_OUT).logsumexp(1)
        nearest = logits.masked_fill(~same, LEFT_OUT).topk(min(self.k, len(keys)))
        real = same.gather(1, nearest.indices)
        losses = softplus(negatives[:, None] - nearest.values) * real
        return losses.sum() / real.sum().clamp(min=1)


class _Queue(nn.Module):
    """The keys with their classes, and the slow copy of the encoder that makes new ones."""

    def __init__(self, loss: KnnCl, model: Model, train: Prepared) -> None:
        super().__init__()
        self.loss, self.rows = loss, train
        width = model.network.width
        self.project = nn.Sequential(nn.Linear(width, width), nn.Tanh(), nn.Linear(width, width))
        self.slow_project = copy.deepcopy(self.project).requires_grad_(False)
        copies = [weight.detach().clone() for weight in trainable(model.network).values()]
        self.slow_weights = nn.ParameterList(copies).requires_grad_(False)
        self.keys = nn.Buffer(torch.zeros(loss.queue, width))
        self.owners = nn.Buffer(torch.full((loss.queue,), EMPTY))
        self.position = nn.Buffer(torch.tensor(0))
        self.by_class, self.sizes = train.labels.argsort(stable=True), train.labels.bincount()

    def forward(self, batch: Batch) -> Tensor:
        if self.training:
            self._enqueue(batch)
        anchors = normalize(self.project(batch.features))
        contrast = self.loss.contrast(anchors, batch.labels, self.keys, self.owners)
        weight = self.loss.weight
        return (1 - weight) * cross_entropy(batch.logits, batch.labels) + weight * contrast

    @torch.no_grad()
    def _enqueue(self, batch: Batch) -> None:
        """Move the slow encoder towards the trained one, and encode fresh keys with it."""
        model, fast = batch.model, trainable(batch.model.network)
        slow = [*self.slow_weights, *self.slow_project.parameters()]
        for old, new in zip(slow, [*fast.values(), *self.project.parameters()], strict=True):
            old.lerp_(new, 1 - self.loss.momentum)

        classes = batch.labels.cpu().repeat(self.loss.keys)[: self.loss.queue]
        offsets = (torch.rand(len(classes)) * self.sizes[classes]).long()
        drawn = self.by_class[(self.sizes.cumsum(0) - self.sizes)[classes] + offsets]
        tokens, labels = self.rows.take(drawn, model.hardware.device)
        with model.hardware.autocast():
            weights = dict(zip(fast, self.slow_weights, strict=True))
            features = functional_call(model.network, weights, (tokens,)).float()

        slots = (self.position + torch.arange(len(labels), device=labels.device)) % self.loss.queue
        self.keys[slots], self.owners[slots] = normalize(self.slow_project(features)), labels
        self.position.add_(len(labels))
