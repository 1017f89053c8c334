"""What a GPU must keep of the CPU's behaviour. Without one, these tests are skipped."""

import shutil

import pytest
import torch
from helpers import TINY, demo_rows, outcomes, records, suite_file

from benchmark import Detector
from benchmark.methods.losses import LOSSES

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")

OPTIONS = {
    "multitask": {"losses": ["ce", "kncl"]},
    "knn_cl": {"queue": 99},
    "n_plus_one": {"ood_rows": 20},
    "n_plus_one_lmcl": {"ood_rows": 20, "form": "authors"},
}
TEXTS = [text for text, _ in demo_rows()[::12]] + ["", "volcano " * 300]


@pytest.fixture(params=["lstm", "gru", "keras_lstm", "top_block", "whole", "hybrid"])
def encoder(request, tiny_model):
    transformer = {"name": "transformer", "model": tiny_model()}
    projected = transformer | {"trainable_layers": 0, "projection": True}
    return {
        "lstm": TINY,
        "gru": TINY | {"cell": "gru"},
        "keras_lstm": TINY | {"cell": "keras_lstm"},
        "top_block": transformer,
        "whole": transformer | {"trainable_layers": "all"},
        "hybrid": {"name": "joined", "of": [projected, "char_tfidf"]},
    }[request.param]


def assert_repeatable(cli, suite):
    for results in ("first", "second"):
        assert cli("run", suite, "--device", "cuda", "--results", results).code == 0
        shutil.rmtree("cache")
    assert {record["provenance"]["device"] for record in records("first")} == {"cuda"}
    assert outcomes("first") == outcomes("second")


@pytest.mark.parametrize("name", sorted(set(LOSSES) - {"logistic"}))
def test_every_loss_gives_the_same_figures_twice(cli, name):
    loss = {"name": name, "epochs": 2, **OPTIONS.get(name, {})}
    assert_repeatable(cli, suite_file(loss=loss, known_ratio=0.75))


def test_every_encoder_gives_the_same_figures_twice(cli, encoder):
    assert_repeatable(cli, suite_file(encoder=encoder, loss="kncl(epochs=2)"))


def test_a_detector_from_the_gpu_answers_alike_on_the_cpu(cli, encoder):
    suite = suite_file(encoder=encoder, loss="kncl(epochs=2)")
    assert cli("export", suite, "--device", "cuda", "--out", "detector").code == 0
    on_gpu = Detector.load("detector", device="cuda").predict(TEXTS)
    on_cpu = Detector.load("detector").predict(TEXTS)
    assert [answer["score"] for answer in on_gpu] == pytest.approx(
        [answer["score"] for answer in on_cpu], abs=1e-3
    )
    assert [answer["intent"] for answer in on_gpu] == [answer["intent"] for answer in on_cpu]
