"""Training epochs, on one thread."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path
from statistics import median
from unittest.mock import patch

import torch
from torch import Tensor

from benchmark.engine.stage import Stage
from benchmark.engine.training import Trainer
from benchmark.engine.worker import one_thread
from benchmark.methods.encoders import bilstm as bilstm_encoder
from benchmark.methods.encoders.pooling import Pooling
from benchmark.methods.encoders.pretrained import Pretrained
from benchmark.methods.encoders.recurrence import torch_final_states
from benchmark.methods.encoders.transformer import Plain, Transformer
from benchmark.methods.hardware import Hardware
from benchmark.methods.losses import Loss, TrainingSet
from benchmark.methods.network import Model, Prepared, Tokens
from benchmark.speed.measure import Measurement
from benchmark.suite import loading
from benchmark.suite.cells import Recipe, Training

LOSSES = ("ce", "kncl")
SAMPLED_BATCHES, PROFILED_BATCHES = 5, 50
BERT_ROWS = 1500
PRODUCTS = {f"aten::{name}" for name in ("mm", "bmm", "addmm", "addmm_", "baddbmm", "baddbmm_")}


class Uncached(Plain):
    """The model's own forward and backward pass, with the same layers frozen."""

    def encode(self, vectors: Tokens) -> Tensor:
        return super().encode(vectors.with_values(vectors.values.detach()))


def bilstm(scratch: Path) -> Iterator[Measurement]:
    """Time the epochs of `clinc_full` with our recurrence, and with torch's packed layer.

    An epoch's matrix products are the hardware's limit: no other code would spare them.
    """
    setups = [Hardware(), Hardware(bf16=True)] if Hardware.choose("cpu").bf16 else [Hardware()]
    for name, hardware in product(LOSSES, setups):
        with one_thread():
            trainer, loss, rows = _start(name, hardware)
            ours = _epoch(loss, trainer.model, rows)
            products = _seconds_in_products(loss, trainer.model, rows)
            with patch.object(bilstm_encoder, "final_states", torch_final_states):
                theirs = _epoch(loss, trainer.model, rows)
        work = f"{name.upper()} epoch, {hardware.precision}"
        yield Measurement(work, ours, "s", theirs, "torch's packed layer")
        yield Measurement("Of that, its matrix products", products)


def gpu(scratch: Path) -> Iterator[Measurement]:
    """Time the epochs of `clinc_full` on a CUDA device, and on one thread of its host."""
    for name in LOSSES:
        seconds = {}
        for device in ("cuda", "cpu"):
            with one_thread():
                trainer, loss, rows = _start(name, Hardware.choose(device, "fp32"))
                seconds[device] = _epoch(loss, trainer.model, rows)
        work = f"{name.upper()} epoch on a GPU, fp32"
        yield Measurement(work, seconds["cuda"], "s", seconds["cpu"], "one thread of its host")


def transformer(scratch: Path) -> Iterator[Measurement]:
    """Time BERT's top block, and the model's own passes, on a sample of the texts."""
    recipe = _recipe("uninl_bert", "ce")
    spec, loss, split = recipe.encoder, recipe.losses[0], recipe.task.split(0)
    assert isinstance(spec, Transformer)
    sample = split.train.take(_shuffled(len(split.train))[:BERT_ROWS].numpy()).compacted()
    with one_thread():
        trainer = Trainer(Training(recipe=recipe, seed=0), split, Hardware.choose("cpu"))
        rows = trainer.prepared(sample)
        ours = _epoch(loss, trainer.model, rows)
        plain = Uncached(spec, Pretrained(spec.model), Pooling(spec.pooling))
        model = Model(plain, len(split.classes), trainer.model.hardware)
        plain_rows = replace(rows, tokens=plain.prepare(sample.pool))
        theirs = _epoch(loss, model, plain_rows, SAMPLED_BATCHES)
    scale = len(split.train) / len(sample)
    yield Measurement("BERT top-block epoch", scale * ours, "s", scale * theirs, "plain passes")


def _recipe(suite: str, loss: str) -> Recipe:
    return loading.load(suite).only(["dataset=clinc_full", f"loss={loss}"])[0].recipe


def _start(loss: str, hardware: Hardware) -> tuple[Trainer, Loss, Prepared]:
    recipe = _recipe("clinc_full", loss)
    trainer = Trainer(Training(recipe=recipe, seed=0), recipe.task.split(0), hardware)
    return trainer, recipe.losses[0], trainer.prepared(trainer.split.train)


def _epoch(loss: Loss, model: Model, rows: Prepared, batches: int | None = None) -> float:
    """Return the median of three epochs after a warm-up. Given `batches`, scale up from so many."""
    stage = _stage(loss, model, rows, batches)
    for _ in range(4):
        stage.run_epoch()
    return float(median(stage.history["seconds"][1:])) * len(rows) / len(stage.train.rows)


def _seconds_in_products(loss: Loss, model: Model, rows: Prepared) -> float:
    """Profile some batches, and scale the time of their matrix products up to an epoch."""
    stage = _stage(loss, model, rows, PROFILED_BATCHES)
    with torch.profiler.profile() as profile:
        stage.run_epoch()
    calls = [call for call in profile.key_averages() if call.key in PRODUCTS]
    seconds: float = sum(call.self_cpu_time_total for call in calls) / 1e6
    return seconds * len(rows) / len(stage.train.rows)


def _stage(loss: Loss, model: Model, rows: Prepared, batches: int | None) -> Stage:
    """A stage on some batches of the rows, or on all of them. It watches no validation rows."""
    assert loss.batch_size
    chosen = _shuffled(len(rows))[: batches * loss.batch_size if batches else None]
    part = replace(rows, index=rows.index[chosen], labels=rows.labels[chosen])
    return Stage(loss.model_copy(update={"best_epoch": None}), TrainingSet(model, part, ()), part)


def _shuffled(count: int) -> Tensor:
    return torch.randperm(count, generator=torch.Generator().manual_seed(0))
