import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
import torch
from hypothesis import settings

import benchmark
from benchmark.cli import main
from benchmark.engine.stage import Stage
from benchmark.methods.encoders import ENCODERS
from benchmark.methods.losses import LOSSES
from benchmark.methods.scorers import SCORERS

ROOT = Path(__file__).parent.parent
SWITCHES = ("--no-header", "--fill-down", "--column-per-intent", "--all-sheets", "--spread-texts")

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")
torch.set_num_threads(1)
# A shell's background job ignores Ctrl-C, and so would every process that a test starts.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    """Each test has its own working folder and cache, and leaves no plug-in behind."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BENCHMARK_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    before = [(registry, dict(registry)) for registry in (ENCODERS, LOSSES, SCORERS)]
    yield
    for registry, parts in before:
        registry.clear()
        registry.update(parts)


@dataclass
class Said:
    code: int
    out: str
    err: str

    def refuses(self, *causes):
        assert self.code == 2
        line = self.err.splitlines()[-1]
        assert line.startswith("error: ")
        for cause in causes:
            assert cause in line

    def advice(self, flag):
        """The flag as the refusal writes it, with its value if it has one."""
        found = re.search(rf"{flag}(?:[ =](?:'[^']*'|\S*[^\s.,]))?", self.err.splitlines()[-1])
        return [flag] if flag in SWITCHES else shlex.split(found[0])


@pytest.fixture
def cli(capsys):
    def call(*arguments):
        capsys.readouterr()
        try:
            code = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            code = stop.code
        return Said(code, *capsys.readouterr())

    return call


@pytest.fixture
def spawn():
    """Starts the command line in a process group of its own, and ends it with the test."""
    started = []

    def start(*arguments, **variables):
        command = [sys.executable, "-m", "benchmark", *map(str, arguments)]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        env = os.environ | variables
        started.append(subprocess.Popen(command, text=True, env=env, process_group=0, **pipes))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


@pytest.fixture
def epochs(monkeypatch):
    """The loss of each epoch that runs in this process."""
    ran, run_epoch = [], Stage.run_epoch

    def counted(stage):
        ran.append(stage.loss.name)
        run_epoch(stage)

    monkeypatch.setattr(Stage, "run_epoch", counted)
    return ran


@pytest.fixture(scope="session")
def exported(tmp_path_factory):
    """A folder with a quick detector of the demo set. Tests copy it before they change it."""
    root = tmp_path_factory.mktemp("exported")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BENCHMARK_CACHE", str(root / "cache"))
        benchmark.export(data="demo", only="encoder=Characters", out=root / "detector")
    return root / "detector"


@pytest.fixture(scope="session")
def program():
    """Finds an outside program. A test that lacks one is skipped, but never in CI."""

    def find(name):
        if not shutil.which(name) and not os.environ.get("CI"):
            pytest.skip(f"{name} is not installed")
        return shutil.which(name) or name

    return find


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    """Saves a three-layer model of a given kind with random weights, and returns its folder."""
    import transformers

    letters = "abcdefghijklmnopqrstuvwxyz'"
    entries = ["[CLS]", "[PAD]", "[SEP]", "[UNK]", "[MASK]", *letters, *(f"##{c}" for c in letters)]
    root = tmp_path_factory.mktemp("models")

    def make(kind="bert"):
        folder = root / kind
        if not folder.exists():
            torch.manual_seed(0)
            sizes = {"hidden_size": 16, "num_hidden_layers": 3, "num_attention_heads": 2}
            inner = {"hidden_dim" if kind == "distilbert" else "intermediate_size": 24}
            config = transformers.AutoConfig.for_model(
                kind, vocab_size=len(entries), pad_token_id=1, **sizes, **inner
            )
            model = transformers.AutoModel.from_config(config)
            for weight in model.parameters():  # biases start at zero, which would hide faults
                weight.data += 0.1 * torch.randn_like(weight)
            model.save_pretrained(folder)
            vocabulary = {entry: number for number, entry in enumerate(entries)}
            transformers.BertTokenizer(vocab=vocabulary).save_pretrained(folder)
        return str(folder)

    return make
