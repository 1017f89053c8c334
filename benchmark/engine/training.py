"""Training one network through its stages.

Every epoch has its own seed, and a checkpoint holds all that the next epoch or stage reads. So a
fresh run, a resumed one and one that starts from another recipe's cached first stage all reach the
same weights.
"""

import logging
import math
from dataclasses import replace

import numpy as np
import torch

from benchmark.core import deadline, paths
from benchmark.core.progress import advance
from benchmark.data.split import Split
from benchmark.engine.stage import Moments, Stage
from benchmark.methods.hardware import Hardware
from benchmark.methods.losses import Loss, TrainingSet
from benchmark.methods.network import Model, Prepared, Tokens
from benchmark.results.records import History
from benchmark.sources.corpus import Rows
from benchmark.suite.cells import Training

log = logging.getLogger(__name__)


class Trainer:
    """Trains one network on one split. Without `resume`, no checkpoint is read or written."""

    def __init__(self, training: Training, split: Split, hardware: Hardware, resume: bool = True):
        self.training, self.split, self.resume = training, split, resume
        reseed(training.seed)
        network = training.recipe.encoder.build(split.train.pool, split.train.index)
        reseed(training.seed, 0)
        self.model = Model(network, len(split.classes), hardware)
        self._tokens: dict[int, Tokens] = {}

    def prepared(self, rows: Rows) -> Prepared:
        if id(rows.pool) not in self._tokens:
            with self.model.hardware.autocast():
                self._tokens[id(rows.pool)] = self.model.network.prepare(rows.pool, cache=True)
        index, labels = torch.tensor(rows.index), torch.tensor(self.split.labels(rows))
        return Prepared(self._tokens[id(rows.pool)], index, labels)

    def fit(self, most_epochs: float = math.inf) -> list[History]:
        """Run the stages that no checkpoint covers, and return every stage's history.

        It stops with `OutOfTimeError` at the deadline, or when a stage has had `most_epochs`.
        """
        histories: list[History] = []
        moments: Moments = {}
        for number, loss in enumerate(self.training.recipe.losses, 1):
            reseed(self.training.seed, number, 0)
            stage = self.stage(loss)
            if loss.optimiser == "carried":
                stage.load_moments(moments)
            self._finish(stage, number, most_epochs)
            histories.append(History.model_validate(stage.history))
            moments = stage.model_moments()
        return histories

    def _finish(self, stage: Stage, number: int, most_epochs: float) -> None:
        later = self.training.recipe.losses[number:]
        path = paths.cached("checkpoints", self.training.key_after(number))
        if self.resume:
            stage.restore(path, needs_moments=bool(later) and later[0].optimiser == "carried")
        while not stage.finished:
            deadline.check()
            if stage.epoch >= most_epochs:
                raise deadline.OutOfTimeError
            reseed(self.training.seed, number, stage.epoch + 1)
            stage.run_epoch()
            if self.resume:
                # Adam's state triples a checkpoint, and a final classifying stage rarely needs it.
                stage.save(path, keeps_moments=bool(later) or not stage.loss.classifies)
            advance(self.training.key, number - 1, stage.epoch)

    def stage(self, loss: Loss) -> Stage:
        train = TrainingSet(self.model, self._train_rows(loss), self.split.classes)
        if any(member.takes_out_of_scope for member in loss.members()):
            train.out_of_scope = self.prepared(self.split.out_of_scope)
        return Stage(loss, train, self._validation_rows())

    def _train_rows(self, loss: Loss) -> Prepared:
        known = self.prepared(self.split.train)
        if not loss.outside_rows:
            return known
        outside = self.prepared(self.split.outside)
        if len(outside) < loss.outside_rows:
            log.warning(
                "%s asks for %d held-out rows and takes all %d that there are",
                *(loss.name, loss.outside_rows, len(outside)),
            )
        index = torch.cat([known.index, outside.index[: loss.outside_rows]])
        labels = torch.cat([known.labels, outside.labels[: loss.outside_rows]])
        return replace(known, index=index, labels=labels)

    def _validation_rows(self) -> Prepared:
        rows = self.split.validation
        return self.prepared(rows.take(rows.among(self.split.classes)))


def reseed(*path: int) -> None:
    """Seed torch from a path such as (seed, stage, epoch). The data plays no part in it."""
    torch.manual_seed(int(np.random.SeedSequence([len(path), *path]).generate_state(1)[0]))
