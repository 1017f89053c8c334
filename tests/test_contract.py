"""Every built-in method keeps the contract, and `check_method` finds a method that does not."""

import itertools

import numpy as np
import pytest
import torch
from helpers import TINY
from torch import nn
from torch.nn.functional import cross_entropy

from benchmark import Encoder, Loss, Scorer, check_method
from benchmark.methods.encoders import ENCODERS
from benchmark.methods.losses import LOSSES
from benchmark.methods.scorers import SCORERS

OPTIONS = {
    "sum": {"of": ["vim", "knn"]},
    "multitask": {"losses": ["da_adb", "scl"]},
    "knn_cl": {"queue": 200},
    "bilstm": TINY,
    "joined": {"of": [TINY, "char_tfidf"]},
}
BUILT_IN = [part for registry in (SCORERS, LOSSES, ENCODERS) for part in registry.values()]


@pytest.mark.parametrize("part", BUILT_IN, ids=lambda part: f"{part.registry.kind}-{part.name}")
def test_a_built_in_method_keeps_the_contract(part, tiny_model):
    options = OPTIONS.get(part.name, {})
    if part.name == "transformer":
        options = {"model": tiny_model(), "dense": "tanh"}
    check_method(part.registry.build({"name": part.name, **options}))


class Infinite(Scorer):
    name = "infinite"

    def score(self, state, rows):
        return np.full(len(rows), np.inf)


class Diverging(Loss):
    name = "diverging"

    def compute(self, batch):
        return batch.logits.sum() * torch.nan


class Centred(Scorer):
    name = "centred"

    def score(self, state, rows):
        return 1e-6 * (rows.embeddings[:, 0] - rows.embeddings[:, 0].mean())


class Padded(Encoder):
    name = "padded"

    def embed(self, texts):
        return np.array([[len(text), text.count("e"), max(map(len, texts))] for text in texts])


class Writing(Scorer):
    name = "writing"

    def score(self, state, rows):
        rows.embeddings[:] **= 2
        return rows.embeddings.sum(1)


class Unlocking(Scorer):
    name = "unlocking"

    def fit(self, train, validation):
        validation.labels.flags.writeable = True
        validation.labels.sort()
        return {}

    def score(self, state, rows):
        return rows.embeddings.sum(1)


class Scribbling(Loss):
    name = "scribbling"

    def before_epoch(self, module, train):
        train.rows.tokens.values[0] += 1

    def compute(self, batch):
        return cross_entropy(batch.logits, batch.labels)


class OnItself(Scorer):
    name = "on_itself"
    _mean = None

    def fit(self, train, validation):
        self._mean = train.embeddings.mean(0)
        return {}

    def score(self, state, rows):
        return rows.embeddings @ self._mean.T


SHARED = {}


class InAGlobal(Scorer):
    name = "in_a_global"

    def fit(self, train, validation):
        SHARED["mean"] = train.embeddings.mean(0)
        return {}

    def score(self, state, rows):
        return rows.embeddings @ SHARED["mean"]


class Unsaved(Loss):
    """Its head has a tensor that is neither a parameter nor a buffer."""

    name = "unsaved"

    def build(self, width, classes):
        module = nn.Linear(width, len(classes))
        module.shift = torch.zeros(1)
        return module

    def before_epoch(self, module, train):
        module.shift = torch.ones(1)

    def logits(self, module, features):
        return module(features) + module.shift

    def compute(self, batch):
        return cross_entropy(self.logits(batch.own, batch.features), batch.labels)


class Counting(Loss):
    """Its count of steps is in no checkpoint."""

    name = "counting"

    def build(self, width, classes):
        module = nn.Module()
        module.steps = itertools.count(1)
        return module

    def compute(self, batch):
        return cross_entropy(batch.logits * next(batch.own.steps), batch.labels)


@pytest.mark.parametrize(
    ("broken", "rule"),
    [
        (Infinite, "is not finite"),
        (Diverging, "is not finite"),
        (Centred, "alone and in a batch"),
        (Padded, "alone and in a batch"),
        (Writing, "changes its inputs"),
        (Unlocking, "changes its inputs"),
        (Scribbling, "changes its inputs"),
        (OnItself, "saved and loaded"),
        (InAGlobal, "saved and loaded"),
        (Unsaved, "saved and loaded"),
        (Counting, "its stage is resumed"),
    ],
)
def test_a_broken_method_is_rejected_by_the_rule_that_it_breaks(broken, rule):
    with pytest.raises(AssertionError, match=f"{broken.name}.* {rule}"):
        check_method(broken)
    assert broken.name not in broken.registry


def test_a_scorer_that_reads_the_intents_names_can_be_checked():
    class ByName(Scorer):
        name = "by_name"

        def fit(self, train, validation):
            return {"lengths": np.array([len(train.class_names[k]) for k in train.labels])}

        def score(self, state, rows):
            return rows.embeddings[:, 0] * state["lengths"].mean()

    assert check_method(ByName) is None
