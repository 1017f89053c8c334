"""The training loop, which takes one loss through its epochs."""

import math
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from benchmark.core import tensorfile
from benchmark.core.errors import InputError
from benchmark.core.prefixes import prefixed, unprefixed
from benchmark.core.tensorfile import Tensors
from benchmark.methods.losses import Batch, Loss, TrainingSet
from benchmark.methods.metrics import decision_metrics
from benchmark.methods.network import ROWS_AT_ONCE, Prepared, trainable

Moments = dict[int, Tensors]
"""Adam's state, by each parameter's place in the optimiser."""


class Stage:
    """A stage has an optimiser, a history and its best weights. A checkpoint holds all three."""

    def __init__(self, loss: Loss, train: TrainingSet, validation: Prepared) -> None:
        assert loss.lr, "a recipe fills in the learning rate"
        assert loss.batch_size, "a recipe fills in the batch size"
        self.loss, self.batch_size, self.model = loss, loss.batch_size, train.model
        self.train, self.validation = train, validation
        loss.attach(self.model, train.classes)
        self.criterion = loss.criterion(self.model, train.rows).to(self.model.hardware.device)
        self.weights = trainable(self.model)
        self.parameters = [*self.weights.values(), *trainable(self.criterion).values()]
        self.optimiser = torch.optim.Adam(
            self.parameters, loss.lr, weight_decay=loss.weight_decay, fused=True
        )
        self._has_stepped = False
        self.best: Tensors = {}
        self.history: dict[str, Any] = {
            "rows": len(train.rows),
            "loss": [],
            "watched": [],
            "seconds": [],
        }

    @property
    def epoch(self) -> int:
        return len(self.history["loss"])

    @property
    def finished(self) -> bool:
        stale = self.epoch - self.history.get("best_epoch", self.epoch)
        return self.epoch >= self.loss.epochs or stale == self.loss.patience

    def run_epoch(self) -> None:
        started, rows = time.perf_counter(), self.train.rows
        with torch.no_grad():
            for member in self.loss.members():
                member.before_epoch(member.own(self.model), self.train)
        mean = self._pass(rows, torch.randperm(len(rows)), learn=True)
        if not math.isfinite(mean):
            raise FloatingPointError(f"the {self.loss.name} loss became {mean}: lower its lr")
        self.history["seconds"].append(round(time.perf_counter() - started, 3))
        self.history["loss"].append(float(f"{mean:.5g}"))
        if self.epoch == 1:
            self._refuse_untrained_classifier()
        if self.loss.watches_validation:
            self._watch(mean)

    def _refuse_untrained_classifier(self) -> None:
        classifier = self.loss.classifier()
        if classifier and classifier.has_linear_head and self.model.head.weight.grad is None:
            raise InputError(
                f"{classifier.name} never trains the classifier, so its logits and classes would "
                "be random. Use `batch.logits` in it, define `logits`, or set `classifies = False`"
            )

    def _watch(self, training_loss: float) -> None:
        """Note the best epoch. Without known-class validation rows, the training loss decides."""
        if not len(self.validation):
            watched = training_loss
        elif self.loss.best_epoch == "f1":
            watched = 100 - self._validation_f1()
        else:
            watched = self._pass(self.validation, torch.arange(len(self.validation)), learn=False)
        watched = float(f"{watched:.{self.loss.watched_digits}g}")
        keeps_best = self.loss.keep_epoch == "best"
        if watched < min(self.history["watched"], default=math.inf):
            self.history["best_epoch"] = self.epoch
            if keeps_best:
                self.best = {name: w.detach().clone() for name, w in self.model.learned().items()}
        self.history["watched"].append(watched)
        if self.finished and keeps_best:
            self.model.load_state_dict(self.best, strict=False)

    @torch.no_grad()
    def _validation_f1(self) -> float:
        classifier, rows = self.loss.classifier(), self.validation
        assert classifier, "a recipe checks this"
        self.model.eval()
        logits = [
            classifier.read(self.model, self._batch(rows, chosen).features)["logits"]
            for chosen in torch.arange(len(rows)).split(ROWS_AT_ONCE)
        ]
        predicted = torch.cat(logits).argmax(1).cpu().numpy()
        return decision_metrics(rows.labels.numpy(), predicted, len(self.train.classes))["ind_f1"]

    def _batch(self, rows: Prepared, chosen: Tensor) -> Batch:
        return Batch(self.model, *rows.take(chosen, self.model.hardware.device), self.train)

    def _pass(self, rows: Prepared, order: Tensor, learn: bool) -> float:
        self.model.train(learn)
        self.criterion.train(learn)
        total = torch.zeros((), device=self.model.hardware.device)
        for chosen in order.split(self.batch_size):
            with torch.set_grad_enabled(learn):
                value = self.criterion(self._batch(rows, chosen))
            if learn:
                self._step(value)
            total += value.detach() * len(chosen)
        return float(total) / len(rows)

    def _step(self, value: Tensor) -> None:
        if not self._has_stepped and _has_other_parameters(value, self.parameters):
            raise InputError(
                f"{self.loss.name} uses a parameter that would never be trained. Make it in "
                "`build`, and read it from `batch.own`"
            )
        self._has_stepped = True
        self.optimiser.zero_grad()
        value.backward(inputs=self.parameters)
        if self.loss.clip:
            nn.utils.clip_grad_norm_(self.parameters, self.loss.clip)
        self.optimiser.step()
        with torch.no_grad():
            for member in self.loss.members():
                member.constrain(self.model)

    def model_moments(self) -> Moments:
        """Adam's state for the model's weights, which a later stage can carry on with."""
        state = self.optimiser.state_dict()["state"]
        return {place: moments for place, moments in state.items() if place < len(self.weights)}

    def load_moments(self, moments: Moments) -> None:
        self.optimiser.load_state_dict(self.optimiser.state_dict() | {"state": moments})

    def save(self, path: Path, keeps_moments: bool = True) -> None:
        tensors = prefixed("weights", self.model.learned())
        if not self.finished:
            tensors |= prefixed("best", self.best)
            tensors |= prefixed("criterion", self.criterion.state_dict())
        if keeps_moments or not self.finished:
            for place, moments in self.optimiser.state_dict()["state"].items():
                tensors |= prefixed(f"optimiser.{place}", moments)
        tensorfile.save(path, tensors, self.history)

    def restore(self, path: Path, needs_moments: bool = False) -> None:
        """Go on from a checkpoint, if there is one that holds what is needed."""
        if not (checkpoint := tensorfile.load(path)):
            return
        tensors, history = checkpoint
        places = {i: unprefixed(f"optimiser.{i}", tensors) for i in range(len(self.parameters))}
        moments = {place: found for place, found in places.items() if found}
        if needs_moments and not moments:
            return
        self.history = history
        self.model.load_state_dict(unprefixed("weights", tensors), strict=False)
        self.load_moments(moments)
        if not self.finished:
            self.best = unprefixed("best", tensors)
            self.criterion.load_state_dict(unprefixed("criterion", tensors))


def _has_other_parameters(loss: Tensor, known: Sequence[Tensor]) -> bool:
    """Whether a batch's loss was computed from a parameter that is not among the known ones."""
    known_ids, seen = set(map(id, known)), set()
    waiting: list[Any] = [loss.grad_fn]
    while waiting:
        if (step := waiting.pop()) is not None and step not in seen:
            seen.add(step)
            waiting += [earlier for earlier, _ in step.next_functions]
            leaf = getattr(step, "variable", None)
            if isinstance(leaf, nn.Parameter) and id(leaf) not in known_ids:
                return True
    return False
