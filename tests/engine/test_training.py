import copy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from helpers import TINY, demo_rows, outcomes, records, suite_file, write, write_rows
from sklearn.metrics import f1_score
from torch.nn.functional import cross_entropy

from benchmark.engine import training
from benchmark.methods.hardware import Hardware
from benchmark.methods.network import trainable
from benchmark.methods.torch_block import TorchBlock
from benchmark.suite import loading
from benchmark.suite.cells import Training

CPU = Hardware()


def trainer(loss, hardware=CPU, **grid):
    recipe = loading.load(suite_file(loss=loss, **grid)).cells[0].recipe
    return training.Trainer(Training(recipe=recipe, seed=0), recipe.task.split(0), hardware)


def weights(loss, **grid):
    fitted = trainer(loss, **grid)
    fitted.fit()
    return trainable(fitted.model)


def assert_same(first, second):
    torch.testing.assert_close(first, second, atol=0, rtol=0)


@pytest.mark.parametrize(
    "loss",
    [
        "kncl(epochs=2)+ce(epochs=2)",
        "kncl(epochs=2)+ce(epochs=3,optimiser=carried,best_epoch=f1,weight_decay=0.1)",
        "lmcl(epochs=9,patience=2,lr=0.1)",
        "lmcl(epochs=9,patience=2,lr=0.1,form=authors,keep_epoch=last)",
        "knn_cl(epochs=3,queue=99,batch_size=64)",
    ],
)
def test_stopping_after_every_epoch_changes_nothing(loss, monkeypatch, epochs):
    def stop(*_):
        raise KeyboardInterrupt

    straight, count = weights(loss), len(epochs)
    shutil.rmtree("cache")
    monkeypatch.setattr(training, "advance", stop)
    for _ in range(count):
        with pytest.raises(KeyboardInterrupt):
            weights(loss)
    assert_same(weights(loss), straight)
    assert len(epochs) == 2 * count


def test_a_shared_first_stage_runs_once_and_changes_nothing(epochs):
    fresh = weights("kncl(epochs=2)+ce(epochs=1)")
    shutil.rmtree("cache")
    weights("kncl(epochs=2)")
    assert_same(weights("kncl(epochs=2)+ce(epochs=1)"), fresh)
    assert epochs == ["kncl", "kncl", "ce"] * 2


def test_a_truncated_checkpoint_is_trained_again(epochs):
    first = {name: weight.clone() for name, weight in weights("ce(epochs=2)").items()}
    (checkpoint,) = Path("cache/checkpoints").glob("*.safetensors")
    write(checkpoint, checkpoint.read_bytes()[:-9])
    assert_same(weights("ce(epochs=2)"), first)
    assert len(epochs) == 4


def test_early_stopping_restores_the_best_epoch():
    stopped = trainer("ce(epochs=50,patience=3,lr=0.05)")
    (history,) = stopped.fit()
    best = history.best_epoch
    assert len(history.loss) == best + 3 < 50
    assert history.watched[best - 1] == min(history.watched)
    assert_same(trainable(stopped.model), weights(f"ce(epochs={best},lr=0.05)"))


def test_early_stopping_can_keep_the_last_epoch():
    stopped = trainer("ce(epochs=50,patience=3,lr=0.05,keep_epoch=last)")
    (history,) = stopped.fit()
    assert len(history.loss) == history.best_epoch + 3 < 50
    assert_same(trainable(stopped.model), weights(f"ce(epochs={len(history.loss)},lr=0.05)"))


@pytest.mark.parametrize("loss", ["lmcl", "n_plus_one_lmcl"])
def test_the_authors_class_weights_keep_unit_length(loss):
    encoder = TINY | {"cell": "keras_lstm"}
    found = weights(f"{loss}(form=authors,epochs=2)", encoder=encoder, known_ratio=0.5)
    assert found["head.weight"].norm(dim=1).tolist() == pytest.approx([1] * 6)


@pytest.mark.parametrize("optimiser", ["fresh", "carried"])
def test_the_labs_schedule_equals_a_plain_torch_loop(optimiser):
    options = "epochs=2,batch_size=999,lr=0.01,weight_decay=0.05,clip=0.25"
    loss = f"ce({options})+ce({options},reduction=sum,optimiser={optimiser})"
    ours = trainer(loss, encoder=TINY | {"cell": "gru", "dropout": 0})
    model, rows = copy.deepcopy(ours.model), ours.prepared(ours.split.train)
    tokens, labels = rows.take(torch.arange(len(rows)), "cpu")
    adam = None
    for reduction in ("mean", "sum"):
        if adam is None or optimiser == "fresh":
            adam = torch.optim.Adam(model.parameters(), 0.01, weight_decay=0.05)
        for _ in range(2):
            adam.zero_grad()
            logits = model.head(model.network(tokens))
            cross_entropy(logits, labels, reduction=reduction).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 0.25)
            adam.step()
    ours.fit()
    torch.testing.assert_close(trainable(ours.model), trainable(model), atol=2e-4, rtol=0)


@pytest.mark.parametrize(("first", "first_epochs"), [("kncl", 1), ("sigmoid", 2)])
def test_a_carried_optimiser_never_starts_from_a_checkpoint_that_lacks_it(
    first, first_epochs, epochs
):
    both = f"{first}(epochs=1)+ce(epochs=1,optimiser=carried)"
    fresh = weights(both)
    shutil.rmtree("cache")
    epochs.clear()
    weights(f"{first}(epochs=1)")
    assert_same(weights(both), fresh)
    assert epochs.count(first) == first_epochs


def test_the_epoch_with_the_best_validation_f1_is_kept():
    def f1(fitted):
        known = fitted.split.validation.among(fitted.split.classes)
        rows = fitted.prepared(fitted.split.validation.take(known))
        block = TorchBlock(fitted.model, fitted.training.recipe.classifier)
        logits = block.outputs(rows.tokens, rows.index).logits
        return f1_score(rows.labels, logits.argmax(1), average="macro")

    by_length = [trainer(f"ce(epochs={count},lr=0.3)") for count in range(1, 9)]
    kept = trainer("ce(epochs=8,lr=0.3,best_epoch=f1)")
    for fitted in (*by_length, kept):
        fitted.fit()
    best = max(by_length, key=f1)
    assert best is not by_length[-1]
    assert_same(trainable(kept.model), trainable(best.model))


def test_a_stage_with_no_classifier_has_no_best_epoch_by_f1(cli):
    cli("run", suite_file(loss="kncl(best_epoch=f1)+ce")).refuses("kncl trains no classifier")


def test_one_seed_is_one_initialisation_for_every_loss():
    assert_same(trainable(trainer("ce").model), trainable(trainer("scl+lmcl").model))


def test_n_plus_one_adds_held_out_rows_and_says_when_there_are_too_few(caplog):
    rows = [trainer(f"n_plus_one(epochs=1,ood_rows={n})", known_ratio=0.5).fit() for n in (10, 999)]
    assert [stages[0].rows for stages in rows] == [96 + 10, 96 + 96]
    assert "takes all 96" in caplog.text


def test_a_loss_that_diverges_fails_its_cell(cli):
    said = cli("run", suite_file(loss="lmcl(scale=1e39)"))
    assert said.code == 1
    assert "loss became nan" in said.err


def folder_of(test_rows, validation_ood="nothing like it"):
    rows = demo_rows(ood=False)
    write_rows("d/train.csv", rows[::2])
    write_rows("d/dev.csv", rows[1::4] + [(f"{validation_ood} {n}", "oos") for n in range(12)])
    write_rows("d/test.csv", test_rows)
    return {"path": "d"}


def thresholds_after(cli, dataset, store, rules):
    scorers = ["knn", "adb", "sum(of=[energy,lof])"]
    path = suite_file(dataset=dataset, loss="lmcl(epochs=3)", scorer=scorers, threshold=rules)
    assert cli("run", path, "--results", store).code == 0
    (record,) = records(store)
    return [d["threshold"] for evaluation in record["evaluations"] for d in evaluation["decisions"]]


def test_test_rows_never_reach_the_weights_or_the_threshold(cli):
    rules, found = ["val_ind_f1", "val_ood_f1", "ind_quantile"], []
    for store, rows in {"a": demo_rows()[3::4], "b": [("x y", "oos"), ("z", "pay_fine")]}.items():
        dataset = folder_of(rows)
        found.append((thresholds_after(cli, dataset, store, rules), weights("ce", dataset=dataset)))
    assert_same(*found)
    assert outcomes("a") != outcomes("b")


def test_ood_validation_rows_never_reach_the_conformal_threshold(cli):
    first, second = (
        thresholds_after(cli, folder_of(demo_rows()[3::4], text), text, "ind_quantile")
        for text in ("pizza", "renew my books")
    )
    assert first == pytest.approx(second, rel=1e-5)


@pytest.mark.parametrize("device", ["cpu", "cuda"])
@pytest.mark.parametrize("bf16", [False, True])
@pytest.mark.parametrize("encoder", ["bilstm", "transformer"])
def test_training_lowers_the_loss_on_each_device(device, bf16, encoder, tiny_model):
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("there is no CUDA device")
    spec = TINY if encoder == "bilstm" else {"name": encoder, "model": tiny_model()}
    loss = "kncl(epochs=1)+knn_cl(epochs=1,queue=99)+ce(epochs=4,lr=0.01)"
    *_, last = trainer(loss, Hardware(device, bf16), encoder=spec).fit()
    assert last.loss[-1] < last.loss[0]


def test_repeatable_cuda_leaves_attention_no_fused_kernel():
    code = """import torch
from benchmark.methods.hardware import _make_cuda_repeatable
_make_cuda_repeatable()
kernels = "flash", "mem_efficient", "cudnn", "math"
print([getattr(torch.backends.cuda, f"{kernel}_sdp_enabled")() for kernel in kernels])"""
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed.strip() == "[False, False, False, True]"
