"""Losses: each is one stage of training."""

from benchmark.losses.base import LOSSES, Batch, Loss
from benchmark.losses.classification import CrossEntropy, Lmcl, NPlusOne, Sigmoid
from benchmark.losses.contrastive import Kncl, Scl
from benchmark.losses.knn_cl import KnnCl
from benchmark.losses.multitask import Multitask

LOSSES.add(CrossEntropy, Scl, Kncl, Lmcl, Sigmoid, NPlusOne, KnnCl, Multitask)

__all__ = ["LOSSES", "Batch", "Loss"]
