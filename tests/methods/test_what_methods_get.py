"""What the contract promises a scorer and a loss, tried through the command line."""

import sys
from dataclasses import replace
from pathlib import Path

import pytest
from helpers import EXAMPLES, PLUGINS, TINY, outcomes, records, suite_file, write

import benchmark
from benchmark.data import split
from benchmark.methods.losses import LOSSES
from benchmark.methods.plugins import install_all
from benchmark.methods.scorers import SCORERS

READER = """
from benchmark import Scorer

class Reader(Scorer):
    name = "reader"
    needs_{} = True
    needs_validation = True  # so that an export trains on the rows that a run does

    def score(self, state, rows):
        return {}
"""
READINGS = {
    "head": "rows.embeddings @ rows.head.weight[1] + rows.head.bias[2]",
    "layers": "rows.layers[:, :, 0] @ [1, 2, 3]",
    "texts": "[len(text) + text.count('e') / 10 for text in rows.texts]",
}
STRAY = """
import torch
from torch import nn
from torch.nn.functional import cross_entropy
from benchmark import Loss

SHARED = nn.Parameter(torch.zeros(1))

class Stray(Loss):
    name = "stray"
    _own = nn.Parameter(torch.zeros(1))

    def compute(self, batch):
        return cross_entropy(batch.logits * ({0} + 1), batch.labels) + 100 * ({0} - 1).square()[0]
"""
IDLE = """
from benchmark import Loss

class Idle(Loss):
    name = "idle"
    classifies = {}

    def compute(self, batch):
        return batch.features.square().mean()
"""


@pytest.fixture
def transformer(tiny_model):
    return {"name": "transformer", "model": tiny_model(), "pooling": "mean"}


@pytest.fixture(autouse=True)
def classes_in_an_exports_order(monkeypatch):
    """A run shuffles them, and would start each class from other weights than an export does."""
    monkeypatch.setattr(split, "draw_classes", lambda corpus, *_: tuple(corpus.intents))


def assert_a_detector_answers_as_the_run(cli, path, plugins=()):
    flags = ["--precision", "fp32", *(word for file in plugins for word in ("--plugin", file))]
    assert cli("run", path, *flags).code == 0
    assert cli("export", path, *flags, "--out", "detector").code == 0
    rows = benchmark.load_rows(path.stem).query("part == 'test'")
    detector = benchmark.Detector.load("detector", plugins=plugins)
    uncorrected = replace(detector.estimator, counterexamples=None, phrases=None)
    answers = replace(detector, estimator=uncorrected).predict(list(rows.text))
    assert rows.score.nunique() > 20
    scores = [answer["score"] for answer in answers]
    assert scores == pytest.approx(list(rows.score), rel=1e-3, abs=1e-4)
    assert [answer["nearest_intent"] for answer in answers] == list(rows.predicted)


@pytest.mark.parametrize("need", READINGS)
def test_a_scorer_reads_the_same_in_a_run_and_in_a_detector(cli, transformer, need):
    plugin = write("reader.py", READER.format(need, READINGS[need]))
    path = suite_file(encoder=transformer, loss="ce(epochs=1,lr=0.01)", scorer="reader")
    assert_a_detector_answers_as_the_run(cli, path, [plugin])


def test_an_exported_mdf_scores_without_the_svm_that_fitted_it(cli, transformer, monkeypatch):
    path = suite_file(encoder=transformer, loss="ce(epochs=1)", scorer="mdf")
    assert cli("export", path, "--out", "detector").code == 0
    monkeypatch.setitem(sys.modules, "sklearn.svm", None)
    usual, odd = benchmark.Detector.load("detector").predict(["renew my books", "zzzz qqqq " * 9])
    assert usual["score"] < odd["score"]


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ({"scorer": "mdf"}, "bilstm has no layers"),
        ({"scorer": "sum(of=[knn,mdf])"}, "bilstm has no layers"),
        ({"scorer": "vim", "loss": "scl"}, "vim needs logits"),
        ({"scorer": "react", "loss": "seg"}, "seg has a head"),
        ({"scorer": "fdbd", "loss": "logistic", "encoder": "char_tfidf"}, "needs dense features"),
        ({"scorer": "n_plus_one", "loss": "arpl"}, "trains an open class"),
    ],
)
@pytest.mark.parametrize(
    "command", [["run"], ["export", "--out", "detector"]], ids=["run", "export"]
)
def test_a_cell_that_lacks_what_a_scorer_reads_is_refused(cli, epochs, command, cell, cause):
    cli(*command, suite_file(**cell)).refuses(cause)
    assert not epochs


@pytest.mark.parametrize(
    ("loss", "scorer"),
    [("class_vectors", "energy"), ("da_adb", "energy"), ("k_plus_one", "n_plus_one")],
)
def test_a_loss_with_its_own_head_is_trained_checkpointed_and_exported(cli, epochs, loss, scorer):
    plugin = EXAMPLES / "class_vectors.py"
    stage = {"name": loss, "epochs": 4, "patience": 4, "lr": 0.03, "batch_size": 32}
    path = suite_file(encoder=TINY | {"hidden": 16}, loss=stage, scorer=scorer)
    assert_a_detector_answers_as_the_run(cli, path, [plugin])
    losses = records()[0]["training"]["stages"][0]["loss"]
    assert losses[-1] < 0.8 * losses[0]

    epochs.clear()
    for features in Path("cache/features").iterdir():
        features.unlink()
    assert (
        cli("run", path, "--plugin", plugin, "--precision", "fp32", "--results", "again").code == 0
    )
    assert not epochs
    assert outcomes("again") == outcomes()


@pytest.mark.parametrize("place", ["self._own", "SHARED"])
def test_a_parameter_outside_build_is_refused(cli, place):
    plugin = write("stray.py", STRAY.format(place))
    said = cli("run", suite_file(loss="stray(epochs=1)"), "--plugin", plugin)
    assert said.code == 1
    assert "Make it in `build`" in said.err


@pytest.mark.parametrize("classifies", [True, False])
def test_a_loss_that_claims_the_classifier_and_never_trains_it_fails(cli, classifies):
    plugin = write("idle.py", IDLE.format(classifies))
    said = cli("run", suite_file(loss="idle(epochs=1)"), "--plugin", plugin)
    assert said.code == classifies
    assert ("idle never trains" in said.err) == classifies


def test_the_manuals_vim_is_the_built_in_one(cli):
    path = suite_file(scorer=["my_vim", "vim(dimensions=8)"])
    assert cli("run", path, "--plugin", EXAMPLES / "vim.py").code == 0
    rows = benchmark.load_rows("mine")
    first, second = (list(group.score) for _, group in rows.groupby("scorer", observed=True))
    assert first == pytest.approx(second, abs=1e-3)


def test_the_manuals_scorers_and_losses_keep_the_contract():
    install_all(PLUGINS)
    for method in [SCORERS["my_vim"], SCORERS["max_logit"], LOSSES["class_vectors"]]:
        assert method.__module__.startswith("benchmark_plugin_")
        benchmark.check_method(method)
