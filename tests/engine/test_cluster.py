import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from distributed import LocalCluster
from helpers import EXAMPLES, outcomes, suite_file, write

import benchmark
from benchmark.engine import cluster
from benchmark.engine.worker import perform

# Cross-entropy, but the process dies in the middle of the third epoch if a marker file exists.
FATAL = """
import os, signal
from pathlib import Path
from torch.nn.functional import cross_entropy
from benchmark import Loss

class Fatal(Loss):
    name = "fatal"

    def compute(self, batch):
        with open("batches.log", "a") as log:
            log.write("x")
        if Path("armed").exists() and Path("batches.log").stat().st_size == 3:
            Path("armed").unlink()
            os.kill(os.getpid(), signal.SIGKILL)
        return cross_entropy(batch.logits, batch.labels)
"""


@pytest.mark.slow
def test_two_workers_give_the_same_figures_though_one_is_killed(cli):
    path = suite_file(loss=["fatal(epochs=4)", "kncl(epochs=2)+ce(epochs=2)"])
    run = ["run", path, "--plugin", write("fatal.py", FATAL)]
    cli(*run, "--results", "alone")
    shutil.rmtree("cache")
    write("batches.log", "")
    write("armed", "")
    assert cli(*run, "--jobs", 2).code == 0
    assert not Path("armed").exists()
    assert Path("batches.log").read_text() == "x" * 5  # four epochs of one batch, and one lost
    assert outcomes() == outcomes("alone")


@pytest.mark.slow
def test_a_running_scheduler_is_joined_and_gets_the_plug_ins(cli):
    path = suite_file(scorer=["max_logit", "knn(k=999)"], seeds=[0, 1])
    options = {"threads_per_worker": 2, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, **options) as running:
        address = running.scheduler_address
        said = cli("run", path, "--plugin", EXAMPLES / "max_logit.py", "--scheduler", address)
    assert (said.code, len(outcomes())) == (0, 4)
    assert said.err.count("warning: knn: k is 999") == 1


def test_an_address_that_is_no_scheduler_is_named(cli, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 1)
    cli("run", suite_file(), "--scheduler", "nonsense://127.0.0.1").refuses("nonsense://127.0.0.1")


def test_a_scheduler_with_no_worker_is_named_and_the_time_limit_holds(cli, monkeypatch):
    monkeypatch.setattr(cluster, "POLL_SECONDS", 0.1)
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as empty:
        said = cli(
            "run", suite_file(), "--scheduler", empty.scheduler_address, "--time-limit", "3s"
        )
    assert "has no worker" in said.err
    assert "1 training(s) left" in said.err


def test_a_record_that_a_workers_own_store_holds_comes_back(cli, monkeypatch):
    def elsewhere(tasks, settings, *_):
        return perform(tasks[0], replace(settings, results=Path("the workers")))

    cli("run", suite_file(), "--results", "the workers")
    monkeypatch.setattr(cluster, "perform_all", elsewhere)
    assert cli("run", "mine.yaml", "--scheduler", "tcp://127.0.0.1:1").code == 0
    assert outcomes() == outcomes("the workers") != {}
    assert len(benchmark.load_rows("mine"))
