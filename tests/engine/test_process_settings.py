"""A call from Python leaves the caller's process as it found it."""

import os
import random

import numpy as np
import pytest
import torch
from helpers import ROOT, demo_rows, suite_file
from threadpoolctl import threadpool_info
from transformers import logging

import benchmark
from benchmark.methods.encoders.pretrained import Pretrained
from benchmark.methods.hardware import Hardware, settings_restored


def variables():
    """Without those that torch and scikit-learn set as they are imported."""
    ours = (name for name in os.environ if not name.startswith(("TORCHINDUCTOR_", "KMP_")))
    return {name: os.environ[name] for name in ours}


def process_state():
    cuda, cudnn = torch.backends.cuda, torch.backends.cudnn
    return {
        "deterministic": torch.are_deterministic_algorithms_enabled(),
        "warns only": torch.is_deterministic_algorithms_warn_only_enabled(),
        "attention": [
            cuda.flash_sdp_enabled(),
            cuda.mem_efficient_sdp_enabled(),
            cuda.cudnn_sdp_enabled(),
        ],
        "cuDNN": [cudnn.benchmark, cudnn.conv.fp32_precision, cudnn.rnn.fp32_precision],
        "threads": [torch.get_num_threads(), threadpool_info()[0]["num_threads"]],
        "torch's random state": torch.get_rng_state().tolist(),
        "other random states": [random.getstate(), np.random.get_state()[1].tolist()],
        "variables": variables(),
    }


@pytest.fixture
def stand_in_gpu(monkeypatch):
    """Choosing hardware does all that it does for CUDA, and the work then runs on the CPU."""
    choose, seen = Hardware.choose, []

    def choose_cuda(*_):
        with monkeypatch.context() as patch:
            patch.setattr(torch.cuda, "is_available", lambda: True)
            patch.setattr(torch, "zeros", lambda *_, device: None)
            choose("cuda", "fp32")
        seen.append(torch.are_deterministic_algorithms_enabled())
        return Hardware()

    monkeypatch.setattr(Hardware, "choose", choose_cuda)
    monkeypatch.setattr(torch.backends.cudnn, "benchmark", True)
    monkeypatch.delenv("CUBLAS_WORKSPACE_CONFIG", raising=False)
    yield
    assert set(seen) == {True}


CALLS = {
    "run_suite": lambda: benchmark.run_suite(suite_file()),
    "fit": lambda: benchmark.fit(*zip(*demo_rows(), strict=True), suite=suite_file()),
    "load": lambda: benchmark.Detector.load(ROOT / "tests" / "stored" / "format3" / "taught"),
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_a_call_puts_every_setting_back(stand_in_gpu, call):
    before = process_state()
    call()
    assert process_state() == before
    assert torch.backends.cudnn.allow_tf32


def test_settings_come_back_after_an_error_and_under_torchs_newer_flags(stand_in_gpu):
    @settings_restored()
    def interrupted():
        Hardware.choose()
        torch.manual_seed(1), np.random.seed(1), random.seed(1)
        raise KeyboardInterrupt

    with settings_restored():
        torch.backends.cudnn.conv.fp32_precision = "ieee"
        before = process_state()
        with pytest.raises(KeyboardInterrupt):
            interrupted()
        assert process_state() == before


def test_loading_a_model_leaves_the_logging_of_transformers_as_it_was(tiny_model):
    before = logging.get_verbosity(), logging.is_progress_bar_enabled()
    assert Pretrained(tiny_model()).model
    assert (logging.get_verbosity(), logging.is_progress_bar_enabled()) == before


def test_local_workers_leave_no_variable_behind():
    before = variables()
    benchmark.run_suite(suite_file(seeds=[0, 1], encoder="tfidf", loss=None), jobs=2)
    assert variables() == before
