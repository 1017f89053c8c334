import errno
import re
import threading
import time
from pathlib import Path

import numpy as np
import pytest
import torch
from helpers import records, suite_file, write

from benchmark.core import progress, tensorfile
from benchmark.methods.encoders import ENCODERS, blocks
from benchmark.methods.encoders.pretrained import Pretrained
from benchmark.methods.encoders.transformer import Plain, TopBlocks
from benchmark.methods.network import trainable

TEXTS = ["hi", "renew my books please", "a b", "what time do you open", "x"]


def build(model, **options):
    spec = ENCODERS.build({"name": "transformer", "model": model, **options})
    return spec.build(TEXTS, np.arange(len(TEXTS))).eval()


def plain_pass(folder, pooling):
    """The model as `transformers` runs it, with its own padding."""
    pretrained = Pretrained(folder)
    model = pretrained.model.requires_grad_(True)
    batch = pretrained.tokenizer(TEXTS, padding=True, return_tensors="pt")
    hidden = model(input_ids=batch.input_ids, attention_mask=batch.attention_mask)[0]
    mask = batch.attention_mask[..., None]
    return model, hidden[:, 0] if pooling == "cls" else (hidden * mask).sum(1) / mask.sum(1)


@pytest.mark.parametrize("kind", ["bert", "roberta", "mpnet", "distilbert", "electra"])
@pytest.mark.parametrize("pooling", ["cls", "mean"])
@pytest.mark.parametrize("layers", [0, 1, 2, "all"])
def test_every_path_equals_the_plain_forward_and_backward_pass(
    tiny_model, kind, pooling, layers, monkeypatch
):
    monkeypatch.setattr(blocks, "TEXTS_PADDED_TOGETHER", 2)
    network = build(tiny_model(kind), pooling=pooling, trainable_layers=layers)
    model, expected = plain_pass(tiny_model(kind), pooling)
    found = network(network.prepare(TEXTS, cache=True))
    torch.testing.assert_close(found, expected, atol=1e-5, rtol=1e-4)
    if layers:
        assert type(network) is (Plain if kind == "electra" or layers == "all" else TopBlocks)
        for output in (found, expected):
            output.sin().sum().backward()
        for name, weight in trainable(network.pretrained.model).items():
            pair = (weight, model.get_parameter(name))
            ours, theirs = (torch.zeros_like(w) if w.grad is None else w.grad for w in pair)
            torch.testing.assert_close(ours, theirs, atol=1e-4, rtol=1e-3)


@pytest.mark.parametrize("kind", ["bert", "electra"])
def test_only_the_top_layers_train(tiny_model, kind):
    names = trainable(build(tiny_model(kind), trainable_layers=2))
    assert {name.split("layer.")[1][0] for name in names} == {"1", "2"}


def test_a_projection_starts_as_the_identity(tiny_model):
    plain, projected = (
        build(tiny_model(), trainable_layers=0, projection=p) for p in (False, True)
    )
    assert list(trainable(projected)) == ["projection.weight"]
    assert torch.equal(plain(plain.prepare(TEXTS)), projected(projected.prepare(TEXTS)))


def test_a_long_text_is_cut_with_a_notice(tiny_model, caplog):
    assert build(tiny_model()).prepare(["word " * 1500]).lengths.tolist() == [128]
    assert "1 text(s) were cut" in caplog.text


def test_the_frozen_layers_run_once_for_all_seeds_and_losses(cli, tiny_model, monkeypatch):
    passes, states = [], Pretrained.states
    monkeypatch.setattr(Pretrained, "states", lambda *given: passes.append(1) or states(*given))
    encoder = {"name": "transformer", "model": tiny_model()}
    losses = ["kncl(epochs=1)+ce(epochs=1)", "knn_cl(epochs=1,queue=50)"]
    assert cli("run", suite_file(encoder=encoder, loss=losses, seeds=[0, 1])).code == 0
    assert (len(records()), len(passes)) == (4, 1)


def test_a_long_frozen_pass_says_how_far_it_is(cli, tiny_model, monkeypatch):
    monkeypatch.setattr(progress, "PLAIN_EVERY_SECONDS", -1)
    encoder = {"name": "transformer", "model": tiny_model(), "trainable_layers": 0}
    said = cli("run", suite_file(encoder=encoder, loss="none"))
    shares = re.findall(r"frozen layers.*\[(\d+)%.*\d:\d\d:\d\d", said.err)
    assert int(shares[0]) < int(shares[-1]) == 100


def test_two_workers_never_build_one_cache_twice():
    built = []

    def compute():
        built.append(1)
        time.sleep(0.2)
        return {"x": torch.ones(2)}

    workers = [threading.Thread(target=tensorfile.cached, args=("k", "x", compute)) for _ in "ab"]
    for step in ("start", "join"):
        for worker in workers:
            getattr(worker, step)()
    assert built == [1]


def test_a_full_disk_gives_a_clear_error_and_no_broken_cache(cli, tiny_model, monkeypatch):
    def fill_up(tensors, path, notes):
        write(path, "half a file")
        raise OSError(errno.ENOSPC, "No space left on device")

    suite = suite_file(encoder={"name": "transformer", "model": tiny_model()})
    with monkeypatch.context() as patch:
        patch.setattr(tensorfile, "save_file", fill_up)
        said = cli("run", suite)
    assert said.code == 1
    assert "No space left on device" in said.err
    assert [path.suffix for path in Path("cache/frozen").iterdir()] in ([], [".lock"])
    assert cli("run", suite).code == 0


def test_a_model_that_cannot_be_had_is_named_before_any_training(cli, epochs):
    write("broken/config.json", "{}")
    said = cli("run", suite_file(encoder=["bilstm(vectors=random)", "transformer(model=broken)"]))
    said.refuses("'broken' can't be loaded")
    assert not epochs


def test_more_trainable_layers_than_the_model_has(cli, tiny_model):
    encoder = {"name": "transformer", "model": tiny_model(), "trainable_layers": 4}
    cli("run", suite_file(encoder=encoder)).refuses("trainable_layers is 4", "has 3")


def test_the_full_bert_suite_plans_and_runs_with_a_tiny_model(cli, tiny_model):
    assert "from 100 trainings" in cli("run", "uninl_bert_full", "--dry-run").out
    changes = ["--set", f"encoder.model={tiny_model()}", "--set", "loss.epochs=1"]
    small = ["--data", "demo", "--only", "known_ratio=0.25", "--seeds", "1"]
    assert cli("run", "uninl_bert_full", *changes, *small).code == 0
    assert {record["settings"]["encoder"]["trainable_layers"] for record in records()} == {"all"}


def test_tfidf_weighs_a_word_that_training_never_saw():
    network = ENCODERS.build("tfidf").build(TEXTS, np.arange(len(TEXTS)))
    seen, same, mixed = network(network.prepare(["my books", "My  BOOKS!", "my books volcano"]))
    assert (seen @ same).item() == pytest.approx(1)
    assert (seen @ mixed).item() < 0.7
