import math

import numpy as np
import pytest
import torch
from helpers import TINY
from torch.nn.functional import cross_entropy, normalize

from benchmark.engine.stage import Stage
from benchmark.methods.encoders import ENCODERS
from benchmark.methods.hardware import Hardware
from benchmark.methods.losses import LOSSES, Batch, TrainingSet
from benchmark.methods.network import Model, Prepared

ROWS = torch.tensor([[[1.0, 0], [1, 0], [0, 1]]])
AAB = torch.tensor([0, 0, 1])
TEXTS = ["play a song", "play it again now", "book a table", "book it", "stop", "stop that"]


@pytest.fixture
def rows_and_model():
    torch.manual_seed(0)
    network = ENCODERS.build(TINY | {"dropout": 0}).build(TEXTS, np.arange(6))
    rows = Prepared(network.prepare(TEXTS), torch.arange(6), torch.tensor([0, 0, 1, 1, 2, 2]))
    return rows, Model(network, 3, Hardware())


@pytest.fixture
def batch(rows_and_model):
    rows, model = rows_and_model
    return Batch(model, *rows.take(torch.arange(6), "cpu"), TrainingSet(model, rows, ()))


@pytest.mark.parametrize(
    ("loss", "expected"),
    [
        ("scl(temperature=1)", 0.3133),
        ("kncl(temperature=1,k=2)", 0.1044),
        ("kncl(temperature=1,k=2,form=lab)", 0.3133),  # with every row in the set, it is SCL
        ("kncl(k=1)", 0),
    ],
)
def test_worked_contrastive_losses(loss, expected):
    assert LOSSES.build(loss).contrast(ROWS, AAB).item() == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("loss", ["scl", "kncl", "kncl(form=lab)", "kncl(form=nt_xent)"])
@pytest.mark.parametrize("size", [1, 3])
def test_a_batch_with_no_positives_gives_zero_and_finite_gradients(loss, size):
    rows = ROWS[:, :size].clone().requires_grad_()
    value = LOSSES.build(loss).contrast(rows, torch.arange(size))
    value.backward()
    assert value.item() == 0
    assert rows.grad.isfinite().all()


def random_views():
    views = torch.randn(2, 12, 5, generator=torch.Generator().manual_seed(0))
    return normalize(views, dim=2), torch.arange(12) % 3


def terms(anchor, label, members):
    """-log softmax of each positive among (vector, label) members, at temperature 0.1."""
    weights = [(math.exp(anchor @ vector / 0.1), other) for vector, other in members]
    return [-math.log(w / sum(w for w, _ in weights)) for w, other in weights if other == label]


def test_kncl_with_views_equals_its_equation_written_as_loops():
    (clean, moved), labels = views = random_views()
    total = 0
    for i in range(12):
        near = sorted((j for j in range(12) if j != i), key=lambda j: -clean[i] @ clean[j])[:3]
        members = [(clean[j], labels[j]) for j in near] + [
            (moved[j], labels[j]) for j in [*near, i]
        ]
        total += sum(terms(clean[i], labels[i], members)) / 7
    assert LOSSES.build("kncl(k=3)").contrast(*views).item() == pytest.approx(total / 12, rel=1e-5)


def test_kncl_in_the_labs_form_equals_loops_over_both_views():
    views, labels = random_views()
    clean, total = views[0], 0
    for i in range(12):
        near = sorted((j for j in range(12) if j != i), key=lambda j: -clean[i] @ clean[j])[:3]
        shared = [(rows[j], labels[j]) for rows in views for j in near]
        for view, other in (views, views.flip(0)):
            total += np.mean(terms(view[i], labels[i], [*shared, (other[i], labels[i])]))
    found = LOSSES.build("kncl(k=3,form=lab)").contrast(views, labels)
    assert found.item() == pytest.approx(total / 12, rel=1e-5)


def test_scl_in_the_labs_form_adds_the_two_views():
    mean, added = (LOSSES.build(n).contrast(*random_views()) for n in ("scl", "scl(form=lab)"))
    torch.testing.assert_close(added, 2 * mean)


@pytest.mark.parametrize(
    ("loss", "expected"),
    [
        ("scl(form=nt_xent)", 1.231725),
        ("kncl(form=nt_xent)", 1.231725),
        ("scl(form=lab)", 2.301298),
    ],
)
def test_nt_xent_gives_what_the_labs_function_gives(loss, expected):
    clean, moved = [[1, 0], [0.8, 0.6], [0, 1]], [[0.96, 0.28], [0.6, 0.8], [-0.28, 0.96]]
    found = LOSSES.build(loss).contrast(torch.tensor([clean, moved]), AAB)
    assert found.item() == pytest.approx(expected, abs=1e-5)


def test_kncl_as_nt_xent_equals_loops_over_the_nearest_rows():
    views, labels = random_views()
    clean, total = views[0], 0
    for i in range(12):
        near = sorted((j for j in range(12) if j != i), key=lambda j: -clean[i] @ clean[j])[:3]
        for anchor, other_view in (views[:, i], views[:, i].flip(0)):
            weights = {j: (views[:, j] @ anchor / 0.1).exp().sum().item() for j in near}
            weights[i] = math.exp(anchor @ other_view / 0.1)
            positives = [weight for j, weight in weights.items() if labels[j] == labels[i]]
            total -= np.mean(np.log(np.array(positives) / sum(weights.values())))
    found = LOSSES.build("kncl(k=3,form=nt_xent)").contrast(views, labels)
    assert found.item() == pytest.approx(total / 12, rel=1e-5)


def test_scl_with_views_equals_its_equation_written_as_loops():
    views, labels = random_views()
    rows = list(zip(views.flatten(0, 1), labels.repeat(2), strict=True))
    losses = [np.mean(terms(*row, rows[:i] + rows[i + 1 :])) for i, row in enumerate(rows)]
    assert LOSSES.build("scl").contrast(views, labels).item() == pytest.approx(
        np.mean(losses), 1e-5
    )


def test_knn_cl_takes_the_nearest_keys_of_the_anchors_class_as_positives():
    keys = torch.tensor([[0.6, 0.8], [0, 1], [1, 0], [1, 0]])
    loss = LOSSES.build("knn_cl(k=1,temperature=1)")
    found = loss.contrast(ROWS[0, :1], AAB[:1], keys, torch.tensor([0, 0, 1, -1]))
    assert found.item() == pytest.approx(-math.log(math.exp(0.6) / (math.exp(0.6) + math.e)))


def test_knn_cl_queues_three_keys_an_anchor_from_a_slow_encoder(rows_and_model, batch):
    rows, model = rows_and_model
    queue = LOSSES.build("knn_cl(queue=30,momentum=0.9)").criterion(model, rows)
    start = model.network.table.detach().clone()
    model.network.table.data += 1
    queue(batch)
    assert queue.owners.tolist() == [0, 0, 1, 1, 2, 2] * 3 + [-1] * 12
    torch.testing.assert_close(queue.slow_weights[0].data, start + 0.1)


def test_lmcl_follows_its_equation(batch):
    cosines = (normalize(batch.features) @ normalize(batch.model.head.weight).T).double()
    total = 0
    for row, label in zip(cosines.tolist(), batch.labels.tolist(), strict=True):
        true = math.exp(30 * (row.pop(label) - 0.35))
        total -= math.log(true / (true + sum(math.exp(30 * cosine) for cosine in row)))
    assert LOSSES.build("lmcl").compute(batch).item() == pytest.approx(total / 6, rel=1e-5)


def test_sigmoid_is_one_binary_loss_a_class(batch):
    p = batch.logits.sigmoid()
    expected = -torch.where(torch.eye(3, dtype=torch.bool)[batch.labels], p, 1 - p).log().mean()
    torch.testing.assert_close(LOSSES.build("sigmoid").compute(batch), expected)


def test_multitask_is_a_weighted_sum(rows_and_model, batch):
    loss = LOSSES.build("multitask(losses=[ce,scl],weights=[2,0.5])")
    ce, scl = (LOSSES.build(name).compute(batch) for name in ("ce", "scl"))
    torch.testing.assert_close(loss.criterion(*rows_and_model[::-1])(batch), 2 * ce + 0.5 * scl)


def test_the_adversarial_view_moves_each_token_a_step_uphill(batch, monkeypatch):
    clean, seen, encode = batch.logits, [], batch.model.encode
    monkeypatch.setattr(
        batch.model, "encode", lambda vectors: seen.append(vectors) or encode(vectors)
    )
    attacked = batch.model.head(batch.adversarial_features(0.1))
    steps = (seen[0].values - batch.vectors.values).norm(dim=1)
    torch.testing.assert_close(steps, torch.full_like(steps, 0.1))
    assert cross_entropy(attacked, batch.labels) > cross_entropy(clean, batch.labels)


def test_a_contrastive_stage_trains_the_encoder_and_leaves_the_head(rows_and_model):
    rows, model = rows_and_model
    head, lstm = model.head.weight.clone(), model.network.lstm.weight_ih_l0.clone()
    Stage(
        LOSSES.build("kncl(lr=0.01,batch_size=4)"), TrainingSet(model, rows, ()), rows
    ).run_epoch()
    assert torch.equal(model.head.weight, head)
    assert not torch.equal(model.network.lstm.weight_ih_l0, lstm)
