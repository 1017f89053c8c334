"""Training epochs, on one thread."""

import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import fmean, median

import torch
from torch import Tensor

from benchmark.core import paths
from benchmark.engine import plan
from benchmark.engine.stage import Stage
from benchmark.engine.training import Trainer
from benchmark.engine.worker import one_thread
from benchmark.methods.encoders.bilstm import Recurrent
from benchmark.methods.encoders.pooling import Pooling
from benchmark.methods.encoders.pretrained import Pretrained
from benchmark.methods.encoders.transformer import Plain, Transformer
from benchmark.methods.hardware import Hardware
from benchmark.methods.losses import Loss, TrainingSet
from benchmark.methods.network import Model, Network, Prepared, Tokens
from benchmark.results.store import Store
from benchmark.speed.measure import Measurement, cache_without_trainings, command
from benchmark.suite import loading
from benchmark.suite.cells import Training

BASELINE_BATCHES = 10
FP32 = Hardware()


class Padded(Network):
    """The papers' way: torch's own layer on sentences padded to the longest of the data set."""

    def __init__(self, ours: Recurrent, length: int) -> None:
        super().__init__()
        self.table, self.layer = ours.table, ours.layer
        self.width, self.length = ours.width, length

    def embed(self, tokens: Tokens) -> Tokens:
        return tokens.with_values(self.table[tokens.values])

    def encode(self, vectors: Tokens) -> Tensor:
        padded = vectors.pad(vectors.values.detach())
        padded = torch.nn.functional.pad(padded, (0, 0, 0, self.length - padded.shape[1]))
        _, final = self.layer(torch.nn.functional.dropout(padded).transpose(0, 1))
        states = final[0] if isinstance(self.layer, torch.nn.LSTM) else final
        return torch.cat(tuple(states), dim=1)


class Uncached(Plain):
    """The model's own forward and backward pass, with the same layers frozen."""

    def encode(self, vectors: Tokens) -> Tensor:
        return super().encode(vectors.with_values(vectors.values.detach()))


def bilstm(scratch: Path) -> Iterator[Measurement]:
    """The recurrent encoder of `clinc_full`, beside torch's own cell."""
    hardware = Hardware.choose("cpu")
    with one_thread():
        trainer, loss, rows = _start("clinc_full", "ce", hardware)
        network = trainer.model.network
        assert isinstance(network, Recurrent)
        padded = Padded(network, int(rows.tokens.lengths.max()))
        theirs = _epoch(loss, Model(padded, len(trainer.split.classes), FP32), rows, sample=True)
        ours = _epoch(loss, trainer.model, rows)
        in_fp32 = _epoch(loss, Model(network, len(trainer.split.classes), FP32), rows)
        contrastive = _epoch(_start("clinc_full", "kncl", hardware)[1], trainer.model, rows)
    against = f"padded nn.{type(network.layer).__name__}"
    if hardware.bf16:
        yield Measurement("CE epoch, bf16", ours, "s", theirs, against, "3 times faster")
    yield Measurement("CE epoch, fp32", in_fp32, "s", theirs, against, "3 times faster")
    yield Measurement("KNCL epoch", contrastive, "s", ours, "our CE epoch", "3.3 times its cost")
    short = ["--only", "loss=kncl+ce", "--set", "loss.epochs=2", "--seeds", "1"]
    cache = cache_without_trainings(scratch)
    usage = command("run", "clinc_full", *short, "--results", cache / "results", cache=cache)
    yield Measurement("Peak memory of a BiLSTM worker", usage.gigabytes, "GB", aim="2 GB")


def gpu(scratch: Path) -> Iterator[Measurement]:
    """The epochs of `clinc_full` on a CUDA device, beside one thread of its host."""
    for name in ("ce", "kncl"):
        seconds = {}
        for device in ("cuda", "cpu"):
            with one_thread():
                trainer, loss, rows = _start("clinc_full", name, Hardware.choose(device, "fp32"))
                seconds[device] = _epoch(loss, trainer.model, rows)
        work = f"{name.upper()} epoch on a GPU, fp32"
        yield Measurement(work, seconds["cuda"], "s", seconds["cpu"], "one thread of its host")


def transformer(scratch: Path) -> Iterator[Measurement]:
    """BERT's top block, beside the model's own passes."""
    with one_thread():
        trainer, loss, rows = _start("uninl_bert", "ce", Hardware.choose("cpu"))
        ours, spec = _epoch(loss, trainer.model, rows), trainer.training.recipe.encoder
        assert isinstance(spec, Transformer)
        plain = Uncached(spec, Pretrained(spec.model), Pooling(spec.pooling))
        ids = replace(rows, tokens=plain.prepare(trainer.split.train.pool))
        model = Model(plain, len(trainer.split.classes), trainer.model.hardware)
        theirs = _epoch(loss, model, ids, sample=True)
    against = "plain passes, same precision"
    yield Measurement("BERT top-block epoch", ours, "s", theirs, against, "20 times faster")
    cache = cache_without_trainings(scratch)
    (cache / "frozen").symlink_to(paths.cache() / "frozen")
    one_cell = [
        "--only=dataset=clinc_full",
        "--only=loss=kncl+ce",
        "--only=scorer=knn",
        "--seeds=1",
    ]
    large_batches = ["--set=loss.epochs=1", "--set=loss.batch_size=200"]
    results = f"--results={cache / 'results'}"
    usage = command("run", "uninl_bert", *one_cell, *large_batches, results, cache=cache)
    yield Measurement("Peak memory of a BERT worker, cache warm", usage.gigabytes, "GB", aim="6 GB")


def gda_trainings(scratch: Path) -> Iterator[Measurement]:
    """The table takes hours, so this times an epoch of each setting and encoder, with its
    validation pass, and multiplies by the rows and epochs of each reference training."""
    loaded, store, seconds = loading.load("gda_table2"), Store(paths.REFERENCE), []
    per_row: dict[str, float] = {}
    for work in plan.all_work(loaded.cells, loaded.manifest.seeds):
        recipe = work.training.recipe
        if not (result := next(iter(store.findings(work.training.key).results.values()), None)):
            continue
        if recipe.keys[0] not in per_row:
            with one_thread():
                per_row[recipe.keys[0]] = _seconds_per_row(work.training)
        (history,) = result.record.training.stages
        seconds.append(per_row[recipe.keys[0]] * history.rows * len(history.loss))
    work_done = f"A gda_table2 training, mean of {len(seconds)}: stored epochs at a timed rate"
    yield Measurement(work_done, fmean(seconds), aim="120 s")


def _seconds_per_row(training: Training) -> float:
    trainer = Trainer(training, training.recipe.task.split(training.seed), Hardware.choose("cpu"))
    stage = trainer.stage(training.recipe.losses[0])
    stage.run_epoch()
    started = time.perf_counter()
    stage.run_epoch()
    return (time.perf_counter() - started) / len(stage.train.rows)


def _start(name: str, loss: str, hardware: Hardware) -> tuple[Trainer, Loss, Prepared]:
    recipe = loading.load(name).only(["dataset=clinc_full", f"loss={loss}"])[0].recipe
    trainer = Trainer(Training(recipe=recipe, seed=0), recipe.task.split(0), hardware)
    return trainer, recipe.losses[0], trainer.prepared(trainer.split.train)


def _epoch(loss: Loss, model: Model, rows: Prepared, sample: bool = False) -> float:
    """The median of three after a warm-up. A slow baseline is timed on a sample, and scaled."""
    size = BASELINE_BATCHES * (loss.batch_size or 1) if sample else len(rows)
    chosen = torch.randperm(len(rows), generator=torch.Generator().manual_seed(0))[:size]
    part = replace(rows, index=rows.index[chosen], labels=rows.labels[chosen])
    stage = Stage(loss.model_copy(update={"best_epoch": None}), TrainingSet(model, part, ()), part)
    for _ in range(4):
        stage.run_epoch()
    return float(median(stage.history["seconds"][1:])) * len(rows) / size
