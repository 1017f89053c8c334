"""What a run says before it trains, what it trains first, and how it encodes."""

import time
from pathlib import Path

import pytest
import torch
from helpers import demo_rows, public_data, suite_file

from benchmark import api
from benchmark.core import deadline, paths
from benchmark.engine import forecast
from benchmark.methods.encoders import ENCODERS, pretrained
from benchmark.results.store import Store
from benchmark.suite.cells import Recipe

TEXTS = [text for text, _ in demo_rows()]


def test_a_run_opens_with_its_work_and_its_cost(cli):
    said = cli("run", suite_file(seeds=[0, 1], scorer=["knn", "msp"]))
    for fact in ("2 training(s)", "4 cell(s)", "demo bilstm ce seed 0.", "under a minute"):
        assert fact in said.err
    assert "reference" not in said.err


def test_uninls_own_row_comes_first_and_the_reference_is_named():
    job = api.plan("clinc_full", device="cpu")
    assert [work.training.recipe.labels["loss"] for work in job.works[:4]] == [
        *("kncl+ce", "scl+ce", "ce", "kncl+ce")
    ]
    *_, last = forecast.opening(job.works, job.options, workers=2)
    assert f"already has {len(job.works)} " in last
    assert "--with-reference" in last


@pytest.mark.parametrize(
    "suite",
    ["clinc_full", "clinc_small", "uninl_bert", "gda_table2", "gda_n_plus_one", "atis_draws"],
)
def test_the_estimate_is_within_a_factor_of_two_of_the_references_seconds(suite):
    reference, works, seconds = Store(paths.REFERENCE), [], {}
    for work in api.plan(suite).works:
        if result := next(iter(reference.findings(work.training.key).results.values()), None):
            works.append(work)
            for number, stage in enumerate(result.record.training.stages, 1):
                seconds[work.training.key_after(number)] = sum(stage.seconds)
    assert 0.5 < forecast.core_seconds(works) / sum(seconds.values()) < 2


@pytest.mark.parametrize("layers", [0, 1])
def test_encoding_stops_at_the_deadline_and_resumes_to_the_same_vectors(
    tiny_model, monkeypatch, layers
):
    monkeypatch.setattr(pretrained, "PIECE", 1)
    spec = {"name": "transformer", "model": tiny_model(), "trainable_layers": layers}
    network = ENCODERS.build(spec).build([], [])
    whole, frozen, encoded = network.prepare(TEXTS), network.frozen, []

    def counted(texts, dtype):
        encoded.extend(texts)
        monkeypatch.setattr(time, "time", lambda: 2.0)
        return frozen(texts, dtype)

    monkeypatch.setattr(network, "frozen", counted)
    monkeypatch.setattr(time, "time", lambda: 0.0)
    with deadline.at(1.0), pytest.raises(deadline.OutOfTimeError):
        network.prepare(TEXTS, cache=True)
    assert 0 < len(encoded) < len(TEXTS)
    resumed = network.prepare(TEXTS, cache=True)
    assert sorted(encoded) == sorted(TEXTS)
    assert torch.equal(resumed.values, whole.values)
    assert torch.equal(resumed.lengths, whole.lengths)
    assert len(list(Path("cache/frozen").glob("*.safetensors"))) == 1


@pytest.mark.parametrize(
    ("task", "encoded"), [({"domain": "travel", "known_ratio": 0.5}, 1600), ({"shots": 5}, 750)]
)
def test_a_small_part_of_a_file_is_encoded_alone(task, encoded):
    public_data("clinc_full")
    recipe = Recipe(task={"dataset": "clinc_full", **task}, encoder="tfidf")
    assert len(recipe.split(0).train.pool) == encoded
    assert recipe.split(0).train.texts == recipe.task.split(0).train.texts
