"""Named sets of OOD test rows, and training on out-of-scope rows."""

import pytest
import torch
from helpers import demo_rows, suite_file, write_rows
from sklearn.metrics import roc_auc_score

import benchmark
from benchmark.data.split import Task
from benchmark.engine.training import Trainer
from benchmark.methods.hardware import Hardware
from benchmark.methods.losses import Batch
from benchmark.suite.cells import Recipe, Training

INSIDE = demo_rows(ood=False)
OUTSIDE = [text for text, intent in demo_rows() if intent == "oos"]


def folder_with_two_sets():
    labelled = [(text, "near" if row % 3 else "far") for row, text in enumerate(OUTSIDE[20:])]
    write_rows("d/train.csv", INSIDE[::2] + [(text, "oos") for text in OUTSIDE[:20]])
    write_rows("d/dev.csv", INSIDE[1::4] + labelled[::2])
    write_rows("d/test.csv", INSIDE[3::4] + labelled[1::2])
    return {"path": "d"}


def test_each_named_set_has_its_own_figures_from_one_model(cli):
    tables = [{"metrics": ["auroc@near", "ood_recall@far"]}]
    grid = {"dataset": folder_with_two_sets(), "encoder": "char_tfidf", "loss": "logistic"}
    said = cli("run", suite_file(tables=tables, scorer=["knn", "energy"], **grid))
    assert "AUROC, near" in said.out
    cli("run", suite_file("typo", tables=[{"metrics": "auroc@naer"}], **grid)).refuses("'naer'")
    assert cli("report", "mine", "--csv", "--no-figures").code == 0
    cli("run", suite_file(threshold="val_ood_f1", **grid))  # decided from the stored rows
    (cell,) = benchmark.load_results("mine").to_dict("records")
    rows = benchmark.load_rows("mine").query("part == 'test'")
    for name in ("near", "far"):
        kept = rows[~rows.is_ood | (rows.label == name)]
        expected = [roc_auc_score(kept.is_ood, kept.score), kept.rejected[kept.is_ood].mean()]
        found = [cell[f"auroc@{name}"] / 100, cell[f"ood_recall@{name}"] / 100]
        assert found == pytest.approx(expected, abs=1e-5)


def test_outlier_exposure_by_hand():
    """With zero weights and biases of log 1 to log 12, class k has the probability k / 78."""
    task = Task(dataset=folder_with_two_sets())
    encoder = {"name": "bilstm", "vectors": "random", "hidden": 4}
    recipe = Recipe(task=task, encoder=encoder, stages=["outlier_exposure(weight=0.5)"])
    trainer = Trainer(Training(recipe=recipe, seed=0), task.split(0), Hardware())
    (loss,), shares = recipe.losses, torch.arange(1, 13) / 78
    train = trainer.stage(loss).train
    trainer.model.head.weight.data.zero_()
    trainer.model.head.bias.data = torch.arange(1, 13).log()
    batch = Batch(trainer.model.train(), *train.rows.take(torch.tensor([0]), "cpu"), train)
    expected = -shares[batch.labels[0]].log() - 0.5 * shares.log().mean()
    assert len(train.out_of_scope) == 20
    assert loss.compute(batch).item() == pytest.approx(expected.item())


def test_outlier_exposure_is_marked_and_needs_such_rows(cli):
    losses = ["ce(epochs=1)", "outlier_exposure(epochs=1)"]
    said = cli("run", suite_file(dataset=folder_with_two_sets(), loss=losses))
    assert said.out.count("(saw OOD rows)") == 1
    assert "needs out-of-scope rows" in cli("run", suite_file(loss=losses)).err
