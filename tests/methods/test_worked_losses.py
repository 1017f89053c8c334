"""Answers that can be worked out on paper, for the losses with a head of their own."""

from math import exp, log

import numpy as np
import pytest
import torch

from benchmark import Encoder
from benchmark.methods.hardware import Hardware
from benchmark.methods.losses import LOSSES, Batch, TrainingSet
from benchmark.methods.losses.k_plus_one import mixtures
from benchmark.methods.network import Model, Prepared

PLACES = {"a": (2, 0), "b": (0, 1), "c": (0, 3), "pay bill": (2, 2), "stop": (0, 0)}


class Placed(Encoder):
    name = "placed"

    def embed(self, texts):
        return np.array([PLACES.get(text, (9, 9)) for text in texts])


def started(spelling, rows):
    """A loss at the start of an epoch on the texts a, b and c, with a batch of some of them."""
    loss, network = LOSSES.build(spelling), Placed().build([], np.arange(0))
    prepared = Prepared(network.prepare("abc"), torch.arange(3), torch.tensor([0, 1, 1]))
    model = Model(network, 2, Hardware())
    train = TrainingSet(model, prepared, ("pay_bill", "stop"))
    loss.attach(model, train.classes)
    module = loss.own(model)
    with torch.no_grad():
        loss.before_epoch(module, train)
    return loss, Batch(model, *prepared.take(torch.tensor(rows), "cpu"), train, module)


def test_seg_stretches_the_true_distance_and_pulls_towards_the_class_name():
    loss, batch = started("seg", [0])
    batch.own.means.data = torch.tensor([[1.0, 0], [0, 0]])  # d is 1/2 and 2; priors 1/3 and 2/3
    logits = loss.logits(batch.own, batch.features)[0].tolist()
    assert logits == pytest.approx([log(1 / 3) - 0.5, log(2 / 3) - 2])
    assert loss.compute(batch).item() == pytest.approx(log(1 + 2 * exp(-1)) + 0.5 * 2)


def test_seg_is_finite_far_from_every_mean():
    loss, batch = started("seg(weight=0)", [0])
    batch.own.means.data = torch.tensor([[102.0, 0], [2, 100]])
    assert loss.compute(batch).item() == pytest.approx(5000 + log(2))


@pytest.mark.parametrize(("radius", "excess"), [(0, 3), (2.5, 0.5), (9, 0)])
def test_arpl_favours_the_class_whose_point_is_furthest(radius, excess):
    loss, batch = started("arpl", [0])
    batch.own.points.data = torch.tensor([[0.0, 0], [2, 0]])  # D is 2 and 0; h·P is 0 and 4
    batch.own.radius.data.fill_(radius)
    assert loss.logits(batch.own, batch.features)[0].tolist() == pytest.approx([1, -2])
    assert loss.compute(batch).item() == pytest.approx(log(1 + exp(-3)) + 0.1 * excess, rel=1e-5)


def test_da_adb_scales_a_cosine_by_the_lead_of_the_nearest_centroid():
    loss, batch = started("da_adb", [1])
    assert batch.own.centroids.tolist() == [[2, 0], [0, 2]]
    batch.own.directions.data = torch.tensor([[5.0, 0], [3, 4]])  # cosines 0 and 0.8
    length = exp(5**0.5 - 1)
    top = 4 * length / (1 + length) * 0.8
    assert loss.logits(batch.own, batch.features)[0].tolist() == pytest.approx([0, top])
    assert loss.compute(batch).item() == pytest.approx(log(1 + exp(-top)), rel=1e-5)


def test_da_adb_has_a_gradient_on_a_centroid_and_far_from_the_next():
    loss, batch = started("da_adb", [0])
    batch.own.centroids[1] = 1000
    features = batch.features.detach().requires_grad_()
    loss.logits(batch.own, features).sum().backward()
    assert features.grad.isfinite().all()


@pytest.mark.parametrize(("rows", "expected"), [([0, 1], log(4) - log(2) / 2), ([1, 2], log(4))])
def test_k_plus_one_adds_a_mixture_for_each_row_unless_there_is_one_class(rows, expected):
    loss, batch = started("k_plus_one", rows)
    batch.own[-1].weight.data.zero_()
    batch.own[-1].bias.data = torch.tensor([0, 0, 0.1 * log(2)])  # 1/4, 1/4 and 1/2
    assert loss.compute(batch).item() == pytest.approx(expected)


def test_mixtures_lie_between_rows_of_different_classes_and_carry_gradients():
    torch.manual_seed(0)
    features, labels = torch.eye(40, requires_grad=True), torch.arange(40) % 2
    mixed = mixtures(features, labels)
    assert [sorted(labels[row > 0].tolist()) for row in mixed] == [[0, 1]] * 40
    assert mixed.sum(1).tolist() == pytest.approx([1] * 40)
    mixed[:, 0].sum().backward()
    assert features.grad.sum().item() == pytest.approx(40)


def test_the_authors_margin_comes_after_a_softmax():
    loss, batch = started("lmcl(form=authors)", [0])
    batch.model.head.weight.data = torch.tensor([[1.0, 0], [0, 1]])  # the cosines are 1 and 0
    true, other = exp(1) / (exp(1) + 1), 1 / (exp(1) + 1)
    expected = log(1 + exp(30 * (other - (true - 0.35))))
    assert loss.compute(batch).item() == pytest.approx(expected, rel=1e-4)
    assert loss.read(batch.model, batch.features)["logits"].tolist() == [[1, 0]]


def test_the_open_class_under_the_authors_margin_is_one_more_cosine():
    loss, batch = started("n_plus_one_lmcl(form=authors)", [0])
    batch.model.head.weight.data = torch.tensor([[0.0, 1], [-1, 0]])
    batch.model.open_head.weight.data = torch.tensor([[1.0, 0]])  # the cosines are 0, -1 and 1
    batch.labels = torch.tensor([2])
    first, second, true = np.exp([0, -1, 1]) / np.exp([0, -1, 1]).sum()
    expected = log(1 + exp(30 * (first - true + 0.35)) + exp(30 * (second - true + 0.35)))
    assert loss.compute(batch).item() == pytest.approx(expected, rel=1e-4)
    read = loss.read(batch.model, batch.features)
    assert (read["logits"].tolist(), read["open_logits"].tolist()) == ([[0, -1]], [1])
