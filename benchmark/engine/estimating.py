"""Fitting, cross-validating and calibrating an estimator, for a run and an export alike."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import vstack

from benchmark.core.features import Array, Examples, Features, Outputs
from benchmark.data.split import Split, carve
from benchmark.data.wording import tidier_for
from benchmark.engine.fitting import TrainedPipeline, fit
from benchmark.estimator import ood_class, small_bots
from benchmark.estimator.calibration import Calibrator, HeldOut
from benchmark.estimator.counterexamples import Counterexamples
from benchmark.estimator.estimator import Estimator
from benchmark.estimator.ood_class import OodClass
from benchmark.estimator.phrases import REJECTED, Phrases
from benchmark.estimator.scores import Scores
from benchmark.methods.bank import Bank
from benchmark.methods.encoders import Transformer
from benchmark.methods.hardware import Hardware
from benchmark.methods.losses import Logistic
from benchmark.methods.pipeline import Pipeline
from benchmark.methods.scorers import FittedScorer, Scorer
from benchmark.methods.tidier import Tidier
from benchmark.sources.corpus import Rows
from benchmark.suite.cells import Training


@dataclass(frozen=True)
class Fold:
    """Some held-out rows, and the features of the model that was trained without them."""

    rows: Rows
    features: Features
    outputs: Outputs
    """That model's outputs for the held-out rows."""


@dataclass(frozen=True)
class Fitter:
    """One training on one split. It tidies the texts once, for the whole model and every fold."""

    training: Training
    split: Split
    hardware: Hardware
    with_layers: bool = False
    carves_validation: bool = False
    """Whether a split with no validation rows gives some of its training rows up for them."""

    @cached_property
    def tidier(self) -> Tidier | None:
        return tidier_for(self.split.train) if self.training.recipe.tidies else None

    @cached_property
    def tidied(self) -> Split:
        """The split as the encoder reads it. Parts that shared a pool of texts still do."""
        if self.tidier is None:
            return self.split
        parts = {name: rows for name, rows in vars(self.split).items() if isinstance(rows, Rows)}
        parts.pop("given", None)
        pools = {id(rows.pool): rows.pool for rows in parts.values()}
        tidied = {key: tuple(map(self.tidier.tidied, pool)) for key, pool in pools.items()}
        changes: dict[str, Any] = {
            name: replace(rows, pool=tidied[id(rows.pool)]) for name, rows in parts.items()
        }
        return replace(self.split, **changes)

    @cached_property
    def folds(self) -> list[Split]:
        """For each fold, a split whose test rows are the held-out ones."""
        return list(self.tidied.folds(self.training.seed))

    def train(self, split: Split, resume: bool = False) -> TrainedPipeline:
        """Train the encoder and its classifier on `tidied`, or on one of `folds`."""
        if self.carves_validation and not len(split.validation):
            train, validation = carve(split.train, self.training.seed)
            split = replace(split, train=train, validation=validation)
        return fit(self.training, split, self.hardware, resume=resume, with_layers=self.with_layers)

    def trained_fold(
        self, fold: Split, convert: Callable[[Pipeline], Pipeline] | None = None
    ) -> Fold:
        """Train one of `folds`. With `convert`, the converted model reads the held-out rows."""
        trained = self.train(fold)
        outputs = trained.features.test.unlabelled()
        if convert:
            outputs = convert(trained.pipeline).read(fold.test.texts)
        return Fold(fold.test, trained.features, outputs)

    def estimator(self, scorer: Scorer, features: Features) -> Estimator:
        """Fit the scorer, and the steps around it, on a trained model's features."""
        fitted = FittedScorer.fit(scorer, features.train, features.known_validation)
        negated_rows, taught = self._negated_rows(features.train), features.out_of_scope
        is_searched = negated_rows is not None or taught is not None
        return Estimator(
            fitted,
            self.tidier,
            training_rows=training_bank(fitted, features.train) if is_searched else None,
            negated_rows=negated_rows,
            commands=self._commands(features.train),
            counterexamples=None if taught is None else Counterexamples.of(taught),
            ood_class=self._ood_class(features),
        )

    def held_out(self, scorer: Scorer, folds: Iterable[Fold]) -> HeldOut:
        """Cross-validate: score each fold's rows with that fold's own estimator."""
        scores, labels = [], []
        for fold in folds:
            estimator = self.estimator(scorer, fold.features)
            scores.append(estimator.score(fold.rows.texts, fold.outputs))
            labels.append(self.split.labels(fold.rows))
        return HeldOut(Scores.joined(scores), np.concatenate(labels))

    def calibrate(
        self, estimator: Estimator, train: Examples, held_out: HeldOut
    ) -> tuple[Estimator, HeldOut, Calibrator]:
        """Settle what held-out rows decide, and let the given rows overrule the estimator.

        The held-out rows come back with the scores that the settled estimator would give them.
        """
        if estimator.ood_class:
            weight = ood_class.weight_from_folds(held_out)
            weighed = replace(estimator.ood_class, weight=weight) if weight else None
            estimator = replace(estimator, ood_class=weighed)
            held_out = held_out.with_ood_class(weight)
        calibrator = Calibrator.of(held_out, self.split.calibration)
        is_small = len(calibrator.scores) < small_bots.SMALL_BOT
        if self.split.calibration == "cross" and is_small and self._is_pretrained:
            highest = small_bots.highest_threshold(estimator.fitted, train)
            calibrator = replace(calibrator, highest_threshold=highest)
        return replace(estimator, phrases=self._phrases()), held_out, calibrator

    @property
    def _is_pretrained(self) -> bool:
        """Without a pretrained model, a paraphrase scores much as an unrelated text does."""
        members = self.training.recipe.encoder.members()
        return any(isinstance(member, Transformer) for member in members)

    def _negated_rows(self, train: Examples) -> Array | None:
        if self.tidier is None or train.texts is None:
            return None
        is_negated = self.tidier.kinds.are_negated(list(train.texts))
        return np.where(is_negated, train.labels, -1) if is_negated.any() else None

    def _commands(self, train: Examples) -> Array | None:
        """An intent is a command if a third of its rows are orders, and none asks about a state.

        A lone intent stands for a whole topic, so it never is.
        """
        if self.tidier is None or train.texts is None or len(self.split.classes) == 1:
            return None
        kinds, texts = self.tidier.kinds, list(train.texts)
        orders = np.bincount(train.labels, kinds.are_orders(texts))
        questions = np.bincount(train.labels, kinds.are_state_questions(texts))
        is_command = (3 * orders >= np.bincount(train.labels)) & (questions == 0)
        return is_command if is_command.any() else None

    def _ood_class(self, features: Features) -> OodClass | None:
        """It learns from a log alone. Hand-picked rows are no sample, and would skew the scores."""
        log, classes = self.split.log, self.split.classes
        if log is None or features.out_of_scope is None:
            return None
        if len(log.take(~log.among(classes)).distinct()) < ood_class.FEWEST_ROWS:
            return None
        logged = features.out_of_scope.take(slice(len(self.split.out_of_scope), None))
        if not len(logged):
            return None
        labels = np.r_[features.train.labels, np.full(len(logged), len(classes))]
        rows = Examples(**vars(_stacked(features.train, logged)), labels=labels)
        return OodClass((self.training.recipe.solver or Logistic()).solve(rows))

    def _phrases(self) -> Phrases | None:
        if (given := self.split.given) is None:
            return None
        places = {intent: place for place, intent in enumerate(self.split.classes)}
        labels = [places.get(intent, REJECTED) for intent in given.intents]
        return Phrases.of(given.texts, labels, self.split.is_private)


def _stacked(first: Outputs, second: Outputs) -> Outputs:
    """The features of some rows, and under them those of others."""
    sparse = None if first.sparse is None else vstack([first.sparse, second.sparse], format="csr")
    return Outputs(np.vstack([first.embeddings, second.embeddings]), sparse=sparse)


def training_bank(fitted: FittedScorer, train: Examples) -> Bank:
    """The scorer's own bank, if it has one, so that the rows are stored and indexed once."""
    return fitted.bank or Bank.of(train)
