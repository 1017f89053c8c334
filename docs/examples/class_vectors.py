"""A loss with a head of its own: a learned vector for each class, drawn to that class's name."""

import torch
from torch import nn
from torch.nn.functional import cross_entropy, mse_loss

from benchmark import Loss


class Vectors(nn.Module):
    def __init__(self, count, width):
        super().__init__()
        self.learned = nn.Parameter(0.1 * torch.randn(count, width))
        self.names = nn.Buffer(torch.zeros(count, width))


class ClassVectors(Loss):
    name = "class_vectors"
    pull: float = 0.1

    def build(self, width, classes):
        return Vectors(len(classes), width)

    def before_epoch(self, vectors, train):
        vectors.names.copy_(train.encode([name.replace("_", " ") for name in train.classes]))

    def logits(self, vectors, features):
        return -(features[:, None] - vectors.learned).square().sum(2)

    def compute(self, batch):
        vectors = batch.own
        classification = cross_entropy(self.logits(vectors, batch.features), batch.labels)
        return classification + self.pull * mse_loss(vectors.learned, vectors.names)
