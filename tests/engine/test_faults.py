"""Inputs that could give a wrong figure with no warning."""

import json
import shutil
from pathlib import Path

import pytest
from helpers import TINY, demo_rows, outcomes, records, suite_file, write, write_rows, zero_a_part

import benchmark
from benchmark.engine.stage import Stage
from benchmark.methods.hardware import spread_over_gpus

TFIDF = {"encoder": "tfidf", "loss": None}


def test_a_run_keeps_the_rows_that_it_hashed(cli, monkeypatch):
    path = suite_file(dataset={"path": str(write_rows("d.csv", demo_rows()))}, seeds=[0, 1])
    cli("run", path, "--results", "calm")
    shutil.rmtree("cache")
    run_epoch = Stage.run_epoch

    def replace_the_file(stage):
        write_rows("d.csv", demo_rows()[::2])
        run_epoch(stage)

    monkeypatch.setattr(Stage, "run_epoch", replace_the_file)
    assert cli("run", path).code == 0
    assert outcomes() == outcomes("calm")


def test_a_report_says_when_the_data_has_changed(cli):
    cli("run", suite_file(**TFIDF), "--data", write_rows("d.csv", demo_rows()))
    assert "has changed" not in cli("report", "mine", "--no-figures").err
    write_rows("d.csv", demo_rows()[1:])
    assert "d.csv has changed since" in cli("report", "mine", "--no-figures").err
    assert "d.csv has changed since" in Path("runs/report/tables.md").read_text()


def test_two_files_of_one_name_are_two_data_sets(cli):
    files = [write_rows(f"{name}/intents.csv", demo_rows()[n::2]) for n, name in enumerate("ab")]
    assert cli("run", suite_file(**TFIDF, dataset=[{"path": str(f)} for f in files])).code == 0
    assert benchmark.load_results("mine").dataset.tolist() == ["a/intents.csv", "b/intents.csv"]


@pytest.mark.parametrize("kind", ["features", "checkpoints", "frozen"])
def test_a_cached_file_that_is_zeroed_in_part_is_computed_again(cli, tiny_model, kind):
    path = suite_file(encoder={"name": "transformer", "model": tiny_model()}, loss="ce(epochs=1)")
    cli("run", path, "--results", "whole")
    for later in ["features", "checkpoints"][: ["features", "checkpoints", "frozen"].index(kind)]:
        shutil.rmtree(f"cache/{later}")
    (cached,) = Path("cache", kind).glob("*.safetensors")
    zero_a_part(cached)
    assert cli("run", path).code == 0
    assert outcomes() == outcomes("whole")


@pytest.mark.parametrize("setting", ["loss.kncl.k=10", "loss.k=10"])
def test_set_reaches_a_loss_inside_multitask(cli, setting):
    path = suite_file(loss="multitask(losses=[ce,kncl])")
    assert cli("run", path, "--set", setting, "--set", "loss.epochs=1").code == 0
    (stage,) = records()[0]["settings"]["stages"]
    assert (stage["epochs"], stage["losses"][1]["k"]) == (1, 10)


@pytest.mark.parametrize(
    ("grid", "cause"),
    [
        (TFIDF | {"probes": "overconfident"}, "overconfident needs logits"),
        ({"encoder": "char_tfidf", "loss": None, "scorer": "gda"}, "gda needs dense features"),
        ({"encoder": "char_tfidf", "loss": "ce"}, "use logistic"),
        ({"encoder": TINY, "loss": "logistic"}, "needs a `loss`"),
        ({"loss": "logistic+ce"}, "must be the last stage"),
        ({"loss": "lmcl", "calibration": "cross"}, "leaves no validation rows"),
        ({"domain": "travel"}, "only CLINC has domains"),
    ],
)
def test_a_cell_that_cannot_work_is_refused_before_training(cli, epochs, grid, cause):
    cli("run", suite_file(**grid)).refuses(cause)
    assert not epochs


@pytest.mark.parametrize(
    "edit",
    [
        lambda content: content | {"seeds": "many"},
        lambda content: content | {"entries": [content["entries"][0] | {"names": {}}]},
        lambda content: content | {"tables": [{"where": {"scorer": "gone"}}]},
        lambda content: [content],
    ],
)
def test_an_edited_stored_suite_is_named_and_a_run_restores_it(cli, edit):
    cli("run", path := suite_file(**TFIDF))
    (stored,) = Path("runs/results/suites").iterdir()
    content = json.loads(stored.read_text())
    write(stored, json.dumps(content | {"suite": edit(content["suite"])}))
    cli("report", "--no-figures").refuses(stored.name, "run its suite again")
    assert (cli("run", path).code, cli("report", "mine", "--no-figures").code) == (0, 0)


def test_workers_take_the_gpus_in_turn_unless_one_is_named():
    assert [spread_over_gpus("auto", worker, 2) for worker in range(3)] == [
        "cuda:0",
        "cuda:1",
        "cuda:0",
    ]
    assert [spread_over_gpus(device, 1, 2) for device in ("cuda:0", "cpu")] == ["cuda:0", "cpu"]
