"""Training epochs, on one thread."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import median

import torch
from torch import Tensor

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
from benchmark.speed.measure import Measurement
from benchmark.suite import loading
from benchmark.suite.cells import Recipe, Training

BASELINE_BATCHES, PROFILED_BATCHES = 5, 50
BERT_ROWS = 1500
PRODUCTS = {f"aten::{name}" for name in ("mm", "bmm", "addmm", "addmm_", "baddbmm", "baddbmm_")}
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
        trainer, loss, rows = _start("ce", hardware)
        network = trainer.model.network
        assert isinstance(network, Recurrent)
        padded = Padded(network, int(rows.tokens.lengths.max()))
        classes = len(trainer.split.classes)
        theirs = _epoch(loss, Model(padded, classes, FP32), rows, sample=True)
        model = Model(network, classes, FP32)
        in_fp32 = _epoch(loss, model, rows)
        ours = _epoch(loss, trainer.model, rows) if hardware.bf16 else in_fp32
        kncl = _recipe("clinc_full", "kncl").losses[0]
        contrastive, products = _epoch(kncl, model, rows), _products(kncl, model, rows)
    against = f"padded nn.{type(network.layer).__name__}"
    if hardware.bf16:
        yield Measurement("CE epoch, bf16", ours, "s", theirs, against)
    yield Measurement("CE epoch, fp32", in_fp32, "s", theirs, against, "2.9 s")
    yield Measurement(
        "KNCL epoch, fp32", contrastive, "s", products, "its matrix products", "6.8 s"
    )


def gpu(scratch: Path) -> Iterator[Measurement]:
    """The epochs of `clinc_full` on a CUDA device, beside one thread of its host."""
    for name in ("ce", "kncl"):
        seconds = {}
        for device in ("cuda", "cpu"):
            with one_thread():
                trainer, loss, rows = _start(name, Hardware.choose(device, "fp32"))
                seconds[device] = _epoch(loss, trainer.model, rows)
        work = f"{name.upper()} epoch on a GPU, fp32"
        yield Measurement(work, seconds["cuda"], "s", seconds["cpu"], "one thread of its host")


def transformer(scratch: Path) -> Iterator[Measurement]:
    """BERT's top block, beside the model's own passes. Only a sample of the texts is encoded."""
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
        theirs = _epoch(loss, model, replace(rows, tokens=plain.prepare(sample.pool)), sample=True)
    scale = len(split.train) / len(sample)
    yield Measurement("BERT top-block epoch", scale * ours, "s", scale * theirs, "plain passes")


def _recipe(suite: str, loss: str) -> Recipe:
    return loading.load(suite).only(["dataset=clinc_full", f"loss={loss}"])[0].recipe


def _start(loss: str, hardware: Hardware) -> tuple[Trainer, Loss, Prepared]:
    recipe = _recipe("clinc_full", loss)
    trainer = Trainer(Training(recipe=recipe, seed=0), recipe.task.split(0), hardware)
    return trainer, recipe.losses[0], trainer.prepared(trainer.split.train)


def _epoch(loss: Loss, model: Model, rows: Prepared, sample: bool = False) -> float:
    """The median of three after a warm-up. A slow baseline is timed on a sample, and scaled."""
    stage = _stage(loss, model, rows, BASELINE_BATCHES if sample else None)
    for _ in range(4):
        stage.run_epoch()
    return float(median(stage.history["seconds"][1:])) * len(rows) / len(stage.train.rows)


def _products(loss: Loss, model: Model, rows: Prepared) -> float:
    """The seconds that an epoch spends in matrix products, by torch's profiler on a sample."""
    stage = _stage(loss, model, rows, PROFILED_BATCHES)
    stage.run_epoch()
    with torch.profiler.profile() as profile:
        stage.run_epoch()
    calls = [call for call in profile.key_averages() if call.key in PRODUCTS]
    seconds: float = sum(call.self_cpu_time_total for call in calls) / 1e6
    return seconds * len(rows) / len(stage.train.rows)


def _stage(loss: Loss, model: Model, rows: Prepared, batches: int | None) -> Stage:
    """A stage on some batches of the rows, or on all, which watches no validation rows."""
    assert loss.batch_size
    chosen = _shuffled(len(rows))[: batches * loss.batch_size if batches else None]
    part = replace(rows, index=rows.index[chosen], labels=rows.labels[chosen])
    return Stage(loss.model_copy(update={"best_epoch": None}), TrainingSet(model, part, ()), part)


def _shuffled(count: int) -> Tensor:
    return torch.randperm(count, generator=torch.Generator().manual_seed(0))
